// Divides a triangle's nodes into tasks, and launches a kernel on them in an order that is safe.
#pragma once

#include "../../opencl/launch.hpp"
#include "levels.hpp"

namespace sparsecl::detail::trsv {

/// The defaults are those of a solve.
struct task_kind {
    /// The most nodes of a task, or 0 for slices.
    cl_uint nodes = 0;
    /// A task's time over that of a slice.
    std::size_t cost = 1;
    /// Whether the kernel awaits what it needs from other tasks.
    bool can_wait = true;
    /// Whether it has a variant that keeps thin levels in one group.
    bool has_one_group = true;
};

/// See kernels/operations/triangular/schedule.cl.
class schedule {
public:
    /// Elements after the results, which hold the counters for each sub-group of a group.
    static constexpr std::size_t counter_elements = 256;

    /// The elements that one right side's results and counters take.
    static std::size_t room_for_results(std::size_t nodes) {
        return round_up(nodes, 32) + counter_elements;
    }

    /// The first node of each of some tasks, and the end of the last. Waits.
    static buffer starts_of(const ordered_nodes& order, const task_kind& kind);

    /// Waits.
    schedule(const ordered_nodes& order, const task_kind& kind);

    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
    /// If so, what sub-groups wait for and their counters must start as all ones.
    [[nodiscard]] bool is_sync_free() const;
    /// If so, a task must be able to start afresh.
    [[nodiscard]] bool may_give_up() const { return patience_ != 0; }
    /// If so, the kernel must be that of kernels/operations/triangular/batches.cl.
    [[nodiscard]] bool is_in_batches() const { return way_ == way::batches; }
    [[nodiscard]] std::size_t launches() const { return launches_.size(); }

    /// The kernel starts with SCHEDULE.
    template <class... Arguments>
    void run(const program_key& start, const char* name, std::size_t right_sides,
             const Arguments&... arguments) const {
        const program_key program = completed(start);
        cl_ulong turn = 0;
        for (const auto& [begin, end, groups] : launches_) {
            launch(starts.owner(), program, name, groups * right_sides,
                   std::array<cl_ulong, 4>{begin, end, groups, turn}, phases_, blocks_,
                   arguments...);
            turn = 1 - turn;
        }
    }

    /// Each task's first node, and the end of the last.
    buffer starts;

private:
    enum class way { levels, sync_free, batches };

    struct one_launch {
        std::size_t begin;
        std::size_t end;
        std::size_t groups;
    };

    [[nodiscard]] const device_tuning& tuning() const { return tuning_of(starts.owner()); }

    /// See flag_segments in kernels/operations/triangular/order.cl.
    static buffer segment_starts(const ordered_nodes& order, std::size_t count, const buffer& outer,
                                 const buffer& inner, std::size_t divisor, cl_uint most);

    [[nodiscard]] way way_for(const ordered_nodes& order, const task_kind& kind) const;

    /// With the schedule's constants and groups.
    [[nodiscard]] program_key completed(program_key program) const;

    /// Covers `count` tasks or phases in even spans, each short enough for one launch.
    void plan_spans(std::size_t count, std::size_t groups);

    void plan_blocks(const ordered_nodes& order);

    /// Sub-groups that poll slow those that work: with all in flight, a solve takes up to six times
    /// as long on the H100, and ILU far more. So it launches only enough for the tasks of a few
    /// levels. The other cure, to first wait for a value some levels back, costs 15 to 25% more
    /// than this.
    void plan_sync_free(std::size_t depth, std::size_t task_nodes);

    /// Level scheduling. Consecutive phases that are quicker in one group than a launch would be
    /// share their launch.
    void plan_phases();

    way way_;
    std::size_t patience_;
    std::size_t longest_span_;
    buffer phases_;
    buffer blocks_;
    std::vector<one_launch> launches_;
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "schedule.ipp"
#endif
