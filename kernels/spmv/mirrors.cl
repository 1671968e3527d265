R"CL(
#line 3 "kernels/spmv/mirrors.cl"
// SpMV on slices of diagonals that take the values below the main one from their mirror images: a
// team per slice, a lane per row, with AT_ONCE steps under way. Another team reads those images at
// about the same time, so the cache serves one of the two.

INLINE value_t sum_mirrored(team_t team, sliced_t a, const product_t* product, index_t row,
                            uint count, global const mirror_t* steps, local mirror_t* staged) {
    enum { STAGED = LANES / AT_ONCE * AT_ONCE };
    const mirror_t idle = {0, 0, 0, 0};
    value_t sum = ZERO;
    NOT_UNROLLED for (uint first = 0; first < count; first += STAGED) {
        const uint left = min(count - first, (uint)STAGED);
        staged[team.lane] = team.lane < left ? steps[first + team.lane] : idle;
        lane_barrier(team);
        NOT_UNROLLED for (uint s = 0; s < left; s += AT_ONCE) {
            bool has_value[AT_ONCE];
            value_t value[AT_ONCE], from_x[AT_ONCE];
            UNROLLED for (uint j = 0; j < AT_ONCE; ++j) {
                const mirror_t step = staged[s + j];
                has_value[j] = step.lanes >> team.lane & 1;
                value[j] = a.values[mirrored_place(step, team.lane)];
                from_x[j] = x_at(product, has_value[j] ? row + step.base : 0);
            }
            UNROLLED for (uint j = 0; j < AT_ONCE; ++j) {
                ADD_IF(has_value[j], value[j], from_x[j], sum);
            }
        }
        lane_barrier(team);
    }
    return sum;
}

KERNEL void multiply_mirrored(uint repeats, SLICED_MATRIX, global const mirror_t* restrict mirrors,
                              PRODUCT_PARAMETERS) {
    DECLARE_TEAM(team);
    DECLARE_PRODUCT(product);
    DECLARE_SLICED(a);
    local mirror_t staged_mirrors[TEAMS_PER_GROUP][LANES];
    FOR_EACH_BATCH (batch) {
        const index_t number = batch * TEAMS_PER_GROUP + team.in_group;
        if (number * LANES >= a.rows) break;
        const slice_t slice = a.slices[number];
        const value_t sum =
            has_mirrors(slice)
                ? sum_mirrored(team, a, &product, number * LANES + team.lane, slice.steps,
                               mirrors + slice.first_step, staged_mirrors[team.in_group])
                : SUM_SLICE(team, a, &product, number);
        store_slice(team, a, &product, number, sum);
    }
    STORE_DOTS(team, product);
}
)CL"
