#pragma once
#include "../../formats/readers/reader.cl"
#include "nodes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_order{
.needs = {reader, trsv_nodes},
.constants = "STEPS",
.text = R"CL(
#line 10 "kernels/operations/triangular/order.cl"
// Puts a triangle's nodes in the order in which they are taken, and divides them among sub-groups.
// A work-item per row or node.

// A node's key is
//     ((block * depth + level) * 2 + (kind != PIECE)) * WIDTHS + log2(the node's lanes)
// so key / WIDTHS is its phase. The host calls WIDTHS keys_per_phase.
#define WIDTHS 8

// A piece of a long row has the STEPS * LANES entries of one round, or more if there would
// otherwise be too many pieces to join in one round.
INLINE index_t piece_length(index_t length) {
    return max((index_t)(STEPS * LANES), (length - 1) / (STEPS * LANES) + 1);
}

// Finds each row's entries in the strict triangle, and counts the pieces of those over `longest`.
// With the `count` `offsets` of some blocks on the diagonal, only entries inside those count.
KERNEL void find_triangle(ulong n, MATRIX, uint is_upper, ulong count,
                          global const index_t* offsets, ulong longest, global run_t* runs,
                          global index_t* pieces) {
    DECLARE_MATRIX(a);
    FOR_EACH (row, n) {
        const row_t whole = open_row(a, row);
        index_t begin = 0, end = whole.length;
        if (offsets) {
            const index_t next = first_not_below(offsets, 0, count, row + 1);
            begin = first_from(a, whole, begin, end, offsets[next - 1]);
            end = first_from(a, whole, begin, end, offsets[next]);
        }
        const index_t cut = first_from(a, whole, begin, end, row + is_upper);
        const run_t run = {row_offsets[row] + (is_upper ? cut : begin),
                           is_upper ? end - cut : cut - begin};
        runs[row] = run;
        if (pieces)
            pieces[row] =
                run.length > longest ? (run.length - 1) / piece_length(run.length) + 1 : 0;
    }
}

INLINE index_t key_of(index_t level, node_t node) {
    return (2 * level + (node.kind != PIECE)) * WIDTHS + width_bits_of(node, STEPS);
}

// Rows keep their numbers as nodes, and the pieces follow them. `pieces` has been scanned.
KERNEL void make_nodes(ulong n, global const run_t* runs, global const index_t* pieces,
                       global const uint* levels, ulong block_rows, ulong depth,
                       global node_t* nodes, global index_t* keys) {
    FOR_EACH (row, n) {
        const index_t level = (uint)row / (uint)block_rows * depth + (levels ? levels[row] : 0);
        node_t node = {row, WHOLE_ROW, runs[row]};
        if (pieces && pieces[row + 1] != pieces[row]) {
            const run_t whole = node.run, own = {n + pieces[row], pieces[row + 1] - pieces[row]};
            const index_t length = piece_length(whole.length);
            for (index_t i = 0; i < own.length; ++i) {
                const node_t piece = {
                    row, PIECE, {whole.begin + i * length, min(length, whole.length - i * length)}};
                nodes[own.begin + i] = piece, keys[own.begin + i] = key_of(level, piece);
            }
            node.kind = JOIN, node.run = own;
        }
        nodes[row] = node, keys[row] = key_of(level, node);
    }
}

KERNEL void place_nodes(ulong n, global const index_t* order, global const node_t* nodes,
                        global node_t* placed, global index_t* places) {
    FOR_EACH (place, n) placed[place] = nodes[order[place]], places[order[place]] = place;
}

INLINE index_t key_at(index_t i, global const index_t* outer, global const index_t* inner,
                      global const index_t* keys) {
    if (outer) i = outer[i];
    return keys[inner ? inner[i] : i];
}

// Divides sorted items into segments. Item i has the key keys[inner[outer[i]]], where a null list
// is skipped. A segment starts where key / divisor changes, and at each multiple of `most`; the end
// of the last is flagged too. A `most` of 0 stands for the nodes of that width that fill a
// sub-group.
KERNEL void flag_segments(ulong n, global const index_t* outer, global const index_t* inner,
                          global const index_t* keys, ulong divisor, uint most,
                          global index_t* flags) {
    FOR_EACH (i, n) {
        bool starts = i == 0 || i + 1 == n;
        if (!starts) {
            const index_t key = key_at(i, outer, inner, keys);
            starts =
                key / (index_t)divisor != key_at(i - 1, outer, inner, keys) / (index_t)divisor ||
                (most != 0
                     ? (uint)i % most
                     : (uint)(i - first_not_below(keys, 0, i, key)) % (LANES >> key % WIDTHS)) == 0;
        }
        flags[i] = starts;
    }
}
)CL"};
}
