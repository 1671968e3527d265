// The bodies of incomplete_factors.hpp.
#pragma once

#include "incomplete_factors.hpp"

#include "triangular_factors.hpp"

namespace sparsecl::detail {

SPARSECL_BODY csr_arrays factors_of(const linear_operator& m) {
    const csr_arrays& own = static_cast<const triangular_factors&>(m).factors;
    return {own.pattern, own.values.clone()};
}

} // namespace sparsecl::detail
