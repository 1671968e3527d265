// The bodies of rigid_body_modes.hpp.
#pragma once

#include "rigid_body_modes.hpp"

#include SPARSECL_KERNELS(amg/rigid_body.cl)

namespace sparsecl::detail {

/// The coordinates of the first node of all processes, if there is one. Waits if there are several.
inline strided first_node_of(const dense_block& nodes, const collective* ranks) {
    if (ranks == nullptr) return nodes.rows != 0 ? nodes.row(0) : strided{};
    std::array<std::complex<double>, 3> found{}; // room for any type
    if (ranks->place_of(nodes.rows).first == 0 && nodes.rows != 0)
        download(nodes.row(0), found.data());
    ranks->add_up(nodes.type(), found.data(), nodes.cols);
    return strided::whole(buffer::from_host(nodes.owner(), nodes.type(), nodes.cols, found.data()));
}

SPARSECL_BODY dense_block modes_of_nodes(const dense_block& nodes, std::size_t unknowns,
                                         const collective* ranks) {
    if (nodes.cols != 2 && nodes.cols != 3)
        fail<dimension_error>({"coordinates need 2 or 3 columns, not ", nodes.cols});
    require_same_count(ranks, nodes.cols, "coordinates");
    const context& ctx = nodes.storage.owner();
    const std::size_t count = nodes.cols == 2 ? 3 : 6;
    if (unknowns == 0) unknowns = nodes.cols;
    if (!has_rigid_body_modes(nodes.cols, unknowns))
        fail<dimension_error>({"a node with ", nodes.cols, " coordinates has rigid-body modes for ",
                               nodes.cols, " or ", count, " unknowns, not ", unknowns});
    const std::size_t rows = nodes.rows * unknowns;
    const buffer modes =
        buffer::allocate(ctx, nodes.storage.type(), saturating_product(rows, count));
    modes.set_to_zero();
    map(ctx, {{kernels::amg_rigid_body}, modes.type()}, "fill_modes", rows,
        size_pair{nodes.cols, unknowns}, nodes.storage, nodes.offset, nodes.steps(),
        first_node_of(nodes, ranks), modes);
    return dense_block::whole(modes, rows, count, layout::row_major);
}

} // namespace sparsecl::detail
