#pragma once
#include "rows.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_strength{
.needs = {amg_rows},
.text = R"CL(
#line 8 "kernels/amg/strength.cl"
// Finds the strong ties of a graph. Judging them beside each node's strongest, and not beside the
// diagonal, suits stencils of any size.

KERNEL void find_strongest(ROWS, global float* strongest) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        float most = 0;
        FOR_EACH_IN_ROW (entry, row)
            if (columns[entry] != row) most = fmax(most, values[entry]);
        OVER_LANES for (uint step = ROW_WIDTH / 2; step != 0; step /= 2) {
            most = fmax(most, lane_shuffle_value(sg, most, sg.lane ^ step));
        }
        if (LEADS(row)) strongest[row] = most;
    }
}

// Flags the diagonal too.
KERNEL void flag_strong(ROWS, float share, global const float* strongest, global index_t* flags) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        FOR_EACH_IN_ROW (entry, row) {
            const index_t column = columns[entry];
            const float least = share * fmax(strongest[row], strongest[column]);
            flags[entry] = column == row || (values[entry] > 0 && values[entry] >= least);
        }
    }
}
)CL"};
}
