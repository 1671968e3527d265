// Finds how many unknowns a node has, from a sample of the pattern.
#pragma once

#include "../operations/index_space.hpp"
#include "../operations/selection.hpp"
#include "../primitives/map_reduce.hpp"

#include SPARSECL_KERNELS(formats/samples.cl)

namespace sparsecl::detail {

/// For each side up to `most`, how many of A's rows lie in such nodes, by a sample. Waits.
inline std::array<double, 32> rows_in_nodes(const csr_pattern& a, cl_uint most) {
    std::array<double, 32> fitting{};
    if (a.rows == 0) return fitting;
    const buffer sample = buffer::scratch(a.owner(), tag_of<std::int32_t>, 128);
    map(a.owner(), pattern_program(a, kernels::pattern_samples), "sample_nodes", sample.size(),
        csr_arrays{a, {}}, most, sample);
    const double share = static_cast<double>(a.rows) / static_cast<double>(sample.size());
    for (const std::uint32_t sides : sample.to_host<std::uint32_t>())
        for (std::size_t side = 1; side <= most; ++side)
            fitting[side] += share * (sides >> side & 1U);
    return fitting;
}

/// The own rows and columns of a process's part, from where nodes of any side up to 6 start. Waits.
inline csr_pattern in_whole_nodes(const csr_pattern& a) {
    constexpr std::size_t common_multiple = 60;
    const index_map& rows = *row_space(a).map;
    const std::size_t skipped =
        std::min(round_up(rows.place.first, common_multiple) - rows.place.first, rows.own);
    const std::size_t count = (rows.own - skipped) / common_multiple * common_multiple;
    return take_rows({a, a.columns},
                     {count, count, rows.below + skipped, column_space(a).below() + skipped})
        .pattern;
}

/// The largest size of a node that over three in four of the sampled rows fit, up to `most`. That
/// is at most 31, and on several processes at most 6, the unknowns of a shell's node. Waits.
inline std::size_t block_size_of(const csr_pattern& a, cl_uint most = 6) {
    const index_space rows = row_space(a);
    if (rows.total() != column_space(a).total()) return 1;
    std::array<double, 32> fitting = rows_in_nodes(rows.map ? in_whole_nodes(a) : a, most);
    if (rows.map) rows.ranks()->add_up(tag_of<double>, fitting.data(), fitting.size());
    std::size_t side = most;
    while (side > 1 && (rows.total() % side != 0 || 4 * fitting[side] <= 3 * fitting[1])) --side;
    return side;
}

} // namespace sparsecl::detail
