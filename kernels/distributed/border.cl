#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file border{
.text = R"CL(
#line 6 "kernels/distributed/border.cl"
// The border is the rows that have entries in the halo block. `rows` lists them, and `terms` has
// that block's product.

// Y += terms, or with weights Y -= diag(weights) terms. A work-item per term.
KERNEL void add_to_border(ulong n, ulong width, global const index_t* rows,
                          global const value_t* terms, global const value_t* weights,
                          global value_t* y, ulong offset, ulong2 steps) {
    FOR_EACH (term, n) {
        const ulong k = width == 1 ? term : term / width;
        y[offset + rows[k] * steps.s0 + (term - k * width) * steps.s1] +=
            weights ? -multiply(weights[rows[k]], terms[term]) : terms[term];
    }
}

// `bits` starts as zeros.
KERNEL void mark_border(ulong n, global const index_t* rows, global uint* bits) {
    FOR_EACH (k, n) atomic_or(bits + rows[k] / 32, 1U << rows[k] % 32);
}
)CL"};
}
