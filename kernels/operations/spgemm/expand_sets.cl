#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_expand_sets{
.text = R"CL(
#line 6 "kernels/operations/spgemm/expand_sets.cl"
// Expands a row's sorted column sets into its columns.

typedef struct {
    index_t firsts[LANES];
    ushort codes[32 * LANES];
} set_stage;

// Each lane gives a set, whose bit 0 is column `first`. The columns pass through local memory,
// because scattered writes are slow. Returns the end of what it wrote.
INLINE global index_t* expand_sets(sub_group_t sg, local set_stage* stage, index_t first, uint bits,
                                   global index_t* to) {
    uint place = lane_inclusive_scan(sg, popcount(bits));
    const uint count = lane_shuffle(sg, place, LANES - 1);
    stage->firsts[sg.lane] = first;
    while (bits != 0) {
        const uint bit = 31 - clz(bits);
        stage->codes[--place] = 32 * sg.lane + bit;
        bits ^= 1U << bit;
    }
    lane_barrier(sg);
    NOT_UNROLLED for (uint i = sg.lane; i < count; i += LANES) to[i] =
        stage->firsts[stage->codes[i] / 32] + stage->codes[i] % 32;
    lane_barrier(sg);
    return to + count;
}
)CL"};
}
