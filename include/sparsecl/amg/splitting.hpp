// Splits a level's rows into coarse and fine ones by a parallel maximal independent set (De Sterck,
// Yang and Heys, "Reducing complexity in parallel algebraic multigrid preconditioners", 2006). Its
// keys are hashed, so every run gives the same.
#pragma once

#include "../operations/matrix_parts.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(amg/splitting.cl)

namespace sparsecl::detail::multigrid {

struct splitting {
    /// A scan of the flags of the coarse rows, and so their numbers on the next level.
    buffer numbers;
    buffer coarse_rows;
    index_space coarse;
};

/// See kernels/amg/splitting.cl. Waits.
inline splitting split(const csr_pattern& a, const csr_arrays& strong) {
    const context& ctx = strong.pattern.owner();
    const index_space rows = row_space(a);
    const std::size_t n = rows.size;
    const auto over_rows = [&](const char* name, const auto&... others) {
        launch(ctx, strong.program(kernels::amg_splitting), name, groups_for_each(ctx, n), strong,
               others...);
    };

    buffer states = buffer::scratch(ctx, tag_of<std::int32_t>, n);
    buffer next = buffer::scratch(ctx, states.type(), n);
    const buffer lost_round = buffer::scratch(ctx, states.type(), n);
    const buffer undecided = buffer::scratch(ctx, states.type(), 1);
    undecided.set_to_zero(); // a process without rows may launch nothing
    states.set_to_zero();
    over_rows("count_dependants", states);
    const std::size_t longest =
        std::max<std::size_t>(128, 8 * divide_up(total_entries(a), rows.total()));
    over_rows("draw_states", a.row_offsets, longest, rows.global_shift(), states, lost_round);
    rows.share(states);
    constexpr cl_uint rounds_between_waits = 3;
    for (cl_uint round = 1;; ++round) {
        over_rows("compare_keys", round, states, lost_round, undecided);
        rows.share(lost_round);
        over_rows("decide_states", round, states, lost_round, next, undecided);
        std::swap(states, next);
        rows.share(states);
        if (round % rounds_between_waits == 0 &&
            !holds_anywhere(rows.ranks(), undecided.to_host<std::uint32_t>()[0] != 0))
            break;
    }

    const buffer flags = buffer::recycled(ctx, strong.pattern.index(), n + 1);
    over_rows("flag_coarse", states, flags);
    const buffer coarse_rows = compact(flags).recycled_clone();
    return {flags, coarse_rows, rows.subset(flags, coarse_rows.size())};
}

} // namespace sparsecl::detail::multigrid
