#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file numbering{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/distributed/numbering.cl"
// Steps between a rank's own numbering and the global one, a work-item per index.

// `counts` has the ghosts below the own indices, the own ones, the first of those, and all ghosts.
#define INDEX_MAP ulong4 counts, global const long *ghosts
#define BELOW (index_t) counts.s0
#define OWNED (index_t) counts.s1
#define FIRST (long)counts.s2

// How many of n sorted numbers are below `wanted`.
INLINE index_t count_below(global const long* sorted, index_t n, long wanted) {
    index_t low = 0;
    for (index_t high = n; low < high;) {
        const index_t middle = low + (high - low) / 2;
        if (sorted[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Without a list, it takes the first n indices.
KERNEL void make_global(ulong n, global const index_t* indices, INDEX_MAP, global long* globals) {
    FOR_EACH (k, n) {
        const index_t i = indices ? indices[k] : k;
        globals[k] = i == NO_INDEX       ? -1
                     : i < BELOW         ? ghosts[i]
                     : i - BELOW < OWNED ? FIRST + (i - BELOW)
                                         : ghosts[i - OWNED];
    }
}

// One that the map lacks becomes NO_INDEX.
KERNEL void make_local(ulong n, global const long* globals, INDEX_MAP, global index_t* indices) {
    FOR_EACH (k, n) {
        const long wanted = globals[k];
        if (wanted >= FIRST && wanted - FIRST < OWNED) {
            indices[k] = BELOW + (wanted - FIRST);
            continue;
        }
        const index_t ghost = count_below(ghosts, counts.s3, wanted);
        const bool is_known = ghost != counts.s3 && ghosts[ghost] == wanted;
        indices[k] = !is_known ? NO_INDEX : ghost < BELOW ? ghost : ghost + OWNED;
    }
}

// Flags the keys that are not -1, lie outside a range, and differ from the one before.
KERNEL void flag_distinct(ulong n, global const long* keys, long2 range, global index_t* flags) {
    FOR_EACH (k, n)
        flags[k] = keys[k] >= 0 && (keys[k] < range.s0 || keys[k] >= range.s1) &&
                   (k == 0 || keys[k] != keys[k - 1]);
}

// `places` is a scan of flags. The flagged own indices get global numbers from `first` on.
KERNEL void number_flagged(ulong n, global const index_t* places, ulong below, ulong first,
                           global long* globals) {
    FOR_EACH (k, n)
        globals[k] = places[k + 1] != places[k] ? (long)first + places[k] - places[below] : -1;
}

KERNEL void flag_known(ulong n, global const index_t* indices, global index_t* flags) {
    FOR_EACH (k, n) flags[k] = indices[k] != NO_INDEX;
}

// Adds `shift` to the indices from `least` on.
KERNEL void shift_indices(ulong n, global const index_t* indices, ulong least, ulong shift,
                          global index_t* shifted) {
    FOR_EACH (k, n) shifted[k] = indices[k] + (indices[k] >= least ? shift : 0);
}

// Copies a run of indices, and gives them their new numbers.
KERNEL void renumber_run(ulong n, global const index_t* from, ulong from_first,
                         global const index_t* numbers, ulong to_first, global index_t* to) {
    FOR_EACH (k, n) to[to_first + k] = numbers[from[from_first + k]];
}

// From here on, rows are counted from the first own one, which is row `below` of the matrix.
// `starts` is a scan of the entries that each of the listed rows gives.

KERNEL void list_entries(ulong n, global const index_t* rows, global const index_t* offsets,
                         ulong below, global const index_t* starts, global index_t* entries) {
    FOR_EACH (k, n)
        for (index_t place = starts[k]; place < starts[k + 1]; ++place)
            entries[place] = offsets[below + rows[k]] + (place - starts[k]);
}

// A row's outer entries lie before and after those in the own columns, which have a start and an
// end.
#define OWN_ROWS                                                                                   \
    global const index_t *offsets, global const index_t *columns, ulong below, ulong2 own_columns
#define FIRST_FROM(row, column) first_not_below(columns, offsets[row], offsets[(row) + 1], column)

KERNEL void count_outer_entries(ulong n, OWN_ROWS, global index_t* counts) {
    FOR_EACH (k, n) {
        const ulong row = below + k;
        counts[k] = offsets[row + 1] - offsets[row] -
                    (FIRST_FROM(row, own_columns.s1) - FIRST_FROM(row, own_columns.s0));
    }
}

KERNEL void list_outer_entries(ulong n, OWN_ROWS, global const index_t* rows,
                               global const index_t* starts, global index_t* entries) {
    FOR_EACH (k, n) {
        const ulong row = below + rows[k];
        const index_t before = FIRST_FROM(row, own_columns.s0) - offsets[row],
                      count = starts[k + 1] - starts[k];
        for (index_t j = 0; j < count; ++j)
            entries[starts[k] + j] = j < before ? offsets[row] + j : offsets[row + 1] - (count - j);
    }
}

// Flags the rows that have entries, and the last of the n offsets.
KERNEL void flag_filled_rows(ulong n, global const index_t* offsets, global index_t* flags) {
    FOR_EACH (row, n) flags[row] = row + 1 == n || offsets[row + 1] != offsets[row];
}

// For each entry of a halo block: the owner of its column, times `all_rows`, plus its row. `firsts`
// has the first index of each of the ranks.
KERNEL void pair_rows_with_owners(ulong n, global const index_t* rows,
                                  global const index_t* offsets, global const index_t* columns,
                                  global const long* ghosts, ulong ranks, global const long* firsts,
                                  ulong all_rows, global long* pairs) {
    FOR_EACH (k, n)
        for (index_t entry = offsets[k]; entry < offsets[k + 1]; ++entry)
            pairs[entry] =
                (count_below(firsts, ranks, ghosts[columns[entry]] + 1) - 1) * all_rows + rows[k];
}
)CL"};
}
