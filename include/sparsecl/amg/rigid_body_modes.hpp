// The near-null space of elasticity.
#pragma once

#include "../dense/dense_matrix.hpp"

namespace sparsecl {
namespace detail {

dense_block modes_of_nodes(const dense_block& nodes);

} // namespace detail

/// `coordinates` has a row for each node, and two or three columns. The result has a row for each
/// displacement, node by node, and a column for each translation and then each rotation.
template <detail::any_dense Matrix>
requires floating_value<detail::value_of<Matrix>>
[[nodiscard]] auto rigid_body_modes(const Matrix& coordinates) {
    using namespace detail;
    return access::wrap<dense_matrix<value_of<Matrix>>>(modes_of_nodes(block_of(coordinates)));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "rigid_body_modes.ipp"
#endif
