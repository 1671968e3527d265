#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_rows{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/amg/rows.cl"
// Kernels in which a few neighbouring lanes share each row of a CSR matrix. Lanes past the last row
// get an empty one, so that all reach the reductions.

#define ROWS                                                                                       \
    CSR_PATTERN, global const index_t *restrict columns, global value_t *restrict values,          \
        uint log_width
#define ROW_WIDTH (LANES == 1 ? 1 : 1U << log_width)

#if GROUP_SIZE == 1
#define FOR_EACH_ROW(row) FOR_EACH (row, size.s0)
#else
#define FOR_EACH_ROW(row)                                                                          \
    for (ulong row = ((ulong)sub_group_number(sg) * LANES + sg.lane) >> log_width, once = 1; once; \
         once = 0)
#endif

#define PLACE_IN_ROW (sg.lane & (ROW_WIDTH - 1))
#define LEADS(row) (row < size.s0 && PLACE_IN_ROW == 0)
// An element of an array by rows.
#define OWN(array, row) array[min(row, size.s0 - 1)]

#define FOR_EACH_IN_ROW(entry, row)                                                                \
    for (index_t entry = OWN(row_offsets, row) + PLACE_IN_ROW,                                     \
                 entry##_end = row < size.s0 ? row_offsets[row + 1] : 0;                           \
         entry < entry##_end; entry += ROW_WIDTH)

#define ROW_SUM(value) lane_sum(sg, value, ROW_WIDTH)
#define REAL_ROW_SUM(number) real_part(ROW_SUM(from_real(number)))

// |a(i, j)| / sqrt|a(i, i) a(j, j)|, which the units of the unknowns do not change.
INLINE real_t tie(value_t entry, real_t root, real_t other_root) {
    return magnitude(entry) * root * other_root;
}
)CL"};
}
