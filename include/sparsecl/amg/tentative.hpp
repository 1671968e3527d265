// The tentative prolongation: on each aggregate, an orthonormal basis of the near-null vectors.
#pragma once

#include "../dense/strided_operations.hpp"
#include "../formats/row_lanes.hpp"
#include "../host/validation.hpp"
#include "aggregation.hpp"
#include "blocks.hpp"

#include SPARSECL_KERNELS(amg/tentative.cl)

namespace sparsecl::detail::multigrid {

/// Vectors that A nearly maps to zero, and that the coarser levels are to hold exactly.
struct candidates {
    /// Row-major, without gaps.
    buffer values;
    std::size_t count = 1;
    index_space rows{};

    /// For a coarse level's, whose nodes have as many unknowns as there are vectors.
    [[nodiscard]] buffer on_nodes(const index_space& nodes) const {
        return on(nodes.regrouped(1, count)).values;
    }

    [[nodiscard]] candidates on(const index_space& other) const {
        return {other.import(values, rows, count), count, other};
    }

    /// For each unknown of a node, the vector that is 1 there.
    static candidates constants(const csr_pattern& a, type_tag value, std::size_t block) {
        const buffer values = buffer::scratch(a.owner(), value, saturating_product(a.rows, block));
        map(a.owner(), program(value, a.index()), "fill_constants", values.size(), block, values);
        return {values, block, row_space(a)};
    }

    /// From the process's own rows of them. Waits.
    static candidates of(const dense_block& given, const csr_pattern& a) {
        constexpr std::size_t most = 64;
        const index_space all = row_space(a);
        require_same_context(a.owner(), given.storage.owner());
        if (given.rows != all.own() || given.cols == 0 || given.cols > most)
            fail<dimension_error>({"the near-null space needs ", all.own(), " rows and 1 to ", most,
                                   " columns, not ", given.rows, " x ", given.cols});
        require_same_count(all.ranks(), given.cols, "near-null vectors");
        const buffer values = packed_copy(given, layout::row_major).storage;
        if (!std::isfinite(euclidean_norm(strided::whole(values))))
            fail<invalid_argument>({"the near-null space is not finite"});
        return {values, given.cols, {given.rows, all.map ? all.map->owners() : nullptr}};
    }

    static program_key program(type_tag value, type_tag index) {
        return {{kernels::amg_tentative}, value, index};
    }
};

/// A node's block holds its rows of the vectors, in the column of its aggregate. Rows whose root is
/// 0 hold zeros; without roots, none is. Waits.
inline block_matrix spread(const aggregates& groups, std::size_t block, const candidates& vectors,
                           const buffer& roots) {
    const context& ctx = vectors.values.owner();
    const std::size_t nodes = groups.nodes.size;
    const program_key program = candidates::program(vectors.values.type(), groups.of_nodes.type());
    const buffer offsets = buffer::recycled(ctx, program.index, nodes + 1);
    map(ctx, program, "count_members", nodes, groups.of_nodes, offsets);
    const buffer columns = buffer::recycled(ctx, program.index, scan_to_total(offsets));
    const auto pattern = new_shared<block_pattern>(
        spread_over({nodes, groups.all.size, offsets, columns}, groups.nodes, groups.all), block,
        vectors.count);
    block_matrix t{pattern, pattern->new_values(program.value)};
    map(ctx, program, "fill_spread", vectors.values.size(), pattern->shape(), groups.of_nodes,
        roots, vectors.values, t.by_node());
    return t;
}

/// Factorises each aggregate's part of T as Q R, and leaves Q there. Returns the R, one below the
/// other, which are the coarse level's vectors. Waits.
inline candidates orthonormalise(block_matrix& tentative) {
    const block_matrix t = tentative.with_whole_columns();
    const type_tag value = t.values.type();
    const transposed_pattern& members = transposed_pattern_of(t.pattern->nodes);
    const std::size_t count = t.pattern->width;
    const buffer coarse =
        buffer::recycled(members.pattern.owner(), value, members.pattern.rows * count * count);
    coarse.set_to_zero();
    for_each_row(
        {members.pattern, t.values}, kernels::amg_tentative, "orthonormalise", t.pattern->shape(),
        scalar::of(value.real_part(), value.needs_fp64() ? 1e-10 : 1e-5), members.order, coarse);
    // An aggregate's owner has done that for all its members, and hands them their rows of Q.
    if (const index_space nodes = row_space(tentative.pattern->nodes); nodes.map)
        tentative = t.adjoint().with_whole_columns().adjoint().with_rows(nodes);
    return {coarse, count, column_space(t.pattern->nodes).regrouped(1, count)};
}

} // namespace sparsecl::detail::multigrid
