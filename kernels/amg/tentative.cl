#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_tentative{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/amg/tentative.cl"
// Builds the tentative prolongation. `shape` has the rows of a node and the number of vectors.

KERNEL void fill_constants(ulong n, ulong block, global value_t* vectors) {
    FOR_EACH (i, n) vectors[i] = from_real(i / block % block == i % block);
}

KERNEL void sample_evenly(ulong n, ulong bound, global index_t* list) {
    FOR_EACH (i, n) list[i] = (2 * i + 1) * bound / (2 * n);
}

KERNEL void count_spread(ulong n, ulong2 shape, global const index_t* aggregates,
                         global index_t* lengths) {
    FOR_EACH (row, n) lengths[row] = aggregates[row / shape.s0] == NO_INDEX ? 0 : shape.s1;
}

KERNEL void fill_spread(ulong n, ulong2 shape, global const index_t* aggregates,
                        global const real_t* roots, global const value_t* vectors, CSR_RESULT(t)) {
    FOR_EACH (row, n) {
        const index_t first = t_offsets[row], length = t_offsets[row + 1] - first;
        for (uint c = 0; c < length; ++c) {
            t_columns[first + c] = aggregates[row / shape.s0] * shape.s1 + c;
            t_values[first + c] = roots && roots[row] == 0 ? ZERO : vectors[row * shape.s1 + c];
        }
    }
}

// An aggregate's rows, by where each starts among the values.
typedef struct {
    global const index_t* starts;
    index_t rows;
    global value_t* values;
} part_t;

#define FOR_EACH_MEMBER(row, part)                                                                 \
    for (index_t member = 0, row; member < part.rows && (row = part.starts[member], true); ++member)

INLINE value_t dot_columns(part_t part, uint one, uint other) {
    value_t sum = ZERO;
    FOR_EACH_MEMBER (row, part)
        sum = multiply_add(conjugate(part.values[row + one]), part.values[row + other], sum);
    return sum;
}

// Gram-Schmidt, twice over, a work-item per aggregate. A vector that depends on those before it
// there leaves a column of zeros. `offsets` and `order` are those of the transposed pattern.
KERNEL void orthonormalise(ulong n, uint count, real_t least_share, global const index_t* offsets,
                           global const index_t* order, global value_t* values,
                           global value_t* coarse) {
    FOR_EACH (aggregate, n) {
        const index_t first = offsets[aggregate * count];
        const part_t part = {order + first, offsets[aggregate * count + 1] - first, values};
        global value_t* const r = coarse + aggregate * count * count;
        for (uint c = 0; c < count; ++c) {
            const real_t given = sqrt(real_part(dot_columns(part, c, c)));
            for (uint turn = 0; turn < 2 * c; ++turn) {
                const uint earlier = turn % c;
                const value_t along = dot_columns(part, earlier, c);
                FOR_EACH_MEMBER (row, part)
                    values[row + c] -= multiply(along, values[row + earlier]);
                r[earlier * count + c] += along;
            }
            const real_t left = c == 0 ? given : sqrt(real_part(dot_columns(part, c, c)));
            const bool is_new = left > least_share * given;
            FOR_EACH_MEMBER (row, part) values[row + c] = is_new ? values[row + c] / left : ZERO;
            r[c * count + c] = from_real(is_new ? left : 0);
        }
    }
}
)CL"};
}
