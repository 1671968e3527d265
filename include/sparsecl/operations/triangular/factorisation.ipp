// The bodies of factorisation.hpp.
#pragma once

#include "factorisation.hpp"

#include <bit>

#include SPARSECL_NESTED_KERNELS(operations/triangular/factorise.cl)

namespace sparsecl::detail::trsv {

SPARSECL_BODY factorisation::factorisation(const ordered_nodes& lower)
    : pattern_(lower.matrix.csr()), nodes_(lower.nodes),
      uppers_(find_triangle(lower.matrix, {.is_upper = true})),
      row_lanes_(lanes_for(pattern_, lower.depth)),
      tasks_(lower, {.nodes = static_cast<cl_uint>(tuning_of(pattern_.owner()).lanes / row_lanes_),
                     .cost = cost_of_row(pattern_)}) {}

SPARSECL_BODY buffer factorisation::factorise(const buffer& given) const {
    const context& ctx = pattern_.owner();
    buffer values =
        tasks_.may_give_up() ? buffer::recycled(ctx, given.type(), given.size()) : given;
    const buffer published =
        buffer::scratch(ctx, values.type(), values.size() + schedule::counter_elements);
    if (tasks_.is_sync_free()) published.set_all_bits();
    program_key program{{kernels::trsv_factorise}, values.type(), pattern_.index()};
    // With more values in flight, the kernel spills on Intel's GPUs, whose sub-groups are narrow.
    const device_tuning& tuning = tuning_of(ctx);
    const std::size_t awaited = tuning.has_gpu_shapes() && tuning.lanes < 32 ? 4 : 8;
    program.define("ROW_LANES", row_lanes_).define("AWAITED", awaited);
    tasks_.run(program, "factorise", 1, tasks_.starts, nodes_, pattern_, pattern_.columns, uppers_,
               given, values, published);
    return values;
}

SPARSECL_BODY std::size_t factorisation::cost_of_row(const csr_pattern& a) {
    constexpr std::size_t pairs_a_round = 1024;
    const std::size_t mean = a.nnz() / std::max<std::size_t>(a.rows, 1);
    return 1 + mean * mean / pairs_a_round;
}

SPARSECL_BODY std::size_t factorisation::lanes_for(const csr_pattern& a, std::size_t depth) {
    const std::size_t lanes = tuning_of(a.owner()).lanes;
    if (a.rows < 2048 * depth || cached_longest_row(a) > 2 * lanes) return lanes;
    return std::min(std::bit_ceil(std::max<std::size_t>(a.nnz() / a.rows / 2, 4)), lanes);
}

} // namespace sparsecl::detail::trsv
