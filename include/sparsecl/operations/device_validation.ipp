// The bodies of device_validation.hpp.
#pragma once

#include "device_validation.hpp"

#include "../dense/strided_operations.hpp"
#include "../primitives/lists.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(operations/validate.cl)

namespace sparsecl::detail {

/// The first element of a list after which it falls, if any.
inline std::optional<std::size_t> first_fall(const buffer& list) {
    if (list.size() < 2) return {};
    const std::size_t steps = list.size() - 1;
    const std::size_t from_end =
        fault_from_end(kernels::validate, list, "find_falling_offset", steps, list);
    if (from_end == 0) return {};
    return steps - from_end;
}

[[noreturn]] inline void fail_unsorted(std::size_t row) {
    fail<invalid_argument>({"the columns of row ", row,
                            " are not sorted, or one repeats; assemble() takes such entries"});
}

inline void require_sorted_columns(const csr_pattern& given) {
    require_inside(given.columns, given.cols, "column");
    if (const std::size_t from_end =
            fault_from_end(kernels::validate, given.columns, "find_unsorted_row", given.nnz(),
                           given, given.columns))
        fail_unsorted(given.rows - from_end);
}

SPARSECL_BODY void validate_on_device(const csr_pattern& given) {
    // Through a kernel, since the host may have no access.
    const auto offset = [&](std::size_t row) {
        return index_at(scratch_copy({given.row_offsets, row, 1}).storage, 0);
    };
    if (offset(0) != 0 || offset(given.rows) != static_cast<std::int64_t>(given.nnz()))
        fail<invalid_argument>({"row offsets must go from 0 to the ", given.nnz(),
                                " entries, not from ", offset(0), " to ", offset(given.rows)});
    if (const std::optional<std::size_t> row = first_fall(given.row_offsets))
        fail<invalid_argument>({"row offsets decrease at row ", *row});
    require_sorted_columns(given);
}

SPARSECL_BODY void validate_off_diagonal(const csr_pattern& given) {
    validate_on_device(given);
    if (const std::size_t from_end =
            fault_from_end(kernels::validate, given.columns, "find_diagonal_entry", given.rows,
                           given.row_offsets, given.columns))
        fail_diagonal_among_others(given.rows - from_end);
}

SPARSECL_BODY csr_pattern validate_coo(std::size_t rows, std::size_t cols,
                                       const buffer& row_indices, const buffer& columns) {
    require_inside(row_indices, rows, "row");
    if (const std::optional<std::size_t> entry = first_fall(row_indices))
        fail<invalid_argument>({"the row indices decrease after element ", *entry,
                                "; assemble() takes entries in any order"});
    csr_pattern given{rows, cols, offsets_of_rows(row_indices, rows), columns};
    require_sorted_columns(given);
    return given;
}

SPARSECL_BODY pattern_handle validate_ell(std::size_t rows, std::size_t cols,
                                          const ell_part& layout, const buffer& columns,
                                          const csr_pattern& tail) {
    // Each look relies on those before it.
    enum class ell_fault : cl_uint { column_outside, entry_after_padding, unsorted };
    const auto look_for = [&](ell_fault fault) {
        return fault_from_end(
            kernels::validate, columns, "find_faulty_ell_row", rows, static_cast<cl_uint>(fault),
            cols, size_pair{layout.width, layout.pitch}, columns, tail.row_offsets, tail.columns);
    };
    if (const std::size_t from_end = look_for(ell_fault::column_outside))
        fail<invalid_argument>({"row ", rows - from_end, " has a column outside a matrix of ", cols,
                                " columns; padding has the column -1"});
    if (const std::size_t from_end = look_for(ell_fault::entry_after_padding))
        fail<invalid_argument>(
            {"row ", rows - from_end, " has an entry after its padding, which must come last"});
    if (const std::size_t from_end = look_for(ell_fault::unsorted)) fail_unsorted(rows - from_end);
    const std::size_t entries = scan_to_total(layout.lengths(rows, columns, tail.row_offsets));
    require_index_holds(columns.type(), entries, "entries");
    return {columns.owner(), columns.type(), rows, cols, entries};
}

} // namespace sparsecl::detail
