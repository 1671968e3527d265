#pragma once
#include "../formats/row_lanes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file largest_entries{
.needs = {row_lanes},
.text = R"CL(
#line 8 "kernels/operations/largest.cl"
// Chooses a number of entries in each row by their scores, which are in float. Those of 0 are never
// chosen.

// Makes sure that each row's own column is chosen. `owners` has that, unless it is the row's
// number.
KERNEL void favour_own(ROWS, global const index_t* owners, global float* raised) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_ROW (row) {
        FOR_EACH_IN_ROW (entry, row)
            raised[entry] = columns[entry] == (owners ? owners[row] : row)
                                ? INFINITY
                                : fmin(values[entry], FLT_MAX);
    }
}

// Flags the `most` largest of each row, and of equal ones the last. A work-item per row.
KERNEL void flag_largest(CSR_MATRIX, uint most, global index_t* flags) {
    enum { ROOM = 32 };
    FOR_EACH (row, size.s0) {
        const index_t begin = row_offsets[row], end = row_offsets[row + 1];
        uint wanted = 0;
        for (index_t entry = begin; entry < end && end - begin > most; ++entry)
            wanted += values[entry] > 0;
        float least = 0;
        uint equals = 0;
        if (wanted > most) {
            float sorted[ROOM];
            NOT_UNROLLED for (uint k = 0; k < most; ++k) sorted[k] = 0;
            for (index_t entry = begin; entry < end; ++entry) {
                const float score = values[entry];
                if (!(score > least)) continue;
                uint k = most - 1;
                for (; k != 0 && sorted[k - 1] < score; --k) sorted[k] = sorted[k - 1];
                sorted[k] = score, least = sorted[most - 1];
            }
            NOT_UNROLLED for (uint k = 0; k < most; ++k) equals += sorted[k] == least;
        }
        for (index_t entry = end; entry-- != begin;) {
            const bool is_last = values[entry] == least && equals != 0;
            equals -= is_last;
            flags[entry] = values[entry] > least || is_last;
        }
    }
}
)CL"};
}
