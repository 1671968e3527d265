// The bodies of pattern_steps.hpp.
#pragma once

#include "pattern_steps.hpp"

#include "../dense/strided_operations.hpp"
#include "../host/validation.hpp"
#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"

namespace sparsecl::detail {

SPARSECL_BODY buffer row_lengths(const pattern_outline& pattern, std::size_t skipped) {
    buffer lengths = buffer::scratch(pattern.owner(), pattern.index(), pattern.rows + 1);
    map(pattern.owner(), list_program(pattern.index()), "lengths_of_rows", pattern.rows,
        pattern.row_offsets, skipped, lengths);
    return lengths;
}

SPARSECL_BODY buffer checked_copy(const strided& indices, std::size_t bound,
                                  std::string_view what) {
    buffer copied = scratch_copy(indices).storage;
    require_inside(copied, bound, what);
    return copied;
}

SPARSECL_BODY void list_rows(const buffer& row_offsets, const buffer& rows) {
    launch(rows.owner(), list_program(rows.type()), "rows_of_entries",
           groups_for_entries(rows.owner(), rows.size()),
           size_pair{row_offsets.size() - 1, rows.size()}, row_offsets, rows);
}

SPARSECL_BODY void require_little_padding(std::string_view format, std::size_t slots,
                                          std::size_t used, std::size_t cell_size) {
    constexpr std::size_t most_slots_per_entry = 8;
    constexpr std::size_t harmless_values = std::size_t{1} << 20U;
    if (slots / most_slots_per_entry > used && slots > harmless_values / cell_size)
        fail<invalid_argument>({"the rows are too uneven for ", format, ": ", used,
                                cell_size == 1 ? " entries" : " cells", " would be padded to ",
                                slots, ", more than ", most_slots_per_entry, " times as many. Use ",
                                cell_size == 1 ? "" : "bsr_matrix or ", "HYB (hyb_matrix)"});
}

} // namespace sparsecl::detail
