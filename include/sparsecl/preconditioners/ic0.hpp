// Incomplete Cholesky without fill, for symmetric or Hermitian matrices that are positive definite.
#pragma once

#include "incomplete_factors.hpp"

namespace sparsecl {

/// Reads only A's lower triangle. It is held without roots, as L and U = D L^H.
template <floating_value Value, index_value Index = std::int32_t>
class ic0 : public detail::factors_base<Value, Index> {
public:
    /// Throws pivot_error if a pivot is not positive. Waits.
    template <detail::format_of<Value, Index> A>
    explicit ic0(const A& a, const factor_options& options = {})
        : ic0::factors_base(detail::storage_of(a), +"IC(0)", options,
                            detail::pattern_changes{.mirrors_lower = true}) {}
};

template <detail::floating_format A>
ic0(const A&, factor_options = {}) -> ic0<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
