#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file operators{
.text = R"CL(
#line 6 "kernels/opencl/operators.cl"
// Puts a user's monoid and product in the place of add, ZERO and multiply, for all files after
// this.
//
// A kernel that may be given operators ends its parameters with ARGUMENTS. They travel in the
// sub-group, so whatever adds or multiplies has `sg` at hand.

#ifdef ARGUMENT_WORDS
#undef add
#undef multiply
#undef conjugate
#define WITH_OPERATORS 1
#define ARGUMENTS , arguments_t arguments
#define KEPT_ARGUMENTS , arguments
#else
#define WITH_OPERATORS 0
#define ARGUMENTS
#define KEPT_ARGUMENTS
#endif

// A product that ignores the matrix's values may be passed none.
#ifndef READS_VALUES
#define READS_VALUES 1
#endif
#define STORED(value) (READS_VALUES ? (value) : ZERO)

#ifdef IDENTITY
#define WITH_MONOID 1
#undef ZERO
#define ZERO IDENTITY
#define add(a, b) sum_operator(a, b, sg.arguments)
#else
#define WITH_MONOID 0
#endif

#ifdef X_GOES_FIRST
// Where x holds its fill value, there is no product.
INLINE value_t semiring_product(value_t a, value_t x, arguments_t arguments) {
#ifdef X_FILL
    if (!DIFFERS(x, X_FILL(arguments))) return ZERO;
#endif
    return product_operator(X_GOES_FIRST ? x : a, X_GOES_FIRST ? a : x, arguments);
}
#define multiply(a, x) semiring_product(a, x, sg.arguments)
#define multiply_add(a, x, sum) add(sum, multiply(a, x))
#endif
)CL"};
}
