#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file totals{
.text = R"CL(
#line 6 "kernels/primitives/totals.cl"
// Kernels that finish reductions.

// A group per channel.
KERNEL void totals(global const value_t* partials, uint count, uint how, global value_t* results) {
    DECLARE_SUB_GROUP(sg);
    const size_t channel = get_group_id(0);
    const value_t total = total_of(sg, (reduction)how, CHANNEL(partials, channel), count);
    if (get_local_id(0) == 0) results[channel] = total;
}

// Sums two runs of n terms, each more than a channel holds, into the first two channels.
KERNEL void condense(ulong n, global const value_t* terms, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t first = ZERO, second = ZERO;
    FOR_EACH (i, n) first = add(first, terms[i]), second = add(second, terms[n + i]);
    store_partial(sg, SUM, first, CHANNEL(partials, 0));
    store_partial(sg, SUM, second, CHANNEL(partials, 1));
}
)CL"};
}
