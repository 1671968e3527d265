// Finds the entries of a rank's own rows that lie in other ranks' columns.
#pragma once

#include "../operations/index_space.hpp"
#include "numbering.hpp"

namespace sparsecl::detail::mpi {

struct border {
    /// Waits.
    static border of(const csr_pattern& a, const numbering& all_columns) {
        const context& ctx = a.owner();
        const auto own_range = [](const index_space& all) {
            return size_pair{all.below(), all.below() + all.own()};
        };
        const index_space rows = row_space(a);
        const buffer places =
            indices_by(ctx, "flag_outer_entries", local_index, a.nnz(), 1, a.row_offsets, a.columns,
                       own_range(rows), own_range(column_space(a)));
        const buffer entries = compact(places).recycled_clone();
        const buffer globals = all_columns.to_global(picked(entries, a.columns), entries.size());
        numbering used = numbering::holding(all_columns.parts, globals);

        const buffer own_offsets = buffer::scratch(ctx, local_index, rows.own() + 1);
        pack_rows(column_of(picked(a.row_offsets, places)).part(rows.below(), 0, rows.own() + 1, 1),
                  {}, own_offsets);
        buffer filled = compact(
            indices_by(ctx, "flag_filled_rows", local_index, own_offsets.size(), 1, own_offsets));
        const csr_pattern block{filled.size() - 1, used.ghosts.size(), picked(filled, own_offsets),
                                used.to_ghosts(globals)};
        filled.shorten(block.rows);
        return {std::move(used), block, filled.recycled_clone(), entries};
    }

    /// The rows of other ranks that have entries in this one's columns. Collective.
    [[nodiscard]] std::vector<std::int64_t> rows_reaching_in(const partition& all_rows) const {
        const context& ctx = columns.owner();
        const std::vector<std::int64_t>& firsts = firsts_of(columns.parts);
        const buffer on_device = buffer::scratch(ctx, global_index, firsts.size());
        on_device.write(0, on_device.bytes(), firsts.data());
        const buffer pairs = buffer::scratch(ctx, global_index, pattern.nnz());
        map(ctx, {{kernels::numbering}, local_index, local_index}, "pair_rows_with_owners",
            rows.size(), rows, pattern.row_offsets, pattern.columns, columns.ghosts_on_device(),
            firsts.size(), on_device, all_rows.count(), pairs);

        std::vector<std::int64_t> told = distinct(pairs, firsts.size() * all_rows.count());
        const auto count = static_cast<std::int64_t>(all_rows.count());
        messages targets;
        for (std::int64_t& pair : told) {
            targets.add(static_cast<int>(pair / count), 1);
            pair = all_rows.first() + pair % count;
        }
        return group_of(all_rows).exchange<std::int64_t>(told, targets).items;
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
