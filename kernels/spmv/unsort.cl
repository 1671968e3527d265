R"CL(
#line 3 "kernels/spmv/unsort.cl"
// Finishes a product that has left the sum of row i at `places[i]`: a work-item per row.
KERNEL void unsort_sums(ulong n, global const index_t* restrict places,
                        global const value_t* restrict sums, PRODUCT_PARAMETERS) {
    DECLARE_TEAM(team);
    DECLARE_PRODUCT(product);
    FOR_EACH (row, n) store_row(&product, row, sums[places[row]]);
    STORE_DOTS(team, product);
}
)CL"
