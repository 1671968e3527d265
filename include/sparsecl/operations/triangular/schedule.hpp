// Divides a triangle's nodes into tasks, and launches a kernel on them in an order that is safe.
#pragma once

#include "../../opencl/launch.hpp"
#include "levels.hpp"

namespace sparsecl::detail::trsv {

/// See kernels/operations/triangular/schedule.cl.
class schedule {
public:
    /// Elements after the results, which hold a counter of tickets for each sub-group of a group.
    static constexpr std::size_t ticket_elements = 256;

    /// Tasks have up to `task_nodes` nodes, or for 0 are slices. Waits.
    schedule(const ordered_nodes& order, cl_uint task_nodes, bool may_wait = true);

    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
    /// If so, what sub-groups wait for and their counter of tickets must start as all ones.
    [[nodiscard]] bool is_sync_free() const { return is_sync_free_; }
    [[nodiscard]] std::size_t launches() const;

    /// The kernel starts with SCHEDULE.
    template <class... Arguments>
    void run(program_key program, const char* name, std::size_t right_sides,
             const Arguments&... arguments) const {

        program.define("SYNC_FREE", is_sync_free_ ? 1 : 0)
            .define("IN_ONE_GROUP", in_one_group_ ? 1 : 0);
        program.define("IN_BLOCKS", blocks_.size() != 0 ? 1 : 0).group_size = group_size();
        for (const auto& [span, groups] : launches_)
            launch(starts.owner(), program, name, groups * right_sides, span,
                   static_cast<cl_uint>(groups), phases_, blocks_, arguments...);
    }

    /// Each task's first node, and the end of the last.
    buffer starts;

private:
    struct one_launch {
        size_pair span;
        std::size_t groups;
    };

    [[nodiscard]] const device_tuning& tuning() const { return tuning_of(starts.owner()); }

    /// See flag_segments in kernels/operations/triangular/order.cl.
    static buffer segment_starts(const ordered_nodes& order, std::size_t count, const buffer& outer,
                                 const buffer& inner, std::size_t divisor, cl_uint most);

    /// 0 for the device's usual one.
    [[nodiscard]] std::size_t group_size() const;

    void plan_blocks(const ordered_nodes& order);

    /// Sub-groups that poll slow those that work: with all in flight, a solve takes up to six times
    /// as long on the H100, and ILU far more. So it launches only enough for the tasks of a few
    /// levels. The other cure, to first wait for a value some levels back, costs 15 to 25% more
    /// than this.
    void plan_sync_free(std::size_t depth, std::size_t task_nodes);

    /// Level scheduling. Consecutive phases that are quicker in one group than a launch would be
    /// share their launch.
    void plan_phases();

    bool is_sync_free_;
    bool in_one_group_ = false;
    buffer phases_;
    buffer blocks_;
    std::vector<one_launch> launches_;
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "schedule.ipp"
#endif
