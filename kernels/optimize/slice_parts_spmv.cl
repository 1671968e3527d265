#pragma once
#include "slice_sum.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file slice_parts_spmv{
.needs = {slice_sum},
.text = R"CL(
#line 8 "kernels/optimize/slice_parts_spmv.cl"
// SpMV on wide slices: PARTS sub-groups of one group share a slice's steps. With one each, the last
// slices would go on long after the others, and leave the memory idle.

KERNEL void multiply_slice_parts(uint repeats, SLICED_MATRIX, uint is_backward,
                                 global const slice_part_t* restrict parts, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    DECLARE_SLICED(a);
    const index_t task = slice_in(sg, get_group_id(0), is_backward), number = task / PARTS;
    value_t sum = ZERO;
    if (number * LANES < a.rows) {
        const slice_t slice = a.slices[number];
        sum = sum_part(sg, &product, number * LANES + sg.lane, slice, parts[task],
                       a.all_steps + slice.first_step, a.codes + slice.first_code,
                       a.values + (ulong)slice.first_run * RUN,
                       a.table + (ulong)slice.first_step * RUN, staged[sg.id]);
    }
    staged_values[sg.id][sg.lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (task % PARTS == 0) {
        UNROLLED for (uint p = 1; p < PARTS; ++p) sum = add(sum, staged_values[sg.id + p][sg.lane]);
        store_slice(sg, a, &product, number, sum);
    }
    STORE_DOTS(sg, product);
}
)CL"};
}
