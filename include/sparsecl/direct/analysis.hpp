// All that a factorisation knows before it has values, ready on the device.
#pragma once

#include "../primitives/sort.hpp"
#include "launch_plan.hpp"
#include "scaling.hpp"
#include "symbolic.hpp"

namespace sparsecl::detail {

/// Is shared by the factorisations of one pattern.
class direct_analysis {
public:
    /// For a pattern with rows and 32-bit indices. Throws out_of_memory before it takes any memory
    /// for the fronts. Waits.
    direct_analysis(const csr_pattern& a, const factor_kind& kind, pivot_choice chosen,
                    const direct_options& options)
        : shapes(a.owner(), kind), pivots(std::move(chosen)), rows(static_cast<cl_uint>(a.rows)) {
        const context& ctx = a.owner();
        const profile_scope scope(ctx, "direct analysis");
        thread_pool threads(threads_for(a.nnz(), options.threads));
        symbolic_factors symbolic(a, kind, pivots, options.ordering, threads);
        assembly_tree& tree = symbolic.tree;
        const profile_scope planning(ctx, "plans");
        const memory_plan memory = plan_memory(a, tree, options);
        buffers = memory.buffers;
        buffer_sizes = memory.buffer_sizes;
        workspace = memory.workspace;

        fronts = words_on_device(ctx, tree.fronts);
        boundaries = words_on_device(ctx, symbolic.boundaries(threads));
        link_slots(tree.size());
        number_pivots(symbolic.unknowns());
        launches.emplace(ctx, shapes, tree.fronts, memory, threads);
    }

    direct_shapes shapes;
    pivot_choice pivots;
    factor_summary summary;
    cl_uint rows;

    std::vector<front_range> buffers;
    /// In values.
    std::vector<std::size_t> buffer_sizes;
    std::size_t workspace;
    std::optional<launch_plan> launches;

    /// As kernels/direct/assemble.cl describes them.
    buffer fronts;
    buffer boundaries;
    buffer front_of;
    buffer places;
    buffer source_offsets;
    buffer sources;
    buffer pivot_of_row;
    buffer pivot_of_column;

    [[nodiscard]] const context& owner() const { return fronts.owner(); }
    [[nodiscard]] const factor_kind& kind() const { return shapes.kind; }

private:
    memory_plan plan_memory(const csr_pattern& a, assembly_tree& tree,
                            const direct_options& options) {
        const device_info& device = a.owner().device();
        const std::size_t bytes = kind().stored.bytes;
        const std::size_t sides = kind().sides();
        memory_plan memory(tree, sides, device.max_buffer_bytes / bytes);
        const std::size_t factor_bytes = saturating_product(memory.factors, bytes);
        // A's values; for each slot its links and its part of a solve's vectors; and about as much
        // as the tasks take.
        const std::size_t slots = a.rows + tree.boundary_rows;
        const std::size_t value_bytes = kind().value.bytes;
        const std::size_t others = a.nnz() * value_bytes +
                                   slots * (5 * sizeof(vertex) + 2 * value_bytes) +
                                   tree.fronts.size() * 3 * sizeof(front) + factor_bytes / 256;
        const std::size_t limit = options.max_bytes != 0 ? options.max_bytes : device.memory_bytes;

        // The peak is to stay under one and a half times the factors, unless all is small anyway.
        constexpr std::size_t little = std::size_t{1} << 24U;
        const auto room_within = [&](std::size_t total) {
            return total - std::min(total, factor_bytes + others);
        };
        const std::size_t wanted =
            std::max({room_within(factor_bytes / 100 * 142), factor_bytes / 8, little});
        memory.stack_contributions(std::min({wanted, room_within(limit), device.max_buffer_bytes}) /
                                   bytes);

        summary = {.entries = sides * tree.entries - (sides - 1) * a.rows,
                   .operations = 2 * static_cast<double>(sides) * tree.multiplications,
                   .fronts = tree.size(),
                   .levels = tree.level_starts.size() - 1,
                   .factor_bytes = factor_bytes,
                   .peak_bytes = factor_bytes + memory.workspace * bytes + others,
                   .is_single_precision = !kind().stored.needs_fp64()};
        if (std::max(summary.peak_bytes, factor_bytes) > limit)
            fail<out_of_memory>(
                {kind().name(), " needs ", summary.peak_bytes, " bytes, of which ", factor_bytes,
                 " hold the factors, but ",
                 options.max_bytes != 0 ? "it may take only " : "the device has only ", limit});
        const std::size_t largest =
            bytes * std::max(memory.workspace, *std::max_element(memory.buffer_sizes.begin(),
                                                                 memory.buffer_sizes.end()));
        if (largest > device.max_buffer_bytes)
            fail<out_of_memory>({kind().name(), " needs ", largest, " of its ", summary.peak_bytes,
                                 " bytes in one buffer, but ", device.name, " allows only ",
                                 device.max_buffer_bytes});
        require_index_holds<std::int32_t>(slots, "rows of all fronts");
        return memory;
    }

    void link_slots(cl_uint count) {
        const context& ctx = owner();
        const program_key program = shapes.assembly();
        const std::size_t slots = rows + boundaries.size();
        front_of = buffer::recycled(ctx, vertex_tag, slots);
        launch(ctx, program, "own_slots",
               divide_up(count * shapes.tuning.lanes, shapes.tuning.group_size), count, rows,
               fronts, front_of);
        places = buffer::recycled(ctx, vertex_tag, boundaries.size());
        const buffer targets = buffer::scratch(ctx, vertex_tag, boundaries.size());
        map(ctx, program, "find_in_parents", targets.size(), rows, fronts, front_of, boundaries,
            places, targets);
        const sorted_keys sorted = sort(targets, slots);
        sources = sorted.order;
        source_offsets = offsets_of_rows(sorted.keys, slots);
    }

    void number_pivots(const vertex_list& unknowns) {
        const vertex_list of_column = inverse_of(unknowns);
        pivot_of_row = pivot_of_column = words_on_device(owner(), of_column);
        if (kind().sides() == 1 || pivots.partners.empty()) return;
        vertex_list of_row = pivots.partners;
        for (vertex& pivot : of_row) pivot = of_column[pivot];
        pivot_of_row = words_on_device(owner(), of_row);
    }
};

} // namespace sparsecl::detail
