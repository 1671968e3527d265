#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file select_entries{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/operations/select.cl"
// Keeps some of a matrix's entries. `places` has a flag for each entry, and is then scanned.

// Keeps NaN.
KERNEL void flag_large(ulong n, global const value_t* values, real_t threshold,
                       global index_t* places) {
#if IS_INTEGER
    FOR_EACH (entry, n) places[entry] = abs(values[entry]) > (bits_t)threshold;
#else
    FOR_EACH (entry, n) places[entry] = !(magnitude(values[entry]) <= threshold);
#endif
}

// Keeps the entries that a smaller pattern has too, and any other that has since been given a
// value.
KERNEL void flag_given(CSR_MATRIX, global const index_t* given_offsets,
                       global const index_t* given_columns, global index_t* places) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t end = given_offsets[row + 1];
        const index_t at = first_not_below(given_columns, given_offsets[row], end, columns[entry]);
        places[entry] =
            (at != end && given_columns[at] == columns[entry]) || !is_zero(values[entry]);
    }
}

KERNEL void move_flagged(NAMED_CSR(a), global const index_t* places, CSR_RESULT(c)) {
    FOR_EACH (row, a_size.s0 + 1) c_offsets[row] = places[a_offsets[row]];
    FOR_EACH (entry, a_size.s1) {
        const index_t place = places[entry];
        if (places[entry + 1] != place)
            c_columns[place] = a_columns[entry], c_values[place] = a_values[entry];
    }
}
)CL"};
}
