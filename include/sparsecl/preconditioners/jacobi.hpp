// The Jacobi preconditioner: divides by the matrix's diagonal.
#pragma once

#include "../operations/row_statistics.hpp"
#include "../solvers/preconditioner.hpp"
#include "preconditioner_base.hpp"

namespace sparsecl {

struct jacobi_options {
    double weight = 1;
    /// Each diagonal element takes the magnitude of its row's 1-norm. As a smoother it then
    /// converges for every definite matrix, without a weight.
    bool l1 = false;
};

namespace detail {

/// Waits.
template <class Value>
buffer inverse_diagonal(const sparse_storage& a, const jacobi_options& options,
                        std::string_view who) {
    require_square(a.pattern.rows, a.pattern.cols, who);
    require_weight(options.weight);
    const context& ctx = a.pattern.owner();
    buffer d = a.diagonal();
    const buffer failures = make_partials(ctx, d.type());
    map(ctx, {{kernels::reciprocal, kernels::jacobi}, d.type()}, "invert_elements", d.size(),
        scalar::of(d.type().real_part(), options.weight),
        options.l1 ? row_norms(a.reader(), norm_kind::one) : buffer(), d, failures);
    if (any_flag(failures, groups_for(ctx, d.size()))) {
        const std::vector<Value> inverses = d.to_host<Value>();
        std::size_t row = 0;
        while (inverses[row] != Value{}) ++row;
        fail_pivot(who, row);
    }
    return d;
}

} // namespace detail

/// M = D / weight
template <floating_value Value, index_value Index = std::int32_t>
class jacobi {
public:
    using value_type = Value;

    /// Throws pivot_error for a diagonal entry that is missing, zero or not finite. Waits.
    template <detail::format_of<Value, Index> A>
    explicit jacobi(const A& a, const jacobi_options& options = {})
        : pattern_(detail::first_origin(detail::storage_of(a).pattern)), options_(options),
          inside_(detail::inverse_diagonal<Value>(detail::storage_of(a), options, "Jacobi")) {}

    [[nodiscard]] std::size_t rows() const { return pattern_.rows; }
    [[nodiscard]] const sparsecl::context& context() const { return pattern_.owner(); }

    /// Takes the values of a matrix with the same pattern. Waits.
    template <detail::format_of<Value, Index> A>
    void refresh(const A& a) {
        detail::require_same_pattern(pattern_, detail::first_origin(detail::storage_of(a).pattern));
        inside_ = detail::inverse_diagonal<Value>(detail::storage_of(a), options_, "Jacobi");
    }

    /// z = M^-1 r. z may be r.
    void operator()(const vector_view<const Value>& r, const vector_view<Value>& z) const {
        detail::multiply_elements(detail::strided::whole(inside_), detail::range_of(r),
                                  detail::range_of(z));
    }

private:
    friend detail::access;

    detail::csr_pattern pattern_;
    jacobi_options options_;
    detail::buffer inside_;
};

template <detail::floating_format A>
jacobi(const A&, jacobi_options = {}) -> jacobi<detail::value_of<A>, detail::index_of<A>>;

template <class Value, class Index>
inline constexpr bool detail::is_diagonal_preconditioner<jacobi<Value, Index>> = true;

} // namespace sparsecl
