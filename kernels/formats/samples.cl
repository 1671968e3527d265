#pragma once
#include "csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file pattern_samples{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/formats/samples.cl"
// What samples of a pattern tell: the unknowns of a node, the side of its cells, and how scattered
// its columns are. A first solve asks all three, so they share a program.

// Whether the `side` rows of a node have entries in the same blocks of columns, and fill most of
// those. Assembly often drops the zeros of a block.
INLINE bool is_node(csr_t a, index_t first_row, uint side) {
    enum { LONGEST = 2048 };
    const index_t begin = a.row_offsets[first_row], end = a.row_offsets[first_row + 1];
    const index_t all_end = a.row_offsets[first_row + side];
    if (all_end - begin > LONGEST * side) return false;
    index_t blocks = 0, strays = 0;
    for (index_t entry = begin; entry < end; ++entry)
        blocks += entry == begin || a.columns[entry] / side != a.columns[entry - 1] / side;
    for (index_t entry = end; entry < all_end; ++entry) {
        const index_t left = a.columns[entry] / side * side;
        const index_t at = first_not_below(a.columns, begin, end, left);
        strays += at == end || a.columns[at] - left >= side;
    }
    const index_t inside = all_end - begin - strays;
    return 10 * strays <= inside && 5 * inside >= 3 * blocks * side * side;
}

// A work-item per sample sets a bit for each side up to `most` that its node fits, or sets none if
// its row is a fixed unknown's.
KERNEL void sample_nodes(ulong n, CSR_MATRIX, uint most, global uint* fitting) {
    DECLARE_CSR(a);
    FOR_EACH (i, n) {
        const index_t row = sampled(i, a.rows);
        uint sides = 0;
        for (uint side = 1; side <= most && row_offsets[row + 1] - row_offsets[row] > 1; ++side)
            if (a.rows % side == 0 && (side == 1 || is_node(a, row / side * side, side)))
                sides |= 1U << side;
        fitting[i] = sides;
    }
}

INLINE index_t common_divisor(index_t a, index_t b) {
    while (b != 0) {
        const index_t rest = a % b;
        a = b, b = rest;
    }
    return a;
}

// A work-item per sampled row finds the side of the cells that the start of the row would fill: it
// divides every column at which a run of entries starts or stops. 0 for an empty row.
KERNEL void sample_sides(ulong n, CSR_PATTERN, global const index_t* columns, global uint* sides) {
    enum { LOOKED_AT = 160 };
    FOR_EACH (i, n) {
        const ulong spacing = size.s0 / n; // the jitter keeps the samples out of step with a grid
        const index_t row = i * spacing + (i * 2654435761U >> 8) % spacing;
        const index_t begin = row_offsets[row], end = row_offsets[row + 1];
        index_t side = begin < end ? columns[end - 1] + 1 : 0;
        for (index_t k = begin; k < min(end, begin + LOOKED_AT) && side != 1; ++k) {
            const index_t column = columns[k];
            if (k == begin || columns[k - 1] + 1 != column) side = common_divisor(column, side);
            if (k + 1 == end || columns[k + 1] != column + 1)
                side = common_divisor(column + 1, side);
        }
        sides[i] = side;
    }
}

INLINE bool has_column_near(csr_t a, index_t row, index_t column, index_t reach) {
    const index_t end = a.row_offsets[row + 1];
    const index_t found =
        first_not_below(a.columns, a.row_offsets[row], end, sub_sat(column, reach));
    return found != end && a.columns[found] <= column + reach;
}

// A work-item per sample: whether an entry is far from the one before it, and from all those of the
// few rows before. Without `order`, the rows are taken as they are.
KERNEL void sample_scatter(ulong n, CSR_PATTERN, global const index_t* columns,
                           global const index_t* order, global const index_t* places,
                           global uint* is_scattered) {
    enum { SECTOR = 4, LINE = 16, ROWS_BEFORE = 4 };
    const csr_t a = {size.s0, size.s1, row_offsets, columns, 0};
    FOR_EACH (i, n) {
        const index_t entry = sampled(i, a.entries), column = columns[entry];
        const index_t row = row_of(entry, 0, a.rows, row_offsets),
                      place = order ? places[row] : row;
        bool is_near = entry != row_offsets[row] && column - columns[entry - 1] < SECTOR;
        for (index_t k = sub_sat(place, (index_t)ROWS_BEFORE); k < place; ++k)
            is_near |= has_column_near(a, order ? order[k] : k, column, LINE);
        is_scattered[i] = !is_near;
    }
}
)CL"};
}
