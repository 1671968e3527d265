// Cuts the work on the fronts into the tasks of each launch, so that one launch serves thousands of
// small fronts, or thousands of tiles of a large one.
#pragma once

#include "../orderings/device_graph.hpp"
#include "memory_plan.hpp"
#include "shapes.hpp"

namespace sparsecl::detail {

/// The tasks of one launch.
struct task_range {
    vertex first = 0;
    vertex count = 0;
    /// In a solve, the length of its longest task.
    std::size_t longest = 0;
};

/// A range of the slots of kernels/direct/assemble.cl.
struct slot_range {
    vertex first = 0;
    vertex count = 0;
};

/// Eliminates a block of pivots in each front that still has some, and then updates the next
/// `width` columns with the last `width`. That is the largest power of two that fits the order of
/// the recursive algorithm (Gustavson, "Recursion leads to automatic variable blocking for dense
/// linear-algebra algorithms", 1997), so most of the work is in a few deep products.
struct block_step {
    vertex done;
    vertex width;
    task_range eliminate;
    task_range transform;
    task_range update;
};

/// What a range of fronts has in common, in a factorisation or a solve.
struct range_plan {
    std::size_t buffer = 0;
    bool has_children = false;
    slot_range pivots;
    slot_range boundaries;
    /// Where its tasks start among all.
    vertex first_task = 0;
};

struct batch_plan : range_plan {
    std::vector<block_step> steps;
    task_range contributions;
};

struct level_plan : range_plan {
    task_range columns;
    std::size_t longest_boundary = 0;
    task_range pivot_rows;
    task_range boundary_rows;
};

class launch_plan {
public:
    launch_plan(const context& ctx, const direct_shapes& shapes, const std::vector<front>& fronts,
                const memory_plan& memory, thread_pool& threads)
        : batches(memory.batches.size()), levels(memory.levels.size()) {
        std::vector<std::vector<task>> lists(batches.size() + levels.size());
        threads.for_each(lists.size(), [&](std::size_t k) {
            planner own{&shapes, &fronts, &lists[k]};
            if (k < batches.size())
                batches[k] = own.batch(memory.batches[k]);
            else
                levels[k - batches.size()] = own.level(memory.levels[k - batches.size()]);
        });
        std::size_t count = 0;
        for (const std::vector<task>& list : lists) count += list.size();
        std::vector<task> all;
        all.reserve(count);
        for (std::size_t k = 0; k < lists.size(); ++k) {
            (k < batches.size() ? batches[k].first_task : levels[k - batches.size()].first_task) =
                static_cast<vertex>(all.size());
            all.insert(all.end(), lists[k].begin(), lists[k].end());
        }
        tasks = words_on_device(ctx, all);
    }

    std::vector<batch_plan> batches;
    std::vector<level_plan> levels;
    buffer tasks;

private:
    /// As in kernels/direct/front.cl.
    struct task {
        vertex front;
        vertex part;
    };

    /// A product's result in one front. Rows from `upper` on count only up to the diagonal.
    struct extent {
        std::size_t rows;
        std::size_t columns;
        std::size_t upper;
    };

    struct planner {
        const direct_shapes* shapes;
        const std::vector<front>* fronts;
        std::vector<task>* tasks;

        [[nodiscard]] range_plan common(front_range range) const {
            const front& first = (*fronts)[range.begin];
            const front& end = (*fronts)[range.end];
            return {range.buffer,
                    first.first_child != end.first_child,
                    {first.first_pivot, end.first_pivot - first.first_pivot},
                    {fronts->back().first_pivot + first.first_boundary,
                     end.first_boundary - first.first_boundary}};
        }

        /// The longest tasks are to start first.
        [[nodiscard]] vertex_list by_pivots(front_range range) const {
            vertex_list list(range.end - range.begin);
            std::iota(list.begin(), list.end(), range.begin);
            const auto blocks = [&](vertex f) {
                return divide_up((*fronts)[f].pivots, shapes->block);
            };
            const auto rest = std::stable_partition(list.begin(), list.end(),
                                                    [&](vertex f) { return blocks(f) > 1; });
            std::stable_sort(list.begin(), rest,
                             [&](vertex f, vertex g) { return blocks(f) > blocks(g); });
            return list;
        }

        template <class Add>
        task_range collect(std::span<const vertex> list, std::size_t longest, Add add) {
            const std::size_t first = tasks->size();
            for (const vertex f : list) add(f, (*fronts)[f]);
            return {static_cast<vertex>(first), static_cast<vertex>(tasks->size() - first),
                    longest};
        }

        batch_plan batch(front_range range) {
            batch_plan plan{common(range), {}, {}};
            vertex_list active = by_pivots(range);
            plan.contributions = tiles(active, [](const front& f) {
                return extent{f.boundary, f.boundary, 0};
            });
            const auto block = static_cast<vertex>(shapes->block);
            for (vertex done = 0; !active.empty(); done += block) {
                const vertex next = done + block;
                const vertex width = next & ~(next - 1);
                block_step step{done, width, {}, {}, {}};
                step.eliminate = collect(active, 0, [&](vertex f, const front&) {
                    tasks->push_back({f, 0});
                });
                step.transform = tiles(active, [&](const front& f) {
                    const bool is_one_block = f.boundary == 0 && f.pivots <= block;
                    return extent{f.rows(), is_one_block ? 0U : 1U, f.rows()};
                });
                while (!active.empty() && (*fronts)[active.back()].pivots <= next)
                    active.pop_back();
                step.update = tiles(active, [&](const front& f) {
                    return extent{f.rows(), std::min(width, f.pivots - next), next};
                });
                plan.steps.push_back(step);
            }
            return plan;
        }

        /// In strips, so that the tiles which run together read few rows of the panel.
        template <class Extent>
        task_range tiles(std::span<const vertex> list, Extent extent_of) {
            constexpr std::size_t strip = 16;
            const std::size_t height = shapes->tile_rows;
            const std::size_t width = shapes->tile_columns;
            return collect(list, 0, [&](vertex f, const front& whole) {
                const extent own = extent_of(whole);
                const std::size_t across = divide_up(own.columns, width);
                for (std::size_t left = 0; left < across; left += strip)
                    for (std::size_t i = divide_up(own.rows, height); i-- > 0;)
                        for (std::size_t j = left; j < std::min(left + strip, across); ++j)
                            if (i * height < own.upper || (i + 1) * height > own.upper + j * width)
                                tasks->push_back({f, static_cast<vertex>(i << 16U | j)});
            });
        }

        level_plan level(front_range range) {
            level_plan plan{common(range), {}, 0, {}, {}};
            const vertex_list list = by_pivots(range);
            std::size_t most_pivots = 0;
            for (const vertex f : list) {
                most_pivots = std::max<std::size_t>(most_pivots, (*fronts)[f].pivots);
                plan.longest_boundary =
                    std::max<std::size_t>(plan.longest_boundary, (*fronts)[f].boundary);
            }
            const auto cut = [&](vertex f, std::size_t begin, std::size_t end, std::size_t step) {
                for (; begin < end; begin += step)
                    tasks->push_back({f, static_cast<vertex>(begin)});
            };
            plan.columns = collect(list, most_pivots, [&](vertex f, const front& own) {
                cut(f, 0, own.pivots, direct_shapes::task_columns);
            });
            plan.pivot_rows = collect(list, most_pivots, [&](vertex f, const front& own) {
                cut(f, 0, own.pivots, shapes->task_rows);
            });
            plan.boundary_rows = collect(list, most_pivots, [&](vertex f, const front& own) {
                cut(f, own.pivots, own.rows(), shapes->task_rows);
            });
            return plan;
        }
    };
};

} // namespace sparsecl::detail
