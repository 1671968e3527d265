#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file combine_entries{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/operations/combine.cl"
// Element-wise operations on two matrices of one shape. A work-item per entry searches the other
// matrix's row, so uneven rows cost nothing extra.

// The first of the row's entries that is not left of `column`.
#define MEETING(a, row, column)                                                                    \
    first_not_below(a##_columns, a##_offsets[row], a##_offsets[row + 1], column)
#define IS_AT(a, row, entry, column)                                                               \
    ((entry) < a##_offsets[row + 1] && a##_columns[entry] == (column))

// Flags the entries of A that B has too, and multiplies them.
KERNEL void multiply_shared(NAMED_CSR(a), NAMED_CSR(b), global index_t* flags,
                            global value_t* products) {
    FOR_EACH_ENTRY (entry, row, a_size, a_offsets) {
        const index_t other = MEETING(b, row, a_columns[entry]);
        const bool is_shared = IS_AT(b, row, other, a_columns[entry]);
        flags[entry] = is_shared;
        if (is_shared) products[entry] = multiply(a_values[entry], b_values[other]);
    }
}

// Flags the entries of B that A lacks.
KERNEL void flag_new(NAMED_CSR(a), NAMED_CSR(b), global index_t* flags) {
    FOR_EACH_ENTRY (entry, row, b_size, b_offsets) {
        const index_t other = MEETING(a, row, b_columns[entry]);
        flags[entry] = !IS_AT(a, row, other, b_columns[entry]);
    }
}

// A factor of zero hides NaN, and a factor of one keeps a complex infinity as it is.
INLINE value_t scaled(value_t factor, value_t value) {
    if (is_zero(factor)) return ZERO;
    return real_part(factor) == 1 && imaginary_part(factor) == 0 ? value : multiply(factor, value);
}

KERNEL void add_alike(ulong n, value_t alpha, global const value_t* a, value_t beta,
                      global const value_t* b, global value_t* c) {
    FOR_EACH (entry, n) c[entry] = add(scaled(alpha, a[entry]), scaled(beta, b[entry]));
}

// `news` is the scan of those flags. Before an entry of C lie some of A's and some new ones.
KERNEL void add_unlike(value_t alpha, NAMED_CSR(a), value_t beta, NAMED_CSR(b),
                       global const index_t* news, CSR_RESULT(c)) {
    FOR_EACH (row, a_size.s0 + 1) c_offsets[row] = a_offsets[row] + news[b_offsets[row]];
    FOR_EACH_ENTRY (entry, row, a_size, a_offsets) {
        const index_t column = a_columns[entry], other = MEETING(b, row, column);
        const value_t own = scaled(alpha, a_values[entry]);
        c_columns[entry + news[other]] = column;
        c_values[entry + news[other]] =
            IS_AT(b, row, other, column) ? add(own, scaled(beta, b_values[other])) : own;
    }
    FOR_EACH_ENTRY (entry, row, b_size, b_offsets) {
        if (news[entry + 1] == news[entry]) continue;
        const index_t place = MEETING(a, row, b_columns[entry]) + news[entry];
        c_columns[place] = b_columns[entry], c_values[place] = scaled(beta, b_values[entry]);
    }
}
)CL"};
}
