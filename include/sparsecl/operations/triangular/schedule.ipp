// The bodies of schedule.hpp.
#pragma once

#include "schedule.hpp"

#include "../../primitives/lists.hpp"
#include "../../primitives/map_reduce.hpp"
#include "../../primitives/scan.hpp"

namespace sparsecl::detail::trsv {

SPARSECL_BODY schedule::schedule(const ordered_nodes& order, const task_kind& kind)
    : starts(starts_of(order, kind)), way_(way_for(order, kind)),
      patience_(way_ == way::sync_free && !tuning().groups_may_wait ? tuning().patience : 0),
      // However long the tasks are, a launch must have enough of them for the device.
      longest_span_(divide_up(tuning().tasks_per_launch, std::min<std::size_t>(kind.cost, 128))) {
    if (way_ == way::levels)
        phases_ = segment_starts(order, size(), {}, starts, keys_per_phase, UINT32_MAX);
    if (order.shape.block_rows != 0)
        plan_blocks(order);
    else if (way_ == way::levels)
        plan_phases();
    else if (way_ == way::sync_free)
        plan_sync_free(order.depth, kind.nodes);
    else
        plan_spans(size(), 1);
}

SPARSECL_BODY buffer schedule::starts_of(const ordered_nodes& order, const task_kind& kind) {
    return segment_starts(order, order.keys.size(), {}, {}, kind.nodes == 0 ? 1 : keys_per_phase,
                          kind.nodes);
}

SPARSECL_BODY bool schedule::is_sync_free() const {
    return way_ == way::sync_free;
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

SPARSECL_BODY schedule::way schedule::way_for(const ordered_nodes& order,
                                              const task_kind& kind) const {
    const device_tuning& device = tuning();
    if (!kind.can_wait || !order.shape.has_levels || !device.has_gpu_shapes()) return way::levels;
    const bool in_blocks = order.shape.block_rows != 0;
    if (kind.nodes == 0 && kind.has_one_group && !device.groups_may_wait &&
        (in_blocks || size() <= device.narrow_level * order.depth))
        return way::batches;
    const bool may_poll = device.groups_may_wait || device.patience != 0;
    return may_poll && !in_blocks ? way::sync_free : way::levels;
}

SPARSECL_BODY program_key schedule::completed(program_key program) const {
    program.define("SYNC_FREE", is_sync_free());
    program.define("IN_BLOCKS", blocks_.size() != 0).define("PATIENCE", patience_);
    if (way_ == way::batches) return program;
    constexpr std::size_t usual = 128;
    // Sub-groups of one group may starve each other, so those that poll get a group each.
    if (is_sync_free()) program.group_size = may_give_up() ? tuning().lanes : usual;
    return program.apart();
}

SPARSECL_BODY void schedule::plan_spans(std::size_t count, std::size_t groups) {
    const std::size_t spans = divide_up(count, longest_span_);
    for (std::size_t k = 0; k < spans; ++k) {
        const std::size_t begin = count * k / spans;
        const std::size_t end = count * (k + 1) / spans;
        launches_.push_back({begin, end, groups});
        if (may_give_up()) launches_.push_back({begin, end, 1});
    }
}

SPARSECL_BODY void schedule::plan_blocks(const ordered_nodes& order) {
    blocks_ = segment_starts(order, way_ == way::levels ? phases_.size() - 1 : size(), phases_,
                             starts, order.keys_per_block(), UINT32_MAX);
    const std::vector<std::size_t> firsts = indices_on_host(blocks_);
    std::size_t longest = 0;
    for (std::size_t block = 0; block + 1 < firsts.size(); ++block)
        longest = std::max(longest, firsts[block + 1] - firsts[block]);
    plan_spans(longest, firsts.size() - 1);
}

SPARSECL_BODY void schedule::plan_sync_free(std::size_t depth, std::size_t task_nodes) {
    const std::size_t lanes = tuning().lanes;
    // Polls through atomics queue at each address, so those take half as many sub-groups.
    const std::size_t share = may_give_up() ? 2 : 1;
    const std::size_t all = tuning().resident_items() / lanes;
    // The fastest on the H100. A sub-group with one row has much to do before it waits, and then
    // few values to look for, so half of the device may take such tasks.
    const std::size_t levels_in_flight = task_nodes == 0 ? 8 : 4;
    const std::size_t wanted =
        (task_nodes == 1 ? all / 2 : levels_in_flight * divide_up(size(), depth)) / share;
    const std::size_t fewest = std::max<std::size_t>(all / 64, 1); // about one a multiprocessor
    const std::size_t sub_groups = std::min({std::max(wanted, fewest), all, size()});
    plan_spans(size(), completed({}).groups_on(tuning(), sub_groups * lanes));
}

SPARSECL_BODY void schedule::plan_phases() {
    // One group takes about so many rounds of tasks in the time of a launch.
    constexpr std::size_t rounds_per_launch = 3;
    const std::size_t sub_groups = completed({}).group_size_on(tuning()) / tuning().lanes;
    const std::size_t group_tasks = tuning().has_gpu_shapes() ? sub_groups : 2048;
    const std::vector<std::size_t> firsts = indices_on_host(phases_);
    for (std::size_t phase = 0; phase + 1 < firsts.size(); ++phase) {
        const std::size_t wanted = divide_up(firsts[phase + 1] - firsts[phase], group_tasks);
        const std::size_t groups = wanted <= rounds_per_launch ? 1 : wanted;
        if (groups == 1 && phase != 0 && launches_.back().groups == 1 &&
            firsts[phase] - firsts[launches_.back().begin] < longest_span_)
            ++launches_.back().end;
        else
            launches_.push_back({phase, phase + 1, groups});
    }
}

} // namespace sparsecl::detail::trsv
