#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file links{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/operations/links.cl"
// The entries of a square matrix as links between its rows. One is strong if it exceeds the share
// `weak` of the largest magnitude in its row.

#define LINKS CSR_MATRIX, global const real_t *largest, real_t weak

// Zero unless it is stored.
INLINE value_t entry_at(csr_t a, index_t row, index_t column) {
    const index_t end = a.row_offsets[row + 1];
    const index_t place = first_not_below(a.columns, a.row_offsets[row], end, column);
    return place != end && a.columns[place] == column ? a.values[place] : ZERO;
}

#define IS_STRONG(value, row) (magnitude(value) > weak * largest[row])
// What is smaller still is the rounding of a zero, of which finite elements leave many.
#define IS_WEAK(value, row) (!IS_STRONG(value, row) && magnitude(value) > 1e-15f * largest[row])
)CL"};
}
