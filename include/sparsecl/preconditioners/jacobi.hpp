// The Jacobi preconditioner: divides by the matrix's diagonal.
#pragma once

#include "../formats/format.hpp"
#include "../solvers/preconditioner.hpp"

namespace sparsecl {

template <floating_value Value, index_value Index = std::int32_t>
class jacobi {
public:
    using value_type = Value;

    /// Throws pivot_error for a diagonal entry that is missing, zero or not finite. Waits.
    template <detail::format_of<Value, Index> A>
    explicit jacobi(const A& a)
        : pattern_(detail::first_origin(detail::storage_of(a).pattern)),
          inside_(inverse_diagonal(a)) {}

    /// Takes the values of a matrix with the same pattern. Waits.
    template <detail::format_of<Value, Index> A>
    void refresh(const A& a) {
        detail::require_same_pattern(pattern_, detail::first_origin(detail::storage_of(a).pattern));
        inside_ = inverse_diagonal(a);
    }

    /// z = r / diagonal
    void operator()(const vector_view<const Value>& r, const vector_view<Value>& z) const {
        detail::multiply_elements(detail::strided::whole(inside_), detail::range_of(r),
                                  detail::range_of(z));
    }

private:
    friend detail::access;

    template <class A>
    static detail::buffer inverse_diagonal(const A& a) {
        detail::require_square(a.rows(), a.cols(), "Jacobi");
        const context& ctx = a.context();
        detail::buffer d = detail::storage_of(a).diagonal();
        const detail::buffer failures = detail::make_partials(ctx, d.type());
        detail::map(ctx, {{detail::kernels::jacobi}, d.type()}, "invert_elements", d.size(), d,
                    failures);
        if (detail::any_flag(failures, detail::groups_for(ctx, d.size()))) {
            const std::vector<Value> inverses = d.to_host<Value>();
            std::size_t row = 0;
            while (inverses[row] != Value{}) ++row;
            throw pivot_error(
                detail::join({"Jacobi cannot divide by the diagonal entry of row ", row,
                              " (counted from 0): it is missing, zero or not finite"}),
                row);
        }
        return d;
    }

    detail::csr_pattern pattern_;
    detail::buffer inside_;
};

template <detail::floating_format A>
jacobi(const A&) -> jacobi<typename A::value_type, typename A::index_type>;

template <class Value, class Index>
inline constexpr bool detail::is_diagonal_preconditioner<jacobi<Value, Index>> = true;

} // namespace sparsecl
