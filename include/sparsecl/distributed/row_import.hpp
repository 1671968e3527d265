// Brings a rank rows of a matrix. Their entries take a route of their own, as a vector's would.
#pragma once

#include "../formats/pattern_steps.hpp"
#include "../operations/index_space.hpp"
#include "../operations/result.hpp"
#include "numbering.hpp"

namespace sparsecl::detail::mpi {

/// The patterns of the rows that a route brings from other ranks.
struct ghost_rows {
    /// `columns` are A's. Collective.
    ghost_rows(const csr_pattern& a, const numbering& columns, const halo& of_rows)
        : own_lengths(
              column_of(row_lengths(a)).part(row_space(a).below(), 0, row_space(a).own(), 1)),
          offsets(starts_of(of_rows.fetch(own_lengths).storage)) {
        const buffer sent_lengths = buffer::scratch(a.owner(), local_index, of_rows.sent().size());
        pack_rows(own_lengths, of_rows.sent(), sent_lengths);
        const buffer sent_starts = starts_of(sent_lengths);
        messages targets = of_entries(of_rows.targets(), sent_starts);
        const buffer sent = buffer::recycled(a.owner(), local_index, targets.items());
        map(a.owner(), numbering_program, "list_entries", sent_lengths.size(), of_rows.sent(),
            a.row_offsets, row_space(a).below(), sent_starts, sent);
        entries = new_shared<halo>(of_rows.via(), std::move(targets), sent,
                                   of_entries(of_rows.sources(), offsets));
        globals = entries->trade(column_of(columns.to_global(picked(sent, a.columns), sent.size())))
                      .storage;
    }

    dense_block own_lengths;
    buffer offsets;
    /// For a value of each of A's entries.
    std::shared_ptr<const halo> entries;
    /// Their columns.
    buffer globals;

private:
    /// Waits.
    static buffer starts_of(const buffer& lengths) {
        buffer starts = buffer::scratch(lengths.owner(), local_index, lengths.size() + 1);
        lengths.copy_to(starts);
        require_local_indices(scan_to_total(starts));
        return starts;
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
};

class row_import final : public row_transfer {
public:
    /// Joins the ghost rows and those of A that the route keeps. Their columns go from one
    /// numbering to another, which has all of the kept rows'. A ghost row drops those that it
    /// lacks. Waits.
    row_import(const csr_pattern& a, const route& rows, const ghost_rows& ghosts,
               const numbering& from, const numbering& to) {
        const context& ctx = a.owner();
        csr_pattern arrived{ghosts.offsets.size() - 1, to.size(), ghosts.offsets,
                            to.to_local(ghosts.globals)};
        const buffer places =
            indices_by(ctx, "flag_known", local_index, arrived.nnz(), 1, arrived.columns);
        if (const buffer known = compact(places); known.size() != arrived.nnz()) {
            known_ = known.recycled_clone();
            arrived = {arrived.rows, arrived.cols, picked(arrived.row_offsets, places),
                       picked(known, arrived.columns)};
        }

        const buffer offsets = buffer::recycled(ctx, local_index, rows.size() + 1);
        pack_rows(ghosts.own_lengths.part(rows.first_kept, 0, rows.kept, 1), {}, offsets,
                  rows.below);
        rows.place(column_of(row_lengths(arrived)).part(0, 0, arrived.rows, 1), offsets);
        const std::size_t count = scan_to_total(offsets);
        require_local_indices(count);
        pattern = {rows.size(), to.size(), offsets, buffer::recycled(ctx, local_index, count)};

        const std::size_t kept_row = row_space(a).below() + rows.first_kept;
        const std::vector<std::size_t> kept =
            elements_at(a.row_offsets, {kept_row, kept_row + rows.kept});
        entries_ = {ghosts.entries, elements_at(offsets, {rows.below})[0], kept[0],
                    kept[1] - kept[0]};
        map(ctx, numbering_program, "renumber_run", entries_.kept, a.columns, entries_.first_kept,
            to.to_local(from.all_globals()), entries_.below, pattern.columns);
        entries_.place(column_of(arrived.columns), pattern.columns);
    }

    [[nodiscard]] buffer values_for(const buffer& given, std::size_t width) const override {
        const auto all = dense_block::whole(given, given.size() / width, width, layout::row_major);
        buffer values = buffer::recycled(given.owner(), given.type(), pattern.nnz() * width);
        const dense_block arrived =
            entries_.exchange->fetch(all, [&] { entries_.keep(all, values); });
        entries_.place(known_ ? column_of(picked(*known_, arrived.storage)) : arrived, values);
        return values;
    }

private:
    route entries_;
    /// The ghost rows' entries that stay, unless all do. Each then has one value.
    std::optional<buffer> known_;
};

} // namespace sparsecl::detail::mpi
