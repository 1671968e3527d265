#pragma once
#include "../csr.cl"
#include "product.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file csr_runs{
.needs = {csr, product},
.text = R"CL(
#line 9 "kernels/formats/spmv/csr_runs.cl"
// CSR SpMV for CPUs: each work-item takes a run of whole rows, and the runs are equal in work.

// A long row is summed in blocks, or it would lose its late terms to rounding.
#define BLOCK 512

INLINE value_t sum_entries(sub_group_t sg, csr_t a, const product_t* product, size_t k,
                           size_t end) {
    value_t even = ZERO, odd = ZERO; // two chains hide the latency of an addition
    for (; k + 2 <= end; k += 2) {
        even = multiply_add(STORED(a.values[k]), x_at(product, a.columns[k]), even);
        odd = multiply_add(STORED(a.values[k + 1]), x_at(product, a.columns[k + 1]), odd);
    }
    if (k < end) even = multiply_add(STORED(a.values[k]), x_at(product, a.columns[k]), even);
    return add(even, odd);
}

KERNEL void csr_runs(CSR_MATRIX, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_CSR(a);
    DECLARE_PRODUCT(product);
    const ulong steps = (size.s0 + size.s1) / get_global_size(0) + 1;
    const index_t end_row = row_after((get_global_id(0) + 1) * steps, a.rows, a.row_offsets);
    index_t row = row_after(get_global_id(0) * steps, a.rows, a.row_offsets);

    for (size_t k = a.row_offsets[row]; row < end_row; ++row) {
        const size_t end = a.row_offsets[row + 1];
        value_t sum = sum_entries(sg, a, &product, k, min(k + BLOCK, end));
        for (k += BLOCK; k < end; k += BLOCK)
            sum = add(sum, sum_entries(sg, a, &product, k, min(k + BLOCK, end)));
        k = end;
        store_row(&product, row, sum);
    }
    STORE_DOTS(sg, product);
}
)CL"};
}
