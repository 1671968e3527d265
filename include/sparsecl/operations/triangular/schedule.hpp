// Divides a triangle's nodes into tasks, and launches a kernel on them in an order that is safe.
#pragma once

#include "levels.hpp"

namespace sparsecl::detail::trsv {

/// See kernels/trsv/schedule.cl.
class schedule {
public:
    /// Room for the counters of tickets.
    static constexpr std::size_t ticket_words = 256;

    /// Tasks have up to `task_nodes` nodes, or for 0 are slices. Waits.
    schedule(const ordered_nodes& order, cl_uint task_nodes, bool may_wait = true)
        : starts(runs_of(order, order.keys.size(), {}, {}, task_nodes == 0 ? 1 : keys_per_phase,
                         task_nodes)),
          waits_(may_wait && profile().groups_may_wait && order.shape.has_levels &&
                 (order.shape.block_rows == 0 || task_nodes == 0)) {
        if (!waits_) phases_ = runs_of(order, tasks(), {}, starts, keys_per_phase, UINT32_MAX);
        if (order.shape.block_rows != 0)
            plan_blocks(order);
        else if (waits_)
            plan_waiting(order.depth, task_nodes);
        else
            plan_phases();
    }

    [[nodiscard]] std::size_t tasks() const { return starts.size() - 1; }
    /// If so, what teams wait for and their counter of tickets must start as all ones.
    [[nodiscard]] bool waits() const { return waits_; }
    [[nodiscard]] std::size_t launches() const { return launches_.size(); }

    /// The kernel, in the last of the `files`, starts with SCHEDULE.
    template <class... Arguments>
    void run(recipe program, std::initializer_list<const char*> files, const char* name,
             std::size_t copies, const Arguments&... arguments) const {
        program.add(kernels::csr).add(kernels::trsv_nodes).add(kernels::trsv_schedule);
        for (const char* file : files) program.add(file);
        program.define("WAITS", waits_ ? 1 : 0).define("IN_ONE_GROUP", in_one_group_ ? 1 : 0);
        program.define("IN_BLOCKS", blocks_.size() != 0 ? 1 : 0).group_size = group_size();
        for (const auto& [span, groups] : launches_)
            launch(starts.owner(), program, name, groups * copies, span,
                   static_cast<cl_uint>(groups), phases_, blocks_, arguments...);
    }

    /// Each task's first node, and the end of the last.
    buffer starts;

private:
    struct one_launch {
        size_pair span;
        std::size_t groups;
    };

    [[nodiscard]] const device_profile& profile() const { return profile_of(starts.owner()); }

    /// See flag_runs in kernels/trsv/order.cl.
    static buffer runs_of(const ordered_nodes& order, std::size_t count, const buffer& outer,
                          const buffer& inner, std::size_t divisor, cl_uint most) {
        const buffer& keys = order.keys;
        const buffer flags = buffer::scratch(keys.owner(), keys.type(), count + 2);
        map(keys.owner(), analysis_kernels(keys.type()), "flag_runs", count + 1, outer, inner, keys,
            divisor, most, flags);
        return compact(flags);
    }

    /// 0 for the profile's.
    [[nodiscard]] std::size_t group_size() const {
        if (!waits_) return 0;
        if (profile().method != lane_method::ptx) return profile().lanes;
        // More teams load further ahead, but many blocks do better with more groups at once.
        return in_one_group_ && blocks_.size() <= profile().max_groups ? 512 : 128;
    }

    void plan_blocks(const ordered_nodes& order) {
        in_one_group_ = waits_;
        blocks_ = runs_of(order, waits_ ? tasks() : phases_.size() - 1, phases_, starts,
                          order.keys_per_block(), UINT32_MAX);
        launches_.push_back({{}, blocks_.size() - 1});
    }

    /// Teams that wait slow the others down, so only a few levels' worth are in flight.
    void plan_waiting(std::size_t depth, std::size_t task_nodes) {
        const std::size_t lanes = profile().lanes;
        const std::size_t usual = divide_up(tasks(), depth);
        in_one_group_ = task_nodes == 0 && usual <= 6;
        const std::size_t all = profile().resident_items() / lanes;
        // A team with one row has much to do before it waits, and then few values to look for.
        const std::size_t wanted = task_nodes == 0   ? 8 * usual
                                   : task_nodes == 1 ? all / 2
                                                     : 4 * usual;
        const std::size_t teams = std::min({std::max(wanted, all / 64), all, tasks()});
        launches_.push_back(
            {{0, tasks()}, in_one_group_ ? 1 : divide_up(teams * lanes, group_size())});
    }

    /// Phases that are quicker in one group than a launch would be share theirs.
    void plan_phases() {
        // A driver may end a launch that takes seconds.
        constexpr std::size_t most_phases = 65'536;
        const std::size_t teams = profile().group_size / profile().lanes;
        const std::size_t group_tasks = profile().has_gpu_shapes() ? teams : 2048;
        const std::vector<std::size_t> firsts = indices_on_host(phases_);
        for (std::size_t phase = 0; phase + 1 < firsts.size(); ++phase) {
            const std::size_t wanted = divide_up(firsts[phase + 1] - firsts[phase], group_tasks);
            const std::size_t groups = wanted <= 3 ? 1 : wanted;
            if (groups == 1 && phase != 0 && launches_.back().groups == 1 &&
                phase - launches_.back().span[0] < most_phases)
                ++launches_.back().span[1];
            else
                launches_.push_back({{phase, phase + 1}, groups});
        }
    }

    bool waits_;
    bool in_one_group_ = false;
    buffer phases_;
    buffer blocks_;
    std::vector<one_launch> launches_;
};

} // namespace sparsecl::detail::trsv
