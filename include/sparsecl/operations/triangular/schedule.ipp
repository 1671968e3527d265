// The bodies of schedule.hpp.
#pragma once

#include "schedule.hpp"

#include "../../primitives/lists.hpp"
#include "../../primitives/map_reduce.hpp"
#include "../../primitives/scan.hpp"

namespace sparsecl::detail::trsv {

SPARSECL_BODY schedule::schedule(const ordered_nodes& order, cl_uint task_nodes, bool may_wait)
    : starts(segment_starts(order, order.keys.size(), {}, {}, task_nodes == 0 ? 1 : keys_per_phase,
                            task_nodes)),
      is_sync_free_(may_wait && tuning().groups_may_wait && order.shape.has_levels &&
                    (order.shape.block_rows == 0 || task_nodes == 0)) {
    // The nodes are now divided into tasks. These are divided into phases, or into blocks.
    if (!is_sync_free_)
        phases_ = segment_starts(order, size(), {}, starts, keys_per_phase, UINT32_MAX);
    if (order.shape.block_rows != 0)
        plan_blocks(order);
    else if (is_sync_free_)
        plan_sync_free(order.depth, task_nodes);
    else
        plan_phases();
}

SPARSECL_BODY std::size_t schedule::launches() const {
    return launches_.size();
}

SPARSECL_BODY buffer schedule::segment_starts(const ordered_nodes& order, std::size_t count,
                                              const buffer& outer, const buffer& inner,
                                              std::size_t divisor, cl_uint most) {
    const buffer& keys = order.keys;
    const buffer flags = buffer::scratch(keys.owner(), keys.type(), count + 2);
    map(keys.owner(), analysis_kernels(keys.type()), "flag_segments", count + 1, outer, inner, keys,
        divisor, most, flags);
    return compact(flags);
}

SPARSECL_BODY std::size_t schedule::group_size() const {
    if (!is_sync_free_) return 0;
    if (!tuning().has_independent_sub_groups) return tuning().lanes;
    // More sub-groups load further ahead, but many blocks do better with more groups at once.
    constexpr std::size_t large = 512; // BATCH_SLICES sub-groups of 32 lanes: see nodes.cl
    constexpr std::size_t usual = 128;
    return in_one_group_ && blocks_.size() <= tuning().max_groups ? large : usual;
}

SPARSECL_BODY void schedule::plan_blocks(const ordered_nodes& order) {
    in_one_group_ = is_sync_free_;
    blocks_ = segment_starts(order, is_sync_free_ ? size() : phases_.size() - 1, phases_, starts,
                             order.keys_per_block(), UINT32_MAX);
    launches_.push_back({{}, blocks_.size() - 1});
}

SPARSECL_BODY void schedule::plan_sync_free(std::size_t depth, std::size_t task_nodes) {
    const std::size_t lanes = tuning().lanes;
    const std::size_t usual = divide_up(size(), depth);
    // Up to about so many slices a level, one group's local memory beats the L2 cache.
    constexpr std::size_t narrow_level = 6;
    in_one_group_ = task_nodes == 0 && usual <= narrow_level;
    const std::size_t all = tuning().resident_items() / lanes;
    // The fastest on the H100. A sub-group with one row has much to do before it waits, and then
    // few
    // values to look for, so half of the device may take such tasks.
    const std::size_t levels_in_flight = task_nodes == 0 ? 8 : 4;
    const std::size_t wanted = task_nodes == 1 ? all / 2 : levels_in_flight * usual;
    const std::size_t fewest = all / 64; // about one for each multiprocessor
    const std::size_t sub_groups = std::min({std::max(wanted, fewest), all, size()});
    launches_.push_back(
        {{0, size()}, in_one_group_ ? 1 : divide_up(sub_groups * lanes, group_size())});
}

SPARSECL_BODY void schedule::plan_phases() {
    // A driver may end a launch that takes seconds.
    constexpr std::size_t most_phases = 65'536;
    // One group takes about so many rounds of tasks in the time of a launch.
    constexpr std::size_t rounds_per_launch = 3;
    const std::size_t sub_groups = tuning().group_size / tuning().lanes;
    const std::size_t group_tasks = tuning().has_gpu_shapes() ? sub_groups : 2048;
    const std::vector<std::size_t> firsts = indices_on_host(phases_);
    for (std::size_t phase = 0; phase + 1 < firsts.size(); ++phase) {
        const std::size_t wanted = divide_up(firsts[phase + 1] - firsts[phase], group_tasks);
        const std::size_t groups = wanted <= rounds_per_launch ? 1 : wanted;
        if (groups == 1 && phase != 0 && launches_.back().groups == 1 &&
            phase - launches_.back().span[0] < most_phases)
            ++launches_.back().span[1];
        else
            launches_.push_back({{phase, phase + 1}, groups});
    }
}

} // namespace sparsecl::detail::trsv
