// The bodies of ic0.hpp.
#pragma once

#include "ic0.hpp"

#include "triangular_factors.hpp"

namespace sparsecl::detail {

SPARSECL_BODY operator_ptr make_ic0(const sparse_storage& a, const factor_options& options) {
    return set_up<triangular_factors>(a, +"IC(0)", options, pattern_changes{.mirrors_lower = true});
}

} // namespace sparsecl::detail
