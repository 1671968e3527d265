// The near-null space of elasticity.
#pragma once

#include "../dense/dense_matrix.hpp"
#include "../operations/collective.hpp"

namespace sparsecl {
namespace detail {

/// A solid's node moves along each axis, and that of a frame or a shell also turns.
inline bool has_rigid_body_modes(std::size_t axes, std::size_t unknowns) {
    return unknowns == axes || unknowns == axes * (axes + 1) / 2;
}

/// For this process's nodes among those of `ranks`, which may be null.
dense_block modes_of_nodes(const dense_block& nodes, std::size_t unknowns, const collective* ranks);

} // namespace detail

/// `coordinates` has a row for each node, and two or three columns. The result has a row for each
/// unknown, node by node, and a column for each translation and then each rotation.
///
/// A node's `unknowns` are its displacements, unless there are 3 in a plane or 6 in space, as in
/// frames and shells. Then its angles about the axes follow them.
template <detail::any_dense Matrix>
requires floating_value<detail::value_of<Matrix>>
[[nodiscard]] auto rigid_body_modes(const Matrix& coordinates, std::size_t unknowns = 0) {
    using namespace detail;
    return access::wrap<dense_matrix<value_of<Matrix>>>(
        modes_of_nodes(block_of(coordinates), unknowns, nullptr));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "rigid_body_modes.ipp"
#endif
