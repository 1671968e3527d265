// Makes a matrix of some of another's entries: flagged ones, or a run from each row.
#pragma once

#include "../formats/storage.hpp"

namespace sparsecl::detail {

/// One flag for each entry, and a spare element.
buffer flags_for(const csr_pattern& a);

buffer offsets_for(const csr_pattern& like, std::size_t rows);

/// Waits.
csr_arrays keep_flagged(const csr_arrays& a, const buffer& flags);

/// See find_runs in kernels/operations/rows.cl.
struct row_selection {
    std::size_t rows;
    std::size_t cols;
    std::size_t first_row = 0;
    std::size_t first_col = 0;
    buffer list{};
    std::ptrdiff_t first_diagonal = PTRDIFF_MIN;
    std::ptrdiff_t last_diagonal = PTRDIFF_MAX;
};

/// Waits.
csr_arrays take_rows(const csr_arrays& a, const row_selection& taken);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "selection.ipp"
#endif
