#pragma once
#include "../formats/row_lanes.cl"
#include "links.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file floating_parts{
.needs = {row_lanes, links},
.text = R"CL(
#line 9 "kernels/operations/floating_parts.cl"
// Joins rows into parts by a lock-free union-find (Jaiganesh and Burtscher, "A high-performance
// connected components implementation for GPUs", 2018), and finds which parts are held.

// A part is held once it has a row and a column that do not sum to zero within it, or enough
// weak links.
enum { BY_A_ROW = 1, BY_A_COLUMN = 2, HELD = 3 };

KERNEL void start_parts(ulong n, global uint* parents, global uint* leaks, global uint* holds) {
    FOR_EACH (i, n) parents[i] = i, leaks[i] = holds[i] = 0;
}

// All work-items ask for the same few roots, and on a GPU atomics would take them one by one.
INLINE uint parent_of(uint i, global uint* parents) {
    return LANES == 1 ? atomic_or(parents + i, 0) : load_coherent_word(parents + i);
}

// A parent never exceeds its child. Halves the path on the way.
INLINE uint root_of(uint i, global uint* parents) {
    for (uint parent; (parent = parent_of(i, parents)) != i;) {
        const uint above = parent_of(parent, parents);
        if (above == parent) return parent;
        atomic_min(parents + i, above);
        i = above;
    }
    return i;
}

// By the links that are strong both ways.
KERNEL void join_parts(LINKS, global uint* parents) {
    DECLARE_CSR(a);
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t column = columns[entry];
        if (column >= row || !IS_STRONG(values[entry], row) ||
            !IS_STRONG(entry_at(a, column, row), column))
            continue;
        uint i = parent_of(row, parents), j = parent_of(column, parents);
        while (i != j) {
            i = root_of(i, parents), j = root_of(j, parents);
            if (atomic_cmpxchg(parents + max(i, j), max(i, j), min(i, j)) == max(i, j)) break;
        }
    }
}

KERNEL void name_parts(ulong n, global uint* parents, global uint* parts) {
    FOR_EACH (i, n) parts[i] = root_of(i, parents);
}

// Weak entries count as within the part, since the diagonal has them too. A sum of up to the share
// `zero` of the row's largest is none. Only the `own` rows after those `below` are whole.
KERNEL void find_holds(ROWS, global const real_t* largest, real_t weak, real_t zero, ulong below,
                       ulong own, global const uint* parts, global uint* holds) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_CSR(a);
    FOR_EACH_ROW (row) {
        value_t in_row = ZERO, in_column = ZERO;
        FOR_EACH_IN_ROW (entry, row) {
            const bool is_within = parts[columns[entry]] == parts[row];
            const value_t mirror = entry_at(a, columns[entry], row);
            if (is_within || !IS_STRONG(values[entry], row)) in_row += values[entry];
            if (is_within || !IS_STRONG(mirror, row)) in_column += mirror;
        }
        in_row = ROW_SUM(in_row);
        in_column = ROW_SUM(in_column);
        const real_t none = zero * OWN(largest, row);
        const uint hold = (magnitude(in_row) > none ? BY_A_ROW : 0) |
                          (magnitude(in_column) > none ? BY_A_COLUMN : 0);
        if (LEADS(row) && row - below < own && hold != 0) atomic_or(holds + parts[row], hold);
    }
}

// Holds each part whose weak links to others add up to `enough` times `weak`. The sums are in fixed
// point, so that their order does not matter.
KERNEL void add_leaks(LINKS, real_t enough, global const uint* parts, global uint* leaks,
                      global uint* holds) {
    enum { UNIT = 1024 };
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        if (!IS_WEAK(values[entry], row) || parts[columns[entry]] == parts[row]) continue;
        const uint leak = UNIT * (magnitude(values[entry]) / largest[row] / weak);
        if (atomic_add(leaks + parts[row], leak) + leak >= UNIT * enough)
            atomic_or(holds + parts[row], HELD);
    }
}

KERNEL void holds_by_row(ulong n, global const uint* parts, global const uint* holds,
                         global uint* by_row) {
    FOR_EACH (i, n) by_row[i] = holds[parts[i]];
}

// Takes what other processes know of the ghosts' parts.
KERNEL void learn_holds(ulong n, global const uint* parts, global const uint* by_row,
                        global uint* holds, global uint* is_new) {
    FOR_EACH (i, n)
        if (by_row[i] & ~atomic_or(holds + parts[i], by_row[i])) atomic_or(is_new, 1);
}

// Whether a weak link goes from a part that is not held to one that is.
KERNEL void find_leak(LINKS, global const uint* by_row, global uint* found) {
    FOR_EACH_ENTRY (entry, row, size, row_offsets)
        if (by_row[row] != HELD && by_row[columns[entry]] == HELD && IS_WEAK(values[entry], row))
            atomic_or(found, 1);
}
)CL"};
}
