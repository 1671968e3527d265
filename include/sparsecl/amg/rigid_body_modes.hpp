// The near-null space of elasticity.
#pragma once

#include "../dense/dense_matrix.hpp"

namespace sparsecl {

/// `coordinates` has a row for each node, and two or three columns. The result has a row for each
/// displacement, node by node, and a column for each translation and then each rotation.
template <detail::any_dense Matrix>
requires floating_value<detail::value_of<Matrix>>
[[nodiscard]] auto rigid_body_modes(const Matrix& coordinates) {
    using namespace detail;
    const dense_block nodes = block_of(coordinates);
    if (nodes.cols != 2 && nodes.cols != 3)
        fail<dimension_error>({"coordinates need 2 or 3 columns, not ", nodes.cols});
    const context& ctx = nodes.storage.owner();
    dense_matrix<value_of<Matrix>> modes(ctx, nodes.elements(), nodes.cols == 2 ? 3 : 6);
    map(ctx, {{kernels::amg_rigid_body}, nodes.storage.type()}, "fill_modes", nodes.elements(),
        static_cast<cl_uint>(nodes.cols), nodes.storage, nodes.offset, nodes.steps(),
        block_of(modes).storage);
    return modes;
}

} // namespace sparsecl
