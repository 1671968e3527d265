R"CL(
#line 3 "kernels/solvers/null_space.cl"
// Takes a vector's part along a unit vector out of it. Without `unit`, that is the constant one.

KERNEL void measure_along(ulong n, global const value_t* unit, VECTOR(x),
                          global value_t* partials) {
    DECLARE_TEAM(team);
    value_t sum = ZERO;
    FOR_EACH (i, n) sum += unit ? multiply(conjugate(unit[i]), AT(x, i)) : AT(x, i);
    store_partial(team, SUM, sum, partials);
}

KERNEL void remove_along(ulong n, ulong total, global const value_t* unit, VECTOR(x),
                         global value_t* partials) {
    DECLARE_TEAM(team);
    const value_t along = total_of(team, SUM, partials, get_num_groups(0));
    FOR_EACH (i, n) AT(x, i) -= unit ? multiply(along, unit[i]) : along / (real_t)total;
}
)CL"
