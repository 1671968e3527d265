#pragma once
#include "../formats/row_lanes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_tentative{
.needs = {row_lanes},
.text = R"CL(
#line 8 "kernels/amg/tentative.cl"
// Builds the tentative prolongation. `shape` has the rows of a node and the number of vectors.

KERNEL void fill_constants(ulong n, ulong block, global value_t* vectors) {
    FOR_EACH (i, n) vectors[i] = from_real(i / block % block == i % block);
}

KERNEL void sample_evenly(ulong n, ulong first, ulong count, global index_t* list) {
    FOR_EACH (i, n) list[i] = first + (2 * i + 1) * count / (2 * n);
}

KERNEL void count_members(ulong n, global const index_t* aggregates, global index_t* lengths) {
    FOR_EACH (node, n) lengths[node] = aggregates[node] != NO_INDEX;
}

// A work-item per value of the vectors.
KERNEL void fill_spread(ulong n, ulong2 shape, global const index_t* aggregates,
                        global const real_t* roots, global const value_t* vectors, CSR_RESULT(t)) {
    const uint block_size = shape.s0 * shape.s1;
    FOR_EACH (i, n) {
        const ulong node = i / block_size;
        if (aggregates[node] == NO_INDEX) continue;
        const index_t block = t_offsets[node];
        if (i % block_size == 0) t_columns[block] = aggregates[node];
        t_values[block * block_size + i % block_size] =
            roots && roots[i / shape.s1] == 0 ? ZERO : vectors[i];
    }
}

// Visits the rows of an aggregate's blocks, which `order` lists, by where each starts.
#define FOR_EACH_MEMBER(row)                                                                       \
    FOR_EACH_IN_ROW (member, aggregate)                                                            \
    NOT_UNROLLED for (index_t r = 0, row = order[member] * height * count; r < height;             \
                      ++r, row += count)

// Gram-Schmidt, twice over, on the rows of T's transposed pattern. A vector that depends on those
// before it in an aggregate leaves a column of zeros there. `coarse` starts as zeros.
KERNEL void orthonormalise(ROWS, ulong2 shape, real_t least_share, global const index_t* order,
                           global value_t* coarse) {
    DECLARE_SUB_GROUP(sg);
    const uint height = shape.s0, count = shape.s1;
    FOR_EACH_ROW (aggregate) {
        global value_t* const factor = coarse + aggregate * count * count;
        OVER_LANES for (uint c = 0; c < count; ++c) {
            // The first and the last turn find the column's norm, and the others a part to remove.
            real_t given = 0, left = 0;
            OVER_LANES for (uint turn = 0; turn < 2 * c + 2; ++turn) {
                const uint other = turn == 0 || turn == 2 * c + 1 ? c : (turn - 1) % c;
                value_t along = ZERO;
                FOR_EACH_MEMBER (row)
                    along = multiply_add(conjugate(values[row + other]), values[row + c], along);
                along = ROW_SUM(along);
                if (other == c) {
                    left = sqrt(real_part(along)), given = fmax(given, left);
                } else {
                    FOR_EACH_MEMBER (row) values[row + c] -= multiply(along, values[row + other]);
                    if (LEADS(aggregate)) factor[other * count + c] += along;
                }
            }
            const bool is_new = left > least_share * given;
            FOR_EACH_MEMBER (row) values[row + c] = is_new ? values[row + c] / left : ZERO;
            if (LEADS(aggregate)) factor[c * count + c] = from_real(is_new ? left : 0);
        }
    }
}
)CL"};
}
