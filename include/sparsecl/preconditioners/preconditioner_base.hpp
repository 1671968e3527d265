// The members that the preconditioners share.
#pragma once

#include "../formats/format.hpp"

#include <cmath>

namespace sparsecl::detail {

inline void require_weight(double weight, double bound = HUGE_VAL) {
    if (!(weight > 0 && weight < bound))
        fail<invalid_argument>(
            {"the weight must be more than 0, and ", bound == 2 ? "less than 2" : "finite"});
}

/// An `Inside` has no types. It is made from a pattern, is given values by load(a), which replaces
/// its buffers and does not write to them, and has apply(r, z). So copies are cheap and
/// independent.
template <class Inside, class Value, class Index>
class preconditioner_base {
public:
    using value_type = Value;

    [[nodiscard]] std::size_t rows() const { return pattern_.rows; }
    [[nodiscard]] const sparsecl::context& context() const { return pattern_.owner(); }

    /// Takes the values of a matrix with the same pattern. Waits.
    template <format_of<Value, Index> A>
    void refresh(const A& a) {
        require_equal_pattern(pattern_, storage_of(a).pattern);
        const profile_scope scope(context(), "preconditioner refresh");
        Inside next = inside_;
        next.load(storage_of(a));
        inside_ = std::move(next);
    }

    /// z = M^-1 r. z may be r.
    void operator()(const vector_view<const Value>& r, const vector_view<Value>& z) const {
        require_system_shape(pattern_, range_of(r), range_of(z));
        const profile_scope scope(context(), "preconditioner");
        inside_.apply(range_of(r), range_of(z));
    }

protected:
    friend access;

    template <class... Options>
    explicit preconditioner_base(const sparse_storage& a, const Options&... options)
        : pattern_(square(a.pattern)), inside_(set_up(a, options...)) {}

    [[nodiscard]] const Inside& inside() const {
        if (!pattern_.cache) fail_moved_from();
        return inside_;
    }

private:
    static const csr_pattern& square(const csr_pattern& a) {
        require_square(a.rows, a.cols, "a preconditioner");
        return a;
    }

    template <class... Options>
    [[nodiscard]] Inside set_up(const sparse_storage& a, const Options&... options) const {
        const profile_scope scope(context(), "preconditioner set-up");
        Inside inside(pattern_, options...);
        inside.load(a);
        return inside;
    }

    csr_pattern pattern_;
    Inside inside_;
};

} // namespace sparsecl::detail
