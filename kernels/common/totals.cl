R"CL(
#line 3 "kernels/common/totals.cl"
// Kernels that finish reductions.

// A group per channel.
KERNEL void totals(global const value_t* partials, uint count, uint how, global value_t* results) {
    DECLARE_TEAM(team);
    const size_t channel = get_group_id(0);
    const value_t total = total_of(team, (reduction)how, CHANNEL(partials, channel), count);
    if (get_local_id(0) == 0) results[channel] = total;
}

// Sums more terms than a channel holds into one that fits.
KERNEL void condense(ulong count, global const value_t* terms, global value_t* partials) {
    DECLARE_TEAM(team);
    value_t sum = ZERO;
    FOR_EACH (i, count) sum = add(sum, terms[i]);
    store_partial(team, SUM, sum, partials);
}
)CL"
