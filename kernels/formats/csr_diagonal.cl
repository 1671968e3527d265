R"CL(
#line 3 "kernels/formats/csr_diagonal.cl"
// A work-item per row finds the diagonal entry by bisection. One that is not stored is zero.
KERNEL void csr_diagonal(CSR_MATRIX, global value_t* diagonal) {
    FOR_EACH (row, size.s0) {
        const index_t end = row_offsets[row + 1];
        index_t low = row_offsets[row], high = end;
        while (low < high) {
            const index_t middle = low + (high - low) / 2;
            if (columns[middle] < row)
                low = middle + 1;
            else
                high = middle;
        }
        diagonal[row] = low < end && columns[low] == row ? values[low] : ZERO;
    }
}
)CL"
