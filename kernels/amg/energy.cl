#pragma once
#include "blocks.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_energy{
.needs = {amg_blocks},
.constants = "VECTORS",
.text = R"CL(
#line 9 "kernels/amg/energy.cl"
// Steps that lower the energy of a prolongation's columns: a work-item per row. Its blocks are
// `height` x VECTORS.

// P = T - omega W A T, where P holds A T at first.
KERNEL void smooth_tentative(ulong n, uint height, real_t omega, global const value_t* weights,
                             NAMED_CSR(t), CSR_RESULT(p)) {
    FOR_EACH (row, n) {
        const span_t own = SPAN(t, row / height), span = SPAN(p, row / height);
        const value_t gain = -omega * weights[row];
        NOT_UNROLLED for (index_t block = span.first; block < span.first + span.count; ++block) {
            const bool is_own = own.count != 0 && t_columns[own.first] == p_columns[block];
            const index_t to = block_row(span, block, row % height, height, VECTORS);
            const index_t from = block_row(own, own.first, row % height, height, VECTORS);
            for (uint c = 0; c < VECTORS; ++c)
                p_values[to + c] =
                    multiply_add(gain, p_values[to + c], is_own ? t_values[from + c] : ZERO);
        }
    }
}

// Its small matrix stays in registers.
#if VECTORS <= 6
#define FOR_EACH_VECTOR(k) UNROLLED for (uint k = 0; k < VECTORS; ++k)

// With G = A P on P's pattern, and the coarse near-null vectors B that a row of P meets:
//     P -= omega W G (I - B (B^H B)^-1 B^H)
// The projection leaves P B as it is.
KERNEL void lower_energy(ulong n, uint height, real_t omega, global const value_t* weights,
                         global const value_t* restrict coarse, global const value_t* restrict g,
                         CSR_RESULT(p)) {
    FOR_EACH (row, n) {
        const span_t span = SPAN(p, row / height);
        const index_t start = block_row(span, span.first, row % height, height, VECTORS);
        const index_t length = span.count * VECTORS;
#define B_ROW(j)                                                                                   \
    (coarse + ((ulong)p_columns[span.first + j / VECTORS] * VECTORS + j % VECTORS) * VECTORS)

        // y (B^H B) = g B
        value_t gram[VECTORS][VECTORS], y[VECTORS];
        FOR_EACH_VECTOR(k) {
            y[k] = ZERO;
            FOR_EACH_VECTOR(l) gram[k][l] = ZERO;
        }
        for (index_t j = 0; j < length; ++j) {
            global const value_t* const b = B_ROW(j);
            FOR_EACH_VECTOR(k) {
                y[k] = multiply_add(g[start + j], b[k], y[k]);
                FOR_EACH_VECTOR(l) gram[k][l] = multiply_add(b[k], conjugate(b[l]), gram[k][l]);
            }
        }
        // Gauss-Jordan steps, which pass over a vector that depends on the others here.
        real_t inverses[VECTORS];
        FOR_EACH_VECTOR(k) inverses[k] = real_part(gram[k][k]);
        FOR_EACH_VECTOR(k) {
            const real_t pivot = real_part(gram[k][k]);
            inverses[k] = pivot > 0x1p-43f * inverses[k] ? 1 / pivot : 0;
            FOR_EACH_VECTOR(e) {
                if (e == k) continue;
                const value_t factor = -gram[e][k] * inverses[k];
                y[e] = multiply_add(factor, y[k], y[e]);
                FOR_EACH_VECTOR(l)
                if (l > k) gram[e][l] = multiply_add(factor, gram[k][l], gram[e][l]);
            }
        }
        FOR_EACH_VECTOR(k) y[k] *= -inverses[k];

        const value_t gain = -omega * weights[row];
        for (index_t j = 0; j < length; ++j) {
            global const value_t* const b = B_ROW(j);
            value_t projected = g[start + j];
            FOR_EACH_VECTOR(k) projected = multiply_add(y[k], conjugate(b[k]), projected);
            p_values[start + j] = multiply_add(gain, projected, p_values[start + j]);
        }
    }
}
#endif
)CL"};
}
