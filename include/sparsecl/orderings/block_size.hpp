// Finds how many unknowns a node has, from a sample of the pattern.
#pragma once

#include "../formats/storage.hpp"
#include "../primitives/map_reduce.hpp"

#include SPARSECL_KERNELS(orderings/block_size.cl)

namespace sparsecl::detail {

/// The largest that three in four of the sample fit, up to `most`, which is at most 31. By default
/// that is a shell's. Waits.
inline std::size_t block_size_of(const csr_pattern& a, cl_uint most = 6) {
    if (a.rows != a.cols || a.rows == 0) return 1;
    const buffer sample = buffer::scratch(a.owner(), tag_of<std::int32_t>, 128);
    map(a.owner(), pattern_program(a, kernels::block_size), "sample_nodes", sample.size(),
        csr_arrays{a, {}}, most, sample);
    std::array<std::size_t, 32> fitting{};
    for (const std::uint32_t sides : sample.to_host<std::uint32_t>())
        for (std::size_t side = 1; side <= most; ++side) fitting[side] += sides >> side & 1U;
    std::size_t side = most;
    while (side > 1 && 4 * fitting[side] <= 3 * fitting[1]) --side;
    return side;
}

} // namespace sparsecl::detail
