// Brings a rank rows of a matrix. Their entries take a route of their own, as a vector's would.
#pragma once

#include "../formats/pattern_steps.hpp"
#include "../operations/index_space.hpp"
#include "../operations/result.hpp"
#include "numbering.hpp"

namespace sparsecl::detail::mpi {

class row_import final : public row_transfer {
public:
    /// The rows of A that the route brings. The columns are still to be given. Collective.
    row_import(const csr_pattern& a, const route& rows) {
        const context& ctx = a.owner();
        const index_space from = row_space(a);
        const halo& of_rows = *rows.exchange;
        const dense_block lengths = column_of(row_lengths(a)).part(from.below(), 0, from.own(), 1);
        const dense_block ghost_lengths = of_rows.fetch(lengths);

        const buffer offsets = buffer::recycled(ctx, local_index, rows.size() + 1);
        pack_rows(lengths.part(rows.first_kept, 0, rows.kept, 1), {}, offsets, rows.below);
        rows.place(ghost_lengths, offsets);
        require_room_for(scan_to_total(offsets), "entries on one rank", ctx, local_index,
                         global_index);
        pattern = {rows.size(), 0, offsets, {}};

        const buffer sent_starts = starts_of(lengths, of_rows.sent(), of_rows.sent().size());
        const buffer ghost_starts = starts_of(ghost_lengths, {}, ghost_lengths.rows);
        messages targets = of_entries(of_rows.targets(), sent_starts);
        const buffer sent = buffer::recycled(ctx, local_index, targets.items());
        map(ctx, {{kernels::numbering}, local_index, local_index}, "list_entries",
            of_rows.sent().size(), of_rows.sent(), a.row_offsets, from.below(), sent_starts, sent);

        const std::size_t kept_row = from.below() + rows.first_kept;
        const std::vector<std::size_t> at =
            elements_at(a.row_offsets,
                        {from.below(), from.below() + from.own(), kept_row, kept_row + rows.kept});
        first_own_ = at[0];
        own_ = at[1] - at[0];
        entries_ = {new_shared<halo>(of_rows.via(), std::move(targets), sent,
                                     of_entries(of_rows.sources(), ghost_starts)),
                    elements_at(offsets, {rows.below})[0], at[2] - at[0], at[3] - at[2]};
    }

    /// Takes the global columns that values_for() has brought. Without `drops`, the map has all.
    void number_columns(const buffer& globals, const numbering& columns, bool drops) {
        pattern.cols = columns.size();
        pattern.columns = columns.to_local(globals);
        if (!drops) return;
        const buffer places = indices_by(pattern.owner(), "flag_known", local_index, pattern.nnz(),
                                         1, pattern.columns);
        const buffer known = compact(places);
        if (known.size() == pattern.nnz()) return;
        pattern.row_offsets = picked(pattern.row_offsets, places);
        pattern.columns = picked(known, pattern.columns);
        kept_ = known;
    }

    [[nodiscard]] buffer values_for(const buffer& given, std::size_t width) const override {
        const dense_block all =
            entries_(dense_block::whole(given, given.size() / width, width, layout::row_major)
                         .part(first_own_, 0, own_, width));
        return kept_ ? picked(*kept_, all.storage) : all.storage;
    }

private:
    /// A scan of so many of the lengths.
    static buffer starts_of(const dense_block& lengths, const buffer& list, std::size_t count) {
        buffer starts = buffer::scratch(lengths.owner(), local_index, count + 1);
        if (count != 0) pack_rows(lengths, list, starts);
        require_index_holds<std::int32_t>(scan_to_total(starts), "entries that one rank exchanges");
        return starts;
    }

    /// Waits.
    static std::vector<std::size_t> elements_at(const buffer& list,
                                                const std::vector<std::size_t>& places) {
        const std::vector<std::uint32_t> narrow(places.begin(), places.end());
        const buffer on_device = buffer::scratch(list.owner(), local_index, narrow.size());
        on_device.write(0, on_device.bytes(), narrow.data());
        return indices_on_host(picked(on_device, list));
    }

    /// The messages that carry the entries of those of some rows. Waits.
    static messages of_entries(const messages& of_rows, const buffer& starts) {
        std::vector<std::size_t> last_rows;
        for (const message& each : of_rows) last_rows.push_back(each.start + each.count);
        const std::vector<std::size_t> ends = elements_at(starts, last_rows);
        messages all;
        for (std::size_t k = 0; k < ends.size(); ++k)
            all.add(of_rows[k].rank, ends[k] - all.items());
        return all;
    }

    /// The entries of the own rows among those of A.
    std::size_t first_own_ = 0;
    std::size_t own_ = 0;
    route entries_;
    /// Those that stay, if columns were dropped. Each then has one value.
    std::optional<buffer> kept_;
};

} // namespace sparsecl::detail::mpi
