// Gives the fronts their places in the factors' buffers and in the workspace, and so decides which
// of them are factorised together.
#pragma once

#include "assembly_tree.hpp"

namespace sparsecl::detail {

/// Fronts of one level whose panels share a buffer.
struct front_range {
    vertex begin = 0;
    vertex end = 0;
    std::size_t buffer = 0;
};

/// Sizes are in values.
class memory_plan {
public:
    /// Fills in where the panels are. A buffer exceeds `largest_buffer` only if one front does.
    memory_plan(assembly_tree& tree, std::size_t sides, std::size_t largest_buffer)
        : tree_(&tree), contributions_before_(tree.fronts.size()) {
        for (vertex f = 0; f < tree.size(); ++f) {
            front& own = tree.fronts[f];
            const std::size_t size = sides * own.rows() * own.pivots;
            if (f == 0 || buffer_sizes.back() + size > largest_buffer) {
                buffers.push_back({f, f, buffers.size()});
                buffer_sizes.push_back(0);
            }
            ++buffers.back().end;
            own.panels = std::exchange(buffer_sizes.back(), buffer_sizes.back() + size);
            factors += size;
            contributions_before_[f + 1] =
                contributions_before_[f] + sides * triangle_entries(own.boundary);
        }
        for (std::size_t l = 0; l + 1 < tree.level_starts.size(); ++l)
            append_by_buffer(tree.level_starts[l], tree.level_starts[l + 1], levels);
    }

    std::vector<front_range> buffers;
    std::vector<std::size_t> buffer_sizes;
    std::size_t factors = 0;
    /// For solves, from the deepest.
    std::vector<front_range> levels;
    /// For the factorisation, children before their parents.
    std::vector<front_range> batches;
    std::size_t workspace = 0;

    /// Fills in where the contribution blocks are. Odd and even levels stack theirs from opposite
    /// ends of the workspace. Whole levels are quickest; where two do not fit `budget`, the halves
    /// of a level go one after the other, each with all that is below it.
    void stack_contributions(std::size_t budget) {
        struct job {
            vertex begin;
            vertex end;
            std::size_t stack;
            bool has_children_done;
        };
        std::vector<front>& fronts = tree_->fronts;
        std::array<std::size_t, 2> height{};
        std::vector<job> jobs{{*(tree_->level_starts.end() - 2), tree_->size(), 0, false}};
        std::vector<job> on_second_stack;
        while (!jobs.empty()) {
            const job now = jobs.back();
            jobs.pop_back();
            const job children{fronts[now.begin].first_child, fronts[now.end].first_child,
                               1 - now.stack, false};
            const std::size_t theirs = contributions(children.begin, children.end);
            const std::size_t needed = contributions(now.begin, now.end) + theirs;
            if (now.has_children_done) {
                for (vertex f = now.begin; f < now.end; ++f)
                    fronts[f].contribution = height[now.stack] + contributions(now.begin, f);
                height[now.stack] += needed - theirs;
                workspace = std::max(workspace, height[0] + height[1]);
                height[children.stack] -= theirs;
                if (now.stack == 1) on_second_stack.push_back(now);
                append_by_buffer(now.begin, now.end, batches);
            } else if (now.end - now.begin > 1 && height[0] + height[1] + needed > budget &&
                       needed > budget / 8) {
                const vertex middle = now.begin + (now.end - now.begin) / 2;
                jobs.push_back({middle, now.end, now.stack, false});
                jobs.push_back({now.begin, middle, now.stack, false});
            } else {
                jobs.push_back({now.begin, now.end, now.stack, true});
                if (children.begin != children.end) jobs.push_back(children);
            }
        }
        for (const job& done : on_second_stack)
            for (vertex f = done.begin; f < done.end; ++f)
                fronts[f].contribution =
                    workspace - fronts[f].contribution - contributions(f, f + 1);
    }

private:
    [[nodiscard]] std::size_t contributions(vertex begin, vertex end) const {
        return contributions_before_[end] - contributions_before_[begin];
    }

    void append_by_buffer(vertex begin, vertex end, std::vector<front_range>& list) const {
        for (const front_range& whole : buffers)
            if (whole.begin < end && begin < whole.end)
                list.push_back(
                    {std::max(begin, whole.begin), std::min(end, whole.end), whole.buffer});
    }

    assembly_tree* tree_;
    std::vector<std::size_t> contributions_before_;
};

} // namespace sparsecl::detail
