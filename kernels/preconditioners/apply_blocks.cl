#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file apply_blocks{
.text = R"CL(
#line 6 "kernels/preconditioners/apply_blocks.cl"
// The inverses of a matrix's diagonal blocks of `side` rows; the last may have fewer. Element j of
// a row's part of its block is at j * rows + row.

#define ELEMENT(row, j) inverses[(j)*rows + (row)]

// A work-item per row.
KERNEL void apply_blocks(ulong rows, uint side, real_t weight, global const value_t* inverses,
                         CONST_VECTOR(r), VECTOR(z)) {
    FOR_EACH (row, rows) {
        const index_t first = (index_t)row / side * side, count = min((ulong)side, rows - first);
        value_t sum = ZERO;
        for (uint j = 0; j < count; ++j) sum = multiply_add(ELEMENT(row, j), AT(r, first + j), sum);
        AT(z, row) = sum * weight;
    }
}
)CL"};
}
