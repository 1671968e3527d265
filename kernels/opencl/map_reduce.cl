#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file map_reduce{
.text = R"CL(
#line 6 "kernels/opencl/map_reduce.cl"
// What every vector operation is made of: a loop over the elements, and reductions in a fixed
// order.
//
// A reduction leaves one partial result per group in a channel of MAX_PARTIALS values. Whoever
// needs the total combines them, so a scalar passes between kernels without a launch of its own.

// A strided view: element i is x[x_view.s0 + i * x_view.s1].
#define VECTOR(x) global value_t *x, ulong2 x##_view
#define CONST_VECTOR(x) global const value_t *x, ulong2 x##_view
#define AT(x, i) x[x##_view.s0 + (i)*x##_view.s1]

#if GROUP_SIZE == 1
// A CPU core takes one contiguous run.
INLINE ulong run_start(ulong n, ulong run) {
    return min(n, run * ((n + get_global_size(0) - 1) / get_global_size(0)));
}
#define FOR_EACH(i, n)                                                                             \
    for (ulong i = run_start(n, get_global_id(0)), i##_end = run_start(n, get_global_id(0) + 1);   \
         i < i##_end; ++i)
#else
// Neighbouring work-items take neighbouring elements.
#define FOR_EACH(i, n) for (ulong i = get_global_id(0); i < (n); i += get_global_size(0))
#endif

// MAXIMUM is for real parts that are not negative, and keeps NaN.
typedef enum { SUM, MAXIMUM } reduction;

INLINE value_t combine(sub_group_t sg, reduction how, value_t a, value_t b) {
    if (how == SUM) return add(a, b);
    return real_part(a) >= real_part(b) || real_part(a) != real_part(a) ? a : b;
}

// Gives every work-item of the group the same result.
INLINE value_t group_reduce(sub_group_t sg, reduction how, value_t value) {
    if (GROUP_SIZE == 1) return value;
    OVER_LANES for (uint step = LANES / 2; step != 0; step /= 2) {
        value = combine(sg, how, value, lane_shuffle_value(sg, value, sg.lane ^ step));
    }
    // Lanes may differ where the compiler fused the caller's last product, so lane 0 decides.
    if (sg.lane == 0) sg.slots[sg.id].value = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = sg.slots[0].value;
    for (uint t = 1; t < SUB_GROUPS; ++t) value = combine(sg, how, value, sg.slots[t].value);
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

#define CHANNEL(partials, number) ((partials) + (number)*MAX_PARTIALS)

INLINE void store_partial(sub_group_t sg, reduction how, value_t value, global value_t* channel) {
    value = group_reduce(sg, how, value);
    if (get_local_id(0) == 0) channel[get_group_id(0)] = value;
}

// This work-item's part of a channel's total.
INLINE value_t share_of(sub_group_t sg, reduction how, global const value_t* channel, uint count) {
    value_t value = ZERO;
#if PREFERS_UNROLLED_LOADS
    UNROLLED for (uint first = 0; first < MAX_PARTIALS; first += GROUP_SIZE) {
        const uint p = first + get_local_id(0);
        value = combine(sg, how, value, p < count ? channel[p] : ZERO);
    }
#else
    for (uint p = get_local_id(0); p < count; p += GROUP_SIZE)
        value = combine(sg, how, value, channel[p]);
#endif
    return value;
}

INLINE value_t total_of(sub_group_t sg, reduction how, global const value_t* channel, uint count) {
    return group_reduce(sg, how, share_of(sg, how, channel, count));
}
)CL"};
}
