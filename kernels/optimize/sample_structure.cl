#pragma once
#include "../formats/csr.cl"
#include "structure.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file sample_structure{
.needs = {csr, structure},
.text = R"CL(
#line 9 "kernels/optimize/sample_structure.cl"
// Samples a matrix for a stencil or for symmetry.

// A work-item per sample: whether an entry of a square matrix has an equal mirror image.
KERNEL void sample_symmetry(ulong n, CSR_MATRIX, global uint* is_mirrored) {
    FOR_EACH (i, n) {
        const index_t entry = sampled(i, size.s1), column = columns[entry];
        const index_t row = row_of(entry, 0, size.s0, row_offsets), end = row_offsets[column + 1];
        const index_t image = first_not_below(columns, row_offsets[column], end, row);
        is_mirrored[i] =
            image != end && columns[image] == row && same_bits(values[image], values[entry]);
    }
}

// A work-item per sample, which is three numbers: a slice's kind, its first step and its steps.
// The kind is 1 if it may be symmetric, a hash above that if it is a stencil, and else 0.
KERNEL void sample_slices(ulong n, ulong count, global const slice_t* slices,
                          global const step_t* steps, global const value_t* values,
                          ulong table_start, global ulong* samples) {
    FOR_EACH (i, n) {
        const slice_t slice = slices[sampled(i, count)];
        const bool is_stencil =
            slice.code_bytes == 0 && slice.value_form == SHARED && slice.steps < 32;
        ulong hash = 0;
        for (index_t s = slice.first_step; is_stencil && s < slice.first_step + slice.steps; ++s) {
            const value_words value = {values[table_start + s]};
            hash = hash * 1000003 + steps[s].base;
            for (uint w = 0; w < VALUE_WORDS; ++w) hash = hash * 1000003 + value.words[w];
        }
        samples[3 * i] = is_stencil ? hash << 2 | 2 : may_be_symmetric(slice);
        samples[3 * i + 1] = slice.first_step, samples[3 * i + 2] = slice.steps;
    }
}
)CL"};
}
