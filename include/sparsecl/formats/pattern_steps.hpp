// Steps on a CSR pattern that several formats are built from.
#pragma once

#include "../primitives/lists.hpp"
#include "row_reader.hpp"

namespace sparsecl::detail {

/// Each row's number of entries beyond its first `skipped`, and one spare element for a scan.
inline buffer row_lengths(const csr_pattern& pattern, std::size_t skipped = 0) {
    buffer lengths = buffer::scratch(pattern.owner(), pattern.index(), pattern.rows + 1);
    map(pattern.owner(), list_program(pattern.index()), "lengths_of_rows", pattern.rows,
        pattern.row_offsets, skipped, lengths);
    return lengths;
}

/// A user's row or column indices without gaps, in scratch memory. Throws unless all are below
/// `bound`. Waits.
inline buffer checked_copy(const strided& indices, std::size_t bound, std::string_view what) {
    buffer copied = scratch_copy(indices).storage;
    require_inside(copied, bound, what);
    return copied;
}

/// Fills `rows` with the row of each of its entries.
inline void list_rows(const buffer& row_offsets, const buffer& rows) {
    launch(rows.owner(), list_program(rows.type()), "rows_of_entries",
           groups_for_entries(rows.owner(), rows.size()),
           size_pair{row_offsets.size() - 1, rows.size()}, row_offsets, rows);
}

/// The pattern that a reader shows, for a format that may have added entries to `rows.pattern`.
/// Waits.
inline csr_pattern stored_pattern(row_reader rows) {
    const context& ctx = rows.owner();
    csr_pattern origin = rows.pattern;
    const recipe program = rows.program(kernels::stored_pattern);
    const buffer offsets = buffer::scratch(ctx, origin.index(), origin.rows + 1);
    map(ctx, program, "read_lengths", origin.rows, rows, offsets);
    const std::size_t entries = scan_to_total(offsets);
    if (entries == origin.nnz()) return origin;
    require_index_holds(origin.index(), entries, "entries, with the zeros that the format adds,");
    rows.pattern = {origin.rows, origin.cols, offsets.clone(),
                    buffer::allocate(ctx, origin.index(), entries)};
    rows.pattern.cache->origin = std::make_shared<csr_pattern>(origin);
    rows.for_each_entry(program, "read_columns", rows.pattern.columns);
    return rows.pattern;
}

/// Refuses a layout that is nearly all padding, unless it is small anyway. `slots` and `used` count
/// cells of `cell_size` values.
inline void require_little_padding(std::string_view format, std::size_t slots, std::size_t used,
                                   std::size_t cell_size = 1) {
    constexpr std::size_t most_slots_per_entry = 8;
    constexpr std::size_t harmless_values = std::size_t{1} << 20U;
    if (slots / most_slots_per_entry > used && slots > harmless_values / cell_size)
        fail<invalid_argument>({"the rows are too uneven for ", format, ": ", used,
                                cell_size == 1 ? " entries" : " cells", " would be padded to ",
                                slots, ", more than ", most_slots_per_entry, " times as many. Use ",
                                cell_size == 1 ? "" : "bsr_matrix or ", "HYB (hyb_matrix)"});
}

} // namespace sparsecl::detail
