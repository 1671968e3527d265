#pragma once
#include "../formats/readers/reader.cl"
#include "../opencl/reciprocal.cl"
#include "apply_blocks.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file block_jacobi{
.needs = {reader, reciprocal, apply_blocks},
.constants = "LARGEST_SIDE",
.text = R"CL(
#line 11 "kernels/preconditioners/block_jacobi.cl"
// Finds the inverses that apply_blocks.cl describes.

// A work-item per row. `inverses` starts as zeros.
KERNEL void copy_blocks(ulong rows, MATRIX, uint side, global value_t* inverses) {
    DECLARE_MATRIX(a);
    FOR_EACH (number, rows) {
        const row_t row = open_row(a, number);
        const index_t first = number / side * side;
        for (index_t k = first_from(a, row, 0, row.length, first);
             k < row.length && column_at(a, row, k) - first < side; ++k)
            ELEMENT(number, column_at(a, row, k) - first) = values[slot_at(a, row, k)];
    }
}

INLINE void exchange(global value_t* a, global value_t* b) {
    const value_t kept = *a;
    *a = *b, *b = kept;
}

// Gauss-Jordan elimination in place, with the largest pivot of each column. Returns whether the
// inverse is finite.
INLINE bool invert_block(global value_t* inverses, ulong rows, uint count) {
    uchar chosen[LARGEST_SIDE];
    for (uint k = 0; k < count; ++k) {
        uint best = k;
        for (uint i = k + 1; i < count; ++i)
            if (magnitude(ELEMENT(i, k)) > magnitude(ELEMENT(best, k))) best = i;
        chosen[k] = best;
        for (uint j = 0; j < count; ++j) exchange(&ELEMENT(k, j), &ELEMENT(best, j));
        const value_t inverse = reciprocal(ELEMENT(k, k));
        if (!is_usable(inverse)) return false;
        ELEMENT(k, k) = from_real(1);
        for (uint j = 0; j < count; ++j) ELEMENT(k, j) = multiply(inverse, ELEMENT(k, j));
        for (uint i = 0; i < count; ++i) {
            if (i == k) continue;
            const value_t factor = -ELEMENT(i, k);
            ELEMENT(i, k) = ZERO;
            for (uint j = 0; j < count; ++j)
                ELEMENT(i, j) = multiply_add(factor, ELEMENT(k, j), ELEMENT(i, j));
        }
    }
    bool is_finite = true;
    for (uint k = count; k-- != 0;) {
        for (uint i = 0; i < count; ++i) {
            exchange(&ELEMENT(i, k), &ELEMENT(i, chosen[k]));
            is_finite &= isfinite(magnitude(ELEMENT(i, chosen[k])));
        }
    }
    return is_finite;
}

// A work-item per block. `failed` gets a flag for each.
KERNEL void invert_blocks(ulong n, ulong rows, uint side, global value_t* inverses,
                          global index_t* failed) {
    FOR_EACH (block, n)
        failed[block] =
            !invert_block(inverses + block * side, rows, min((ulong)side, rows - block * side));
}
)CL"};
}
