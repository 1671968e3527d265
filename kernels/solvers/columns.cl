#pragma once
#include "../dense/interleaved.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file columns{
.needs = {interleaved},
.text = R"CL(
#line 8 "kernels/solvers/columns.cl"
// The vector work of methods that take the columns of interleaved blocks in lock step. Each column
// has scalars of its own.

// y = a u + b v + c w, with a, b and c one after the other in `factors`. y may be any of the three.
// A vector whose factor is zero is not read, so it may be missing, or hold NaN.
KERNEL void combine_columns(ulong rows, global const value_t* restrict factors,
                            global const value_t* u, global const value_t* v,
                            global const value_t* w, global value_t* y) {
    value_t a[OWN], b[OWN], c[OWN];
    FOR_EACH_OWN (j) {
        a[j] = factors[OWN_COLUMN(j)];
        b[j] = factors[WIDTH + OWN_COLUMN(j)];
        c[j] = factors[2 * WIDTH + OWN_COLUMN(j)];
    }
    FOR_EACH_IN_ROWS(item, j, rows) {
        const ulong i = ELEMENT_OF(item, j);
        const value_t u_i = is_zero(a[j]) ? ZERO : u[i], v_i = is_zero(b[j]) ? ZERO : v[i],
                      w_i = is_zero(c[j]) ? ZERO : w[i];
        y[i] = multiply_add(a[j], u_i, multiply_add(b[j], v_i, multiply(c[j], w_i)));
    }
}

// u . y and v . y, in WIDTH channels each. v may be missing.
KERNEL void dot_columns(ulong rows, uint conjugates, global const value_t* restrict u,
                        global const value_t* restrict v, global const value_t* restrict y,
                        global value_t* restrict partials) {
    DECLARE_SUB_GROUP(sg);
    local value_t room[GROUP_SIZE];
    value_t with_u[OWN], with_v[OWN];
    FOR_EACH_OWN (j) with_u[j] = with_v[j] = ZERO;
    FOR_EACH_IN_ROWS(item, j, rows) {
        const ulong i = ELEMENT_OF(item, j);
        const value_t u_i = u[i], v_i = v ? v[i] : ZERO, y_i = y[i];
        with_u[j] = multiply_add(conjugates ? conjugate(u_i) : u_i, y_i, with_u[j]);
        with_v[j] = multiply_add(conjugates ? conjugate(v_i) : v_i, y_i, with_v[j]);
    }
    store_column_partials(sg, SUM, with_u, room, partials);
    store_column_partials(sg, SUM, with_v, room, CHANNEL(partials, WIDTH));
}

// |y|^2 and |diag(weights) y|^2, in the same way.
KERNEL void square_columns(ulong rows, global const value_t* restrict weights,
                           global const value_t* restrict y, global value_t* restrict partials) {
    DECLARE_SUB_GROUP(sg);
    local value_t room[GROUP_SIZE];
    value_t plain[OWN], weighted[OWN];
    FOR_EACH_OWN (j) plain[j] = weighted[j] = ZERO;
    FOR_EACH_IN_ROWS(item, j, rows) {
        const value_t y_i = y[ELEMENT_OF(item, j)], w_y = real_part(weights[ROW_OF(item)]) * y_i;
        plain[j] = multiply_add(conjugate(y_i), y_i, plain[j]);
        weighted[j] = multiply_add(conjugate(w_y), w_y, weighted[j]);
    }
    store_column_partials(sg, SUM, plain, room, partials);
    store_column_partials(sg, SUM, weighted, room, CHANNEL(partials, WIDTH));
}
)CL"};
}
