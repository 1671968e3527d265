// The patterns of stencils on square and cubic grids.
#pragma once

#include "pattern.hpp"

namespace sparsecl::detail::models {

struct stencil {
    int dimensions = 3;
    bool corners = true;      // the whole box around a node, or only its axes
    std::size_t unknowns = 1; // to a node, coupled in dense blocks
    double share_kept = 1.0;  // of the couplings between two nodes
};

/// The nodes coupled to `node` in a grid of `side` nodes an edge, itself included, in order.
inline void stencil_neighbours(const stencil& shape, std::size_t side, std::size_t node,
                               std::vector<std::size_t>& out) {
    const std::size_t x = node % side;
    const std::size_t y = node / side % side;
    const std::size_t z = node / side / side;
    const std::size_t layers = shape.dimensions == 3 ? side : 1;
    const auto before = [](std::size_t n) { return n == 0 ? n : n - 1; };
    out.clear();
    for (std::size_t k = before(z); k < std::min(z + 2, layers); ++k)
        for (std::size_t j = before(y); j < std::min(y + 2, side); ++j)
            for (std::size_t i = before(x); i < std::min(x + 2, side); ++i)
                if (shape.corners || int{i != x} + int{j != y} + int{k != z} <= 1)
                    out.push_back((k * side + j) * side + i);
}

template <class Value, class Index>
host_csr<Value, Index> stencil_pattern(const stencil& shape, std::size_t side, std::uint64_t seed) {
    const auto dimensions = static_cast<std::size_t>(shape.dimensions);
    std::size_t nodes = 1;
    std::size_t couplings = 1;
    for (std::size_t d = 0; d < dimensions; ++d) {
        nodes = saturating_product(nodes, side);
        couplings = saturating_product(couplings, saturating_product(3, side) - 2);
    }
    const std::size_t rows = saturating_product(nodes, shape.unknowns);
    require_index_holds<Index>(rows, "rows");
    if (!shape.corners)
        couplings = saturating_product(nodes / side, side + 2 * dimensions * (side - 1));
    if (shape.share_kept < 1)
        couplings = nodes + static_cast<std::size_t>(static_cast<double>(couplings - nodes) *
                                                     shape.share_kept);
    pattern_builder<Value, Index> builder(
        rows, saturating_product(couplings, shape.unknowns * shape.unknowns));

    std::vector<std::size_t> neighbours;
    for (std::size_t node = 0; node < nodes; ++node) {
        stencil_neighbours(shape, side, node, neighbours);
        if (shape.share_kept < 1)
            std::erase_if(neighbours, [&](std::size_t other) {
                return other != node && uniform_at(~seed, std::min(node, other),
                                                   std::max(node, other)) >= shape.share_kept;
            });
        for (std::size_t row = 0; row < shape.unknowns; ++row) {
            for (const std::size_t other : neighbours)
                for (std::size_t u = 0; u < shape.unknowns; ++u)
                    builder.add(other * shape.unknowns + u);
            builder.end_row();
        }
    }
    return builder.finish();
}

} // namespace sparsecl::detail::models
