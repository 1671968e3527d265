R"CL(
#line 3 "kernels/spmv/slices.cl"
// SpMV on the sliced layout of kernels/optimize/slices.cl: a team per slice, a lane per row, with
// STEPS steps under way at once. A lane that sits a step out loads a neighbour's code and value and
// drops them, which is cheaper than a branch; the arrays have room for that at their ends.

// Adds STEPS steps to `sum`, and their runs to `*done`.
INLINE value_t add_steps(const product_t* product, uint lane, index_t origin, uint code_bytes,
                         uint value_form, local const step_t* steps, global const index_t* codes,
                         global const value_t* room, global const value_t* table, uint* done,
                         value_t sum) {
    step_t step[STEPS];
    uint before[STEPS], place[STEPS];
    index_t column[STEPS];
    UNROLLED for (uint j = 0; j < STEPS; ++j) {
        step[j] = steps[j];
        before[j] = *done;
        place[j] = *done + popcount(step[j].lanes & lanes_below(lane));
        *done += popcount(step[j].lanes);
        column[j] = origin + step[j].base;
    }
#define ADD_CODES(type)                                                                            \
    if (code_bytes == sizeof(type))                                                                \
    UNROLLED for (uint j = 0; j < STEPS; ++j) column[j] += ((global const type*)codes)[place[j]]
    value_t value[STEPS][RUN], from_x[STEPS][RUN];
#define FOR_EACH_VALUE UNROLLED for (uint j = 0; j < STEPS; ++j) UNROLLED for (uint u = 0; u < RUN; ++u)
    if (value_form == IN_FULL) {
#if STREAM
        FOR_EACH_VALUE value[j][u] = stream_value(room + value_place(step[j], lane, before[j], u));
#else
        FOR_EACH_VALUE value[j][u] = room[value_place(step[j], lane, before[j], u)];
#endif
    } else if (value_form == SHARED) {
        FOR_EACH_VALUE value[j][u] = table[j * RUN + u];
    } else {
        FOR_EACH_VALUE value[j][u] =
            widened(((global const narrow_t*)room)[value_place(step[j], lane, before[j], u)]);
    }
    ADD_CODES(uchar);
    ADD_CODES(ushort);
    ADD_CODES(uint);
    if (sizeof(index_t) > sizeof(uint)) ADD_CODES(index_t);

    FOR_EACH_VALUE from_x[j][u] = x_at(product, (takes_part(step[j], lane) ? column[j] * RUN : 0) + u);
    FOR_EACH_VALUE sum = takes_part(step[j], lane) ? multiply_add(value[j][u], from_x[j][u], sum) : sum;
    return sum;
}

INLINE void fetch_early(global const void* from, uint bytes, uint lane) {
#if LANES_BY_PTX && PREFETCH
    if (lane * PREFETCH < bytes)
        __asm__ volatile("prefetch.global.L2 [%0];" : : "l"((global const char*)from + lane * PREFETCH));
#endif
}

// `size` has the rows, and where the table of shared values starts. An empty slice follows the last.
KERNEL void multiply_slices(uint repeats, ulong2 size, global const slice_t* restrict slices,
                            global const step_t* restrict steps, global const index_t* restrict codes,
                            global const value_t* restrict values, PRODUCT_PARAMETERS) {
    DECLARE_TEAM(team);
    DECLARE_PRODUCT(product);
    enum { STAGED = LANES / STEPS * STEPS };
    local step_t all_staged[TEAMS_PER_GROUP][LANES] __attribute__((aligned(16)));
    local step_t* const staged = all_staged[team.in_group];
    FOR_EACH_BATCH (batch) {
        const index_t number = batch * TEAMS_PER_GROUP + team.in_group;
        const index_t row = number * LANES + team.lane;
        if (number * LANES >= (index_t)size.s0) break;
        const slice_t slice = slices[number];
        global const index_t* const own_codes = codes + slice.first_code;
        global const value_t* const room = values + (ulong)slice.first_run * RUN;
        global const value_t* const table = values + size.s1 + (ulong)slice.first_step * RUN;
#if PREFETCH
        const uint runs = slices[number + 1].first_run - slice.first_run;
        fetch_early(own_codes, runs * slice.code_bytes, team.lane);
        if (slice.value_form == SHARED)
            fetch_early(table, slice.steps * RUN * sizeof(value_t), team.lane);
        else
            fetch_early(room, runs * RUN * sizeof(value_t) >> slice.value_form, team.lane);
#endif
        value_t sum = ZERO;
        uint done = 0;
        NOT_UNROLLED for (uint first = 0; first < slice.steps; first += STAGED) {
            const step_t idle = {0, 0};
            const uint count = min(slice.steps - first, (uint)STAGED);
            staged[team.lane] = team.lane < count ? steps[slice.first_step + first + team.lane] : idle;
            lane_barrier(team);
            NOT_UNROLLED for (uint s = 0; s < count; s += STEPS) {
                sum = add_steps(&product, team.lane, row / RUN, slice.code_bytes, slice.value_form,
                                staged + s, own_codes, room, table + (first + s) * RUN, &done, sum);
            }
            lane_barrier(team);
        }
        if (row < (index_t)size.s0) store_row(&product, row, sum);
    }
    STORE_DOTS(team, product);
}
)CL"
