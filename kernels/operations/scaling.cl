#pragma once
#include "../formats/pieces.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file scaling{
.needs = {pieces},
.constants = "REAL_FACTORS",
.text = R"CL(
#line 9 "kernels/operations/scaling.cl"
// Multiplies each entry by the factor of its row or of its column. With
// REAL_FACTORS, the factors are real although the values are not.
#if REAL_FACTORS
typedef real_t factor_t;
#define scaled(value, factor) ((value) * (factor))
#else
typedef value_t factor_t;
#define scaled multiply
#endif

KERNEL void scale_entries(ulong n, MATRIX, PIECES, uint by_column, global const factor_t* factors,
                          ulong2 factors_view) {
    DECLARE_MATRIX(a);
    FOR_EACH_STORED (a, task, k, n) {
        global value_t* const value = values + slot_at(a, task.row, k);
        *value =
            scaled(*value, AT(factors, by_column ? column_at(a, task.row, k) : task.row.number));
    }
}
)CL"};
}
