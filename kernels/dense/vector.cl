#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file vector_operations{
.text = R"CL(
#line 6 "kernels/dense/vector.cl"
// Element-wise vector operations and the inner product. Operands are the same view or disjoint.

#if WITH_MONOID

KERNEL void clear(ulong n, VECTOR(y) ARGUMENTS) {
    FOR_EACH (i, n) AT(y, i) = ZERO;
}

#else

KERNEL void fill(ulong n, value_t value, VECTOR(y)) {
    FOR_EACH (i, n) AT(y, i) = value;
}

KERNEL void copy(ulong n, CONST_VECTOR(x), VECTOR(y)) {
    FOR_EACH (i, n) AT(y, i) = AT(x, i);
}

// An operand whose factor is zero is not read, so NaN in it does not spread.
KERNEL void axpby(ulong n, value_t alpha, CONST_VECTOR(x), value_t beta, VECTOR(y)) {
    FOR_EACH (i, n) {
        const value_t from_x = is_zero(alpha) ? ZERO : AT(x, i);
        const value_t from_y = is_zero(beta) ? ZERO : AT(y, i);
        AT(y, i) = multiply_add(alpha, from_x, multiply(beta, from_y));
    }
}

KERNEL void multiply_elements(ulong n, CONST_VECTOR(d), CONST_VECTOR(x), VECTOR(y)) {
    FOR_EACH (i, n) AT(y, i) = multiply(AT(d, i), AT(x, i));
}

KERNEL void inner_product(ulong n, CONST_VECTOR(x), CONST_VECTOR(y), global value_t* partials,
                          uint channel) {
    DECLARE_SUB_GROUP(sg);
    value_t sum = ZERO;
    FOR_EACH (i, n) sum = multiply_add(conjugate(AT(x, i)), AT(y, i), sum);
    store_partial(sg, SUM, sum, CHANNEL(partials, channel));
}

// For integers. The total is 1 if the vectors differ anywhere, else 0.
KERNEL void any_difference(ulong n, CONST_VECTOR(x), CONST_VECTOR(y), global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    bool differs = false;
    FOR_EACH (i, n) differs |= real_part(AT(x, i)) != real_part(AT(y, i));
    store_partial(sg, MAXIMUM, from_real(differs), partials);
}

#endif
)CL"};
}
