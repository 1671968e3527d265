#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file operator_helpers{
.text = R"CL(
#line 6 "kernels/opencl/operator_helpers.cl"
// Comes before a user's operators: their parameters' values, and what the built-in ones call.

typedef struct {
    ulong words[ARGUMENT_WORDS];
} arguments_t;

#if IS_COMPLEX

// OpenCL C would copy a real number to both parts of a pair.
#define AS_COMPLEX(a) (vec_step(a) == 1 ? from_real(((value_t)(a)).x) : (value_t)(a))
#define add(a, b) add(AS_COMPLEX(a), AS_COMPLEX(b))
#define multiply(a, b) multiply(AS_COMPLEX(a), AS_COMPLEX(b))
#define conjugate(a) conjugate(AS_COMPLEX(a))

#else // complex numbers have no order, so operators that need one do not compile for them

INLINE value_t smaller(value_t a, value_t b) {
    return b < a ? b : a;
}
INLINE value_t larger(value_t a, value_t b) {
    return b > a ? b : a;
}

// The largest integer stands for infinity.
INLINE value_t path_length(value_t a, value_t b) {
#if IS_INTEGER
    const value_t endless = ~(bits_t)0 >> 1;
    return max(a, b) == endless ? endless : add_sat(a, b);
#else
    return a + b;
#endif
}

#endif
)CL"};
}
