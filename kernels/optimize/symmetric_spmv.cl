#pragma once
#include "slice_sum.cl"
#include "structure.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file symmetric_spmv{
.needs = {slice_sum, structure},
.constants = "AT_ONCE",
.text = R"CL(
#line 10 "kernels/optimize/symmetric_spmv.cl"
// SpMV on slices of diagonals that take the values below the main one from their mirror images: a
// sub-group per slice, a lane per row, with AT_ONCE steps under way. Another sub-group reads those
// images at about the same time, so the cache serves one of the two.
//
// It is bound by the rate of loads, and so gains little in float.

INLINE value_t sum_symmetric(sub_group_t sg, sliced_t a, const product_t* product, index_t row,
                             uint count, global const symmetric_step_t* steps,
                             local symmetric_step_t* room) {
    enum { STAGED = LANES / AT_ONCE * AT_ONCE };
    const symmetric_step_t idle = {0, 0, 0, 0};
    value_t sum = ZERO;
    NOT_UNROLLED for (uint first = 0; first < count; first += STAGED) {
        const uint left = min(count - first, (uint)STAGED);
        STAGE const symmetric_step_t* const staged = STAGE_FROM(steps + first, left, room, idle);
        SYNC_STAGE(sg);
        NOT_UNROLLED for (uint s = 0; s < left; s += AT_ONCE) {
            bool has_value[AT_ONCE];
            value_t value[AT_ONCE], from_x[AT_ONCE];
            UNROLLED for (uint j = 0; j < AT_ONCE; ++j) {
                const symmetric_step_t step = STAGED_AT(staged, s + j, left, idle);
                has_value[j] = step.lanes >> sg.lane & 1;
                value[j] = a.values[mirrored_place(step, sg.lane)];
                from_x[j] = x_at(product, has_value[j] ? row + step.base : 0);
            }
            UNROLLED for (uint j = 0; j < AT_ONCE; ++j) {
                ADD_IF(has_value[j], value[j], from_x[j], sum);
            }
        }
        SYNC_STAGE(sg);
    }
    return sum;
}

KERNEL void multiply_symmetric(uint repeats, SLICED_MATRIX, uint is_backward,
                               global const symmetric_step_t* restrict mirrors,
                               PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    DECLARE_SLICED(a);
    local symmetric_step_t staged_mirrors[SUB_GROUPS][LANES];
    FOR_EACH_BATCH (batch) {
        const index_t number = slice_in(sg, batch, is_backward);
        if (number * LANES >= a.rows) break;
        const slice_t slice = a.slices[number];
        const value_t sum =
            may_be_symmetric(slice)
                ? sum_symmetric(sg, a, &product, number * LANES + sg.lane, slice.steps,
                                mirrors + slice.first_step, staged_mirrors[sg.id])
                : SUM_SLICE(sg, a, &product, number);
        store_slice(sg, a, &product, number, sum);
    }
    STORE_DOTS(sg, product);
}
)CL"};
}
