// Splits a level's rows into coarse and fine ones by a parallel maximal independent set (De Sterck,
// Yang and Heys, "Reducing complexity in parallel algebraic multigrid preconditioners", 2006). Its
// keys are hashed, so every run gives the same.
#pragma once

#include "../formats/storage.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(amg/splitting.cl)

namespace sparsecl::detail::multigrid {

struct splitting {
    /// A scan of the flags of the coarse rows, and so their numbers on the next level.
    buffer numbers;
    buffer coarse_rows;
};

/// See kernels/amg/splitting.cl. Waits.
inline splitting split(const csr_pattern& a, const csr_arrays& strong) {
    const context& ctx = strong.pattern.owner();
    const std::size_t n = strong.pattern.rows;
    const auto over_rows = [&](const char* name, const auto&... others) {
        launch(ctx, strong.program(kernels::amg_splitting), name, groups_for_each(ctx, n), strong,
               others...);
    };

    buffer states = buffer::scratch(ctx, tag_of<std::int32_t>, n);
    buffer next = buffer::scratch(ctx, states.type(), n);
    const buffer lost_round = buffer::scratch(ctx, states.type(), n);
    const buffer undecided = buffer::scratch(ctx, states.type(), 1);
    states.set_to_zero();
    over_rows("count_dependants", states);
    const std::size_t longest = std::max<std::size_t>(128, 8 * divide_up(a.nnz(), n));
    over_rows("draw_states", a.row_offsets, longest, states, lost_round);
    constexpr cl_uint rounds_between_waits = 3;
    for (cl_uint round = 1;; ++round) {
        over_rows("compare_keys", round, states, lost_round, undecided);
        over_rows("decide_states", round, states, lost_round, next, undecided);
        std::swap(states, next);
        if (round % rounds_between_waits == 0 && undecided.to_host<std::uint32_t>()[0] == 0) break;
    }

    const buffer flags = buffer::recycled(ctx, strong.pattern.index(), n + 1);
    over_rows("flag_coarse", states, flags);
    return {flags, compact(flags).recycled_clone()};
}

} // namespace sparsecl::detail::multigrid
