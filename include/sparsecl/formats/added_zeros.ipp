// The bodies of added_zeros.hpp.
#pragma once

#include "added_zeros.hpp"

#include "../host/validation.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(formats/added_zeros.cl)

namespace sparsecl::detail {

inline program_key marks_program(const csr_pattern& pattern) {
    return row_reader::of_pattern(pattern).program(kernels::added_zeros);
}

inline buffer room_for_marks(const pattern_handle& pattern) {
    return buffer::allocate(pattern.owner(), tag_of<std::int32_t>, pattern.nnz() / 32 + 1);
}

inline buffer marks_of(const row_reader& rows, const csr_pattern& origin) {
    buffer marks = room_for_marks(rows.pattern);
    const row_reader indices = rows.without_values();
    map(rows.owner(), indices.program(kernels::added_zeros), "mark_origin", marks.size(), indices,
        origin.row_offsets, origin.columns, marks);
    return marks;
}

SPARSECL_BODY pattern_handle stored_pattern(row_reader rows, const csr_pattern& origin) {
    const buffer offsets = rows.lengths();
    const std::size_t entries = scan_to_total(offsets);
    if (entries == origin.nnz()) return pattern_handle(origin);
    require_index_holds(origin.index(), entries, "entries, with the zeros that the format adds,");
    pattern_handle filled(origin.owner(), origin.index(), origin.rows, origin.cols, entries);
    rows.pattern = {filled, offsets};
    pattern_record& record = filled.record();
    record.origin = origin.cache->record;
    record.origin_entries = origin.nnz();
    record.origin_marks = marks_of(rows, origin);
    return filled;
}

SPARSECL_BODY void turn_origin(const csr_pattern& from, const transposed_pattern& turned) {
    if (!from.record().origin) return;
    const csr_pattern given = first_origin(from);
    pattern_record& record = turned.pattern.record();
    record.origin = new_shared<pattern_record>();
    record.origin_entries = given.nnz();
    record.origin_marks = room_for_marks(pattern_handle(from));
    map(from.owner(), marks_program(from), "reorder_marks", record.origin_marks.size(), from.nnz(),
        turned.order, marks_of(row_reader::of_pattern(from), given), record.origin_marks);
}

/// For a pattern with added zeros.
inline csr_pattern origin_of(const csr_pattern& pattern) {
    const pattern_record& record = pattern.record();
    csr_pattern origin{pattern.rows, pattern.cols, {}, {}, pattern_cache::of(record.origin)};
    const std::optional<buffer> offsets = record.origin->row_offsets.lock();
    const std::optional<buffer> columns = record.origin->columns.lock();
    if (offsets && columns) {
        origin.row_offsets = *offsets;
        origin.columns = *columns;
        return origin;
    }
    const context& ctx = pattern.owner();
    const buffer& marks = record.origin_marks;
    const buffer starts = buffer::scratch(ctx, pattern.index(), marks.size() + 1);
    map(ctx, marks_program(pattern), "count_marks", marks.size(), marks, starts);
    scan(starts);
    origin.row_offsets = buffer::recycled(ctx, pattern.index(), pattern.rows + 1);
    origin.columns = buffer::recycled(ctx, pattern.index(), record.origin_entries);
    launch(ctx, marks_program(pattern), "list_origin",
           groups_for_each(ctx, std::max(pattern.rows + 1, pattern.nnz())), pattern,
           pattern.columns, marks, starts, origin.row_offsets, origin.columns);
    return origin;
}

SPARSECL_BODY csr_pattern first_origin(const csr_pattern& pattern) {
    return pattern.record().origin ? first_origin(origin_of(pattern)) : pattern;
}

SPARSECL_BODY void require_same_pattern(const csr_pattern& own, const csr_pattern& given) {
    if (own.record().comes_from(given.record())) return;
    if (given.nnz() < own.nnz() && own.record().origin)
        return require_same_pattern(origin_of(own), given);
    require_equal_pattern(own, given);
}

} // namespace sparsecl::detail
