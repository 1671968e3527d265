R"CL(
#line 3 "kernels/solvers/jacobi.cl"
// Replaces each element by its reciprocal, or by zero if it has none that is finite and not zero.
// The total is 1 if that happened anywhere.
KERNEL void invert_elements(ulong n, global value_t* d, global value_t* partials) {
    DECLARE_TEAM(team);
    bool any_failed = false;
    FOR_EACH (i, n) {
#if IS_COMPLEX
        // Scaled first, because the squared magnitude may overflow or underflow.
        const real_t size = fmax(fabs(d[i].x), fabs(d[i].y));
        const value_t unit = d[i] / size;
        const value_t inverse = conjugate(unit) / (unit.x * unit.x + unit.y * unit.y) / size;
#else
        const value_t inverse = 1 / d[i];
#endif
        const bool failed =
            is_zero(inverse) || !isfinite(real_part(inverse)) || !isfinite(imaginary_part(inverse));
        d[i] = failed ? ZERO : inverse;
        any_failed |= failed;
    }
    store_partial(team, MAXIMUM, from_real(any_failed), partials);
}
)CL"
