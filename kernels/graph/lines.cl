#pragma once
#include "../formats/readers/reader.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file lines{
.needs = {reader},
.text = R"CL(
#line 8 "kernels/graph/lines.cl"
// Copies a row or a column of a matrix in any format: a work-item per element.

KERNEL void read_row(ulong n, MATRIX, ulong number, global index_t* indices, global value_t* to) {
    DECLARE_MATRIX(a);
    const row_t row = open_row(a, number);
    FOR_EACH (k, n) indices[k] = column_at(a, row, k), to[k] = values[slot_at(a, row, k)];
}

KERNEL void read_column(ulong n, MATRIX, ulong column, value_t fill, global value_t* to) {
    DECLARE_MATRIX(a);
    FOR_EACH (number, n) {
        const row_t row = open_row(a, number);
        const index_t k = find_column(a, row, column);
        to[number] = k != NO_INDEX ? values[slot_at(a, row, k)] : fill;
    }
}
)CL"};
}
