#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file lanczos{
.text = R"CL(
#line 6 "kernels/preconditioners/lanczos.cl"
// The vector work of Lanczos' method for M A, where M stands for A^-1. Its vectors are v = M u, and
// they are orthogonal as u . v measures them.

// Numbers between -1 and 1 without a pattern. With `inverses` of the diagonal, they are divided by
// the roots of those, and are 0 where that is. The n elements start at `first` of all.
KERNEL void fill_randomly(ulong n, ulong first, uint seed, global const value_t* inverses,
                          global value_t* start) {
    FOR_EACH (i, n) {
        uint bits = ((uint)(first + i) + 1) * 2654435761U ^ seed * 3266489917U;
        bits = (bits ^ bits >> 15) * 2246822519U;
        const real_t size = !inverses              ? 1
                            : is_zero(inverses[i]) ? 0
                                                   : rsqrt(magnitude(inverses[i]));
        start[i] = from_real((int)(bits ^ bits >> 13) * 0x1p-31f * size);
    }
}

KERNEL void lanczos_dots(ulong n, global const value_t* u, global const value_t* v,
                         global const value_t* a_v, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t u_dot_v = ZERO, v_dot_a_v = ZERO;
    FOR_EACH (i, n) {
        u_dot_v = multiply_add(conjugate(v[i]), u[i], u_dot_v);
        v_dot_a_v = multiply_add(conjugate(v[i]), a_v[i], v_dot_a_v);
    }
    store_partial(sg, SUM, u_dot_v, partials);
    store_partial(sg, SUM, v_dot_a_v, CHANNEL(partials, 1));
}

//     beta = sqrt|u . v|;  alpha = v . A v / u . v
//     u, old = (A v - alpha u) / beta - beta old, u / beta
// Both products are negative if A is.
KERNEL void lanczos_step(ulong n, uint step, global const value_t* partials,
                         global const value_t* a_v, global value_t* u, global value_t* old,
                         global real_t* coefficients) {
    DECLARE_SUB_GROUP(sg);
    const real_t square = real_part(total_of(sg, SUM, partials, get_num_groups(0)));
    const real_t energy = real_part(total_of(sg, SUM, CHANNEL(partials, 1), get_num_groups(0)));
    const real_t alpha = energy / square, beta = sqrt(fabs(square));
    if (get_global_id(0) == 0) coefficients[2 * step] = alpha, coefficients[2 * step + 1] = beta;
    FOR_EACH (i, n) {
        const value_t own = u[i] / beta;
        u[i] = a_v[i] / beta - alpha * own - (step == 0 ? ZERO : beta * old[i]);
        old[i] = own;
    }
}
)CL"};
}
