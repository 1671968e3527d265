#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file kronecker{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/operations/kronecker.cl"
// The Kronecker product. Row (i, k) of C has an entry for each pair from row i of A and row k of B.

// There are n - 1 rows, and at least one.
KERNEL void kronecker_offsets(ulong n, NAMED_CSR(a), NAMED_CSR(b), global index_t* c_offsets) {
    FOR_EACH (row, n) {
        const index_t i = min(row / b_size.s0, a_size.s0 - 1), k = row - i * b_size.s0;
        c_offsets[row] =
            a_offsets[i] * b_size.s1 + (a_offsets[i + 1] - a_offsets[i]) * b_offsets[k];
    }
}

KERNEL void kronecker_entries(NAMED_CSR(a), NAMED_CSR(b), ulong b_cols, CSR_RESULT(c)) {
    FOR_EACH_ENTRY (entry, row, c_size, c_offsets) {
        const index_t i = row / (index_t)b_size.s0, k = row % (index_t)b_size.s0;
        const index_t pair = entry - c_offsets[row], b_length = b_offsets[k + 1] - b_offsets[k];
        const index_t left = a_offsets[i] + pair / b_length, right = b_offsets[k] + pair % b_length;
        c_columns[entry] = a_columns[left] * b_cols + b_columns[right];
        c_values[entry] = multiply(a_values[left], b_values[right]);
    }
}
)CL"};
}
