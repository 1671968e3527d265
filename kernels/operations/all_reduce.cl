#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file all_reduce{
.text = R"CL(
#line 6 "kernels/operations/all_reduce.cl"
// Takes the totals of some channels out for an all-reduce, and puts its results back: a group per
// channel. `list` has each one's number and how many partial sums it holds.

KERNEL void take_totals(global const uint2* list, global const value_t* sums,
                        global value_t* totals) {
    DECLARE_SUB_GROUP(sg);
    const uint2 own = list[get_group_id(0)];
    const value_t total = total_of(sg, SUM, CHANNEL(sums, own.s0), own.s1);
    if (get_local_id(0) == 0) totals[get_group_id(0)] = total;
}

// Without `totals`, they are in the bytes of `few`.
KERNEL void put_totals(global const uint2* list, global value_t* sums, global const value_t* totals,
                       ulong8 few) {
    enum { FEW = sizeof(few) / sizeof(value_t) };
    const union {
        ulong8 bytes;
        value_t values[FEW];
    } given = {few};
    value_t total = totals ? totals[get_group_id(0)] : ZERO;
    UNROLLED for (uint k = 0; k < FEW; ++k) if (!totals && k == get_group_id(0)) total =
        given.values[k];
    const uint2 own = list[get_group_id(0)];
    for (uint p = get_local_id(0); p < own.s1; p += GROUP_SIZE)
        CHANNEL(sums, own.s0)[p] = p == 0 ? total : ZERO;
}
)CL"};
}
