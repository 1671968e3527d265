#pragma once
#include "../../formats/readers/reader.cl"
#include "patterns.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file spgemm_operands{
.needs = {reader, spgemm_patterns},
.constants = "BOTH_BY_ROW",
.text = R"CL(
#line 10 "kernels/operations/spgemm/operands.cl"
// How a kernel takes A and B, each in its own format. Follows B's row reader.

INLINE value_t right_value(matrix_t b, index_t row, index_t entry) {
    return VALUE_AT(b, row, entry);
}

// Each argument adds to the cost of a launch, so those of other formats are left out if they can
// be.
#if BOTH_BY_ROW
#define OPERAND(a) PATTERN(a), global const value_t* restrict a##_values
#define MATRIX_OF(a)                                                                               \
    { a##_offsets, .values = (global value_t*)a##_values }
#else
#define OPERAND(a)                                                                                 \
    PATTERN(a), global const value_t *restrict a##_values, ulong a##_cols, ulong2 a##_layout,      \
        global const index_t *restrict a##_stored, global const index_t *restrict a##_table,       \
        global const index_t *restrict a##_second_table
#define MATRIX_OF(a)                                                                               \
    {                                                                                              \
        a##_offsets, a##_stored, a##_table, a##_second_table, (global value_t*)a##_values,         \
            a##_cols, a##_layout.s0, a##_layout.s1                                                 \
    }
#endif

// Declares the pattern `a` and the reader's `a_matrix`.
#define DECLARE_OPERAND(a)                                                                         \
    DECLARE_PATTERN(a);                                                                            \
    const matrix_t a##_matrix = MATRIX_OF(a)
)CL"};
}
