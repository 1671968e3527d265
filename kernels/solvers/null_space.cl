#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file null_space{
.text = R"CL(
#line 6 "kernels/solvers/null_space.cl"
// Takes a vector's part along a unit vector out of it. Without `unit`, that is the constant one.

KERNEL void measure_along(ulong n, global const value_t* unit, VECTOR(x),
                          global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t sum = ZERO;
    FOR_EACH (i, n) sum += unit ? multiply(conjugate(unit[i]), AT(x, i)) : AT(x, i);
    store_partial(sg, SUM, sum, partials);
}

KERNEL void remove_along(ulong n, ulong total, global const value_t* unit, VECTOR(x),
                         global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    const value_t along = total_of(sg, SUM, partials, get_num_groups(0));
    FOR_EACH (i, n) AT(x, i) -= unit ? multiply(along, unit[i]) : along / (real_t)total;
}
)CL"};
}
