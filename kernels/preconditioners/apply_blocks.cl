#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file apply_blocks{
.constants = "WIDTH=1",
.text = R"CL(
#line 7 "kernels/preconditioners/apply_blocks.cl"
// The inverses of a matrix's diagonal blocks of `side` rows; the last may have fewer. Element j of
// a row's part of its block is at j * rows + row.

#define ELEMENT(row, j) inverses[(j)*rows + (row)]

// For interleaved blocks of WIDTH vectors, a work-item per element.
KERNEL void apply_blocks(ulong n, uint side, real_t weight, global const value_t* inverses,
                         CONST_VECTOR(r), VECTOR(z)) {
    const ulong rows = n / WIDTH;
    FOR_EACH (i, n) {
        const index_t row = i / WIDTH, first = row / side * side;
        const uint count = min((ulong)side, rows - first);
        value_t sum = ZERO;
        for (uint j = 0; j < count; ++j)
            sum = multiply_add(ELEMENT(row, j), AT(r, (ulong)(first + j) * WIDTH + i % WIDTH), sum);
        AT(z, i) = sum * weight;
    }
}
)CL"};
}
