// A preconditioner that settings name, for use in a solver of one's own.
#pragma once

#include "../solvers/any_operator.hpp"
#include "problem_data.hpp"
#include "settings.hpp"

namespace sparsecl {
namespace detail {

operator_ptr make_named_preconditioner(const sparse_storage& a, const given_data& data,
                                       const settings& given);

} // namespace detail

/// The settings are `precond` and its options, as in "precond=amg precond.sweeps=1". Throws as a
/// linear_solver does. Waits.
template <detail::floating_format A>
[[nodiscard]] any_operator<detail::value_of<A>>
named_preconditioner(const A& a, const settings& given,
                     const problem_data<detail::value_of<A>, detail::index_of<A>>& data = {}) {
    return detail::access::wrap<any_operator<detail::value_of<A>>>(
        detail::make_named_preconditioner(detail::storage_of(a), detail::given_data::of(data),
                                          given));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "named_preconditioner.ipp"
#endif
