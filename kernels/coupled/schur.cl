#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file schur{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/coupled/schur.cl"
// `first` starts with all bits set.
KERNEL void find_first_zero(ulong n, global const value_t* diagonal, global uint* first) {
    FOR_EACH (i, n)
        if (is_zero(diagonal[i]) && (i == 0 || !is_zero(diagonal[i - 1])))
            atomic_min(first, (uint)i);
}

// The diagonal of D - C W B over that of the mass matrix, summed over the rows in which C has
// entries; its imaginary part; and the number of those rows. `inverses` is W, and BT the transpose
// of B.
KERNEL void compare_with_mass(ulong n, NAMED_CSR(c), NAMED_CSR(bt), global const value_t* inverses,
                              global const value_t* d, global const value_t* mass_inverses,
                              global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t ratios = ZERO, rows = ZERO;
    FOR_EACH (row, n) {
        value_t sum = ZERO;
        const index_t end = bt_offsets[row + 1];
        for (index_t entry = c_offsets[row]; entry < c_offsets[row + 1]; ++entry) {
            const index_t column = c_columns[entry];
            const index_t mirror = first_not_below(bt_columns, bt_offsets[row], end, column);
            if (mirror != end && bt_columns[mirror] == column)
                sum = multiply_add(multiply(c_values[entry], inverses[column]), bt_values[mirror],
                                   sum);
        }
        if (is_zero(sum)) continue;
        ratios = multiply_add(d[row] - sum, mass_inverses[row], ratios), rows += from_real(1);
    }
    store_partial(sg, SUM, ratios, partials);
    store_partial(sg, SUM, from_real(imaginary_part(ratios)), CHANNEL(partials, 1));
    store_partial(sg, SUM, rows, CHANNEL(partials, 2));
}
)CL"};
}
