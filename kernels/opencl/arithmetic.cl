#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file arithmetic{
.text = R"CL(
#line 6 "kernels/opencl/arithmetic.cl"
// Arithmetic on value_t, so that one kernel text serves real, complex and integer values.
// The preamble gives value_t, its real_t, the unsigned index_t, IS_COMPLEX and IS_INTEGER.

#define INLINE static inline __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define UNROLLED _Pragma("unroll")
#define NOT_UNROLLED _Pragma("unroll 1")

// Fails the build unless a struct has the size that the host allocates for it.
#define CHECK_SIZE(type, bytes)                                                                    \
    typedef char type##_has_the_hosts_size[sizeof(type) == (bytes) ? 1 : -1]

#define ZERO ((value_t)(0))
// The -1 of padding, above every valid index.
#define NO_INDEX (~(index_t)0)

#if IS_COMPLEX

INLINE value_t add(value_t a, value_t b) {
    return a + b;
}
INLINE value_t multiply(value_t a, value_t b) {
    return (value_t)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
INLINE value_t conjugate(value_t a) {
    return (value_t)(a.x, -a.y);
}
INLINE bool is_zero(value_t a) {
    return a.x == 0 && a.y == 0;
}
INLINE real_t real_part(value_t a) {
    return a.x;
}
INLINE real_t imaginary_part(value_t a) {
    return a.y;
}
INLINE value_t from_real(real_t a) {
    return (value_t)(a, (real_t)0);
}

#else

#if IS_INTEGER
// Signed overflow is undefined; through bits_t it wraps.
INLINE value_t add(value_t a, value_t b) {
    return (value_t)((bits_t)a + (bits_t)b);
}
INLINE value_t multiply(value_t a, value_t b) {
    return (value_t)((bits_t)a * (bits_t)b);
}
#else
INLINE value_t add(value_t a, value_t b) {
    return a + b;
}
INLINE value_t multiply(value_t a, value_t b) {
    return a * b;
}
#endif
INLINE value_t conjugate(value_t a) {
    return a;
}
INLINE bool is_zero(value_t a) {
    return a == 0;
}
INLINE real_t real_part(value_t a) {
    return a;
}
INLINE real_t imaginary_part(value_t a) {
    return 0;
}
INLINE value_t from_real(real_t a) {
    return a;
}

#endif

INLINE value_t multiply_add(value_t a, value_t b, value_t sum) {
#if IS_COMPLEX || IS_INTEGER
    return add(multiply(a, b), sum);
#else
    return a * b + sum; // one expression, which the compiler may fuse
#endif
}

#if !IS_INTEGER
INLINE real_t magnitude(value_t a) {
#if IS_COMPLEX
    return isnan(a.x) || isnan(a.y) ? NAN : hypot(a.x, a.y);
#else
    return fabs(a);
#endif
}
#endif

#if !IS_INTEGER && !IS_COMPLEX
// Never less than the exact sum. Knuth's two-sum finds the error.
INLINE value_t sum_rounded_up(value_t a, value_t b) {
    const value_t sum = a + b, from_b = sum - a;
    return (a - (sum - from_b)) + (b - from_b) > 0 ? nextafter(sum, (value_t)INFINITY) : sum;
}
#endif

// For operands of any value type. NaN does not differ from NaN.
#define IN_ANY_PART(holds) any((holds) | -(holds))
#define DIFFERS(a, b) IN_ANY_PART(((a) != (b)) & (((a) == (a)) | ((b) == (b))))

// A value as the 32-bit words that shuffles and atomics move.
#define VALUE_WORDS (sizeof(value_t) / sizeof(uint))
typedef union {
    value_t value;
    uint words[VALUE_WORDS];
} value_words;
)CL"};
}
