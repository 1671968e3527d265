// Finds the entries of a rank's own rows that lie in other ranks' columns.
#pragma once

#include "../operations/index_space.hpp"
#include "numbering.hpp"

namespace sparsecl::detail::mpi {

struct border {
    /// Waits.
    static border of(const csr_pattern& a, const numbering& all_columns) {
        const context& ctx = a.owner();
        const index_space rows = row_space(a);
        const index_space all = column_space(a);
        const size_pair own_columns{all.below(), all.below() + all.own()};
        const buffer offsets = indices_by(ctx, "count_outer_entries", local_index, rows.own(), 1,
                                          a.row_offsets, a.columns, rows.below(), own_columns);
        const buffer entries = buffer::recycled(ctx, local_index, scan_to_total(offsets));
        buffer filled =
            compact(indices_by(ctx, "flag_filled_rows", local_index, offsets.size(), 1, offsets));
        const buffer starts = picked(filled, offsets);
        filled.shorten(filled.size() - 1);
        map(ctx, numbering_program, "list_outer_entries", filled.size(), a.row_offsets, a.columns,
            rows.below(), own_columns, filled, starts, entries);

        const buffer globals = all_columns.to_global(picked(entries, a.columns), entries.size());
        const numbering used = numbering::holding(all_columns.parts, globals);
        return {used,
                {filled.size(), used.ghosts.size(), starts, used.to_ghosts(globals)},
                filled.recycled_clone(),
                entries};
    }

    /// The rows of other ranks that have entries in this one's columns. Collective.
    [[nodiscard]] std::vector<std::int64_t> rows_reaching_in(const partition& all_rows) const {
        const context& ctx = columns.owner();
        const std::vector<std::int64_t>& firsts = firsts_of(columns.parts);
        const buffer pairs = buffer::scratch(ctx, global_index, pattern.nnz());
        map(ctx, numbering_program, "pair_rows_with_owners", rows.size(), rows, pattern.row_offsets,
            pattern.columns, columns.ghosts_on_device(), firsts.size(),
            narrowed(ctx, global_index, firsts), all_rows.count(), pairs);

        std::vector<std::int64_t> told = distinct(pairs, firsts.size() * all_rows.count());
        const auto count = static_cast<std::int64_t>(all_rows.count());
        messages targets;
        for (std::int64_t& pair : told) {
            targets.add(static_cast<int>(pair / count), 1);
            pair = all_rows.first() + pair % count;
        }
        return group_of(all_rows).exchange(std::move(told), targets).items;
    }

    /// With just the ghosts that those entries need.
    numbering columns;
    /// The halo block: it has only the rows with such entries, and a column for each ghost.
    csr_pattern pattern;
    /// Which own row each of its rows is, and which entry of A each of its entries.
    buffer rows;
    buffer entries;
};

} // namespace sparsecl::detail::mpi
