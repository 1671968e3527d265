#pragma once
#include "../formats/row_lanes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file strongest{
.needs = {row_lanes},
.text = R"CL(
#line 8 "kernels/operations/strongest.cl"
// Chooses the entries whose scores, in float, are near their row's highest. Those of 0 never are.

KERNEL void find_strongest(ROWS, global float* strongest) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        float most = 0;
        FOR_EACH_IN_ROW (entry, row)
            if (columns[entry] != row) most = fmax(most, values[entry]);
        most = row_maximum(sg, most, ROW_WIDTH);
        if (LEADS(row)) strongest[row] = most;
    }
}

// Flags the diagonal, and the entries that reach a share of their row's strongest. With
// `both_ends`, they must reach that share of their column's row too.
KERNEL void flag_strong(ROWS, float share, uint both_ends, global const float* strongest,
                        global index_t* flags) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        FOR_EACH_IN_ROW (entry, row) {
            const index_t column = columns[entry];
            const float least = share * fmax(strongest[row], both_ends ? strongest[column] : 0);
            flags[entry] = column == row || (values[entry] > 0 && values[entry] >= least);
        }
    }
}
)CL"};
}
