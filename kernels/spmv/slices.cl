R"CL(
#line 3 "kernels/spmv/slices.cl"
// SpMV on the sliced layout: a team per slice.

KERNEL void multiply_slices(uint repeats, SLICED_MATRIX, PRODUCT_PARAMETERS) {
    DECLARE_TEAM(team);
    DECLARE_PRODUCT(product);
    DECLARE_SLICED(a);
    FOR_EACH_BATCH (batch) {
        const index_t number = batch * TEAMS_PER_GROUP + team.in_group;
        if (number * LANES >= a.rows) break;
        store_slice(team, a, &product, number, SUM_SLICE(team, a, &product, number));
    }
    STORE_DOTS(team, product);
}
)CL"
