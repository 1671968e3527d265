#pragma once
#include "csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file row_lanes{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/row_lanes.cl"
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
    for (ulong row##_first = get_group_id(0) * (ulong)GROUP_SIZE >> log_width, row;                \
         row = row##_first + ((sg.id * LANES + sg.lane) >> log_width), row##_first < size.s0;      \
         row##_first += get_global_size(0) >> log_width)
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

// Gives each lane of a row the largest of their numbers.
INLINE float row_maximum(sub_group_t sg, float number, uint width) {
    OVER_LANES for (uint step = width / 2; step != 0; step /= 2) {
        number = fmax(number, as_float(lane_shuffle(sg, as_uint(number), sg.lane ^ step)));
    }
    return number;
}

// `places` is a scan of flags.
#define IS_FLAGGED(places, i) (places[(i) + 1] != places[i])

// |a(i, j)| / sqrt|a(i, i) a(j, j)|, which the units of the unknowns do not change.
INLINE real_t tie(value_t entry, real_t root, real_t other_root) {
    return magnitude(entry) * (root * other_root);
}
)CL"};
}
