#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file ranks{
.text = R"CL(
#line 6 "kernels/primitives/ranks.cl"
// A stable sort of few keys in one launch: a sub-group per key counts those that go before it.
KERNEL void move_to_rank(ulong n, global const index_t* restrict keys, global const index_t* order,
                         global index_t* moved_keys, global index_t* moved_order) {
    DECLARE_SUB_GROUP(sg);
    const uint own = min((uint)sub_group_number(sg), (uint)n - 1);
    const index_t key = keys[own];
    index_t before = 0;
    for (uint k = sg.lane; k < (uint)n; k += LANES) before += keys[k] < key + (k < own);
    before = lane_inclusive_scan(sg, before);
    if (sg.lane == LANES - 1 && own == sub_group_number(sg))
        moved_keys[before] = key, moved_order[before] = order ? order[own] : own;
}
)CL"};
}
