#pragma once
#include "reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file csr_reader{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/formats/readers/csr.cl"
// Entries row by row: CSR and COO.

INLINE row_t open_row(matrix_t a, index_t number) {
    const row_t row = {number, stored_length(a, number), a.row_offsets[number]};
    return row;
}

INLINE ulong slot_at(matrix_t a, row_t row, index_t k) {
    return (index_t)row.start + k;
}

INLINE index_t column_at(matrix_t a, row_t row, index_t k) {
    return a.columns[slot_at(a, row, k)];
}
)CL"};
}
