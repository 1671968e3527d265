// Steps on a CSR pattern that several formats are built from.
#pragma once

#include "row_reader.hpp"

namespace sparsecl::detail {

/// Each row's number of entries beyond its first `skipped`, and one spare element for a scan.
buffer row_lengths(const pattern_outline& pattern, std::size_t skipped = 0);

/// A user's row or column indices without gaps, in scratch memory. Throws unless all are below
/// `bound`. Waits.
buffer checked_copy(const strided& indices, std::size_t bound, std::string_view what);

/// Fills `rows` with the row of each of its entries.
void list_rows(const buffer& row_offsets, const buffer& rows);

/// Refuses a layout that is nearly all padding, unless it is small anyway. `slots` and `used` count
/// cells of `cell_size` values.
void require_little_padding(std::string_view format, std::size_t slots, std::size_t used,
                            std::size_t cell_size = 1);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "pattern_steps.ipp"
#endif
