#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file reciprocal{
.text = R"CL(
#line 6 "kernels/opencl/reciprocal.cl"
// Division, for real and complex values.

INLINE value_t reciprocal(value_t a) {
#if IS_COMPLEX
    // Scaled first, because the squared magnitude may overflow or underflow.
    const real_t size = fmax(fabs(a.x), fabs(a.y));
    const value_t unit = a / size;
    return conjugate(unit) / (unit.x * unit.x + unit.y * unit.y) / size;
#else
    return 1 / a;
#endif
}

// Whether a reciprocal came from a number that can be divided by.
INLINE bool is_usable(value_t inverse) {
    return !is_zero(inverse) && isfinite(real_part(inverse)) && isfinite(imaginary_part(inverse));
}

// The number of magnitude 1 that points as `a` does, or 1 for zero.
INLINE value_t direction_of(value_t a) {
    return is_zero(a) ? from_real(1) : a / magnitude(a);
}
)CL"};
}
