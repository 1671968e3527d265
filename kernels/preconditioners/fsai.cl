#pragma once
#include "../formats/row_lanes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file fsai{
.needs = {row_lanes},
.text = R"CL(
#line 8 "kernels/preconditioners/fsai.cl"
// The choice of an approximate inverse's entries, and its scaling.

// Scores the entries up to the diagonal by |a(i, j)| / sqrt|a(i, i) a(j, j)|, given the `inverses`
// of the diagonal. Where one of those is 0, the row and the column are left out.
KERNEL void score_lower(ROWS, global const value_t* inverses, global float* scores) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        const real_t root = sqrt(magnitude(OWN(inverses, row)));
        FOR_EACH_IN_ROW (entry, row) {
            const index_t column = columns[entry];
            scores[entry] = column > row ? 0
                            : column == row
                                ? 1
                                : tie(values[entry], root, sqrt(magnitude(inverses[column])));
        }
    }
}

KERNEL void scale_each_row(ROWS, global const value_t* factors) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row)
        FOR_EACH_IN_ROW (entry, row) values[entry] = multiply(factors[row], values[entry]);
}
)CL"};
}
