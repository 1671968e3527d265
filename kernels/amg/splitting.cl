#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_splitting{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/amg/splitting.cl"
// Splits the rows into coarse and fine ones by PMIS, a work-item per row. Row i of the graph has
// the rows on which i depends strongly, and i itself.
//
// A row's key is the number of rows that depend on it, and then a hash. In each round, an undecided
// row whose key beats those of its undecided neighbours, either way, becomes coarse, and a row that
// depends on a coarse one becomes fine.

// Any other state is the key of an undecided row.
#define FINE 0U
#define COARSE (~0U)
#define IS_UNDECIDED(state) ((state) != FINE && (state) != COARSE)

#define FOR_EACH_NEIGHBOUR(other, row)                                                             \
    for (index_t entry = row_offsets[row], end = row_offsets[row + 1], other;                      \
         entry < end && (other = columns[entry], true); ++entry)                                   \
        if (other != row)

// `counts` starts as zeros.
KERNEL void count_dependants(CSR_MATRIX, global uint* counts) {
    FOR_EACH (row, size.s0)
        FOR_EACH_NEIGHBOUR (other, row) atomic_inc(counts + other);
}

// Turns the counts into states. A row on which nothing depends is fine. A hub, whose row of A is
// longer than `longest`, is coarse: as a fine row it would be copied into all its neighbours' rows.
// `shift` makes a row's number global.
KERNEL void draw_states(CSR_MATRIX, global const index_t* a_offsets, ulong longest, ulong shift,
                        global uint* states, global uint* lost_round) {
    FOR_EACH (row, size.s0) {
        uint bits = ((uint)(row + shift) + 1) * 2654435761U;
        bits = (bits ^ bits >> 15) * 2246822519U;
        bits = (bits ^ bits >> 13) * 3266489917U;
        states[row] = states[row] == 0
                          ? FINE
                          : min(states[row], 254U) << 24 | ((bits ^ bits >> 16) & 0xffffff);
        if (a_offsets[row + 1] - a_offsets[row] > longest) states[row] = COARSE;
        lost_round[row] = 0;
    }
}

// Notes the round for the loser of each pair of undecided neighbours.
KERNEL void compare_keys(CSR_MATRIX, uint round, global const uint* states, global uint* lost_round,
                         global uint* undecided) {
    if (get_global_id(0) == 0) *undecided = 0;
    FOR_EACH (row, size.s0) {
        const uint own = states[row];
        if (!IS_UNDECIDED(own)) continue;
        bool has_lost = false;
        FOR_EACH_NEIGHBOUR (other, row) {
            const uint key = states[other];
            if (!IS_UNDECIDED(key)) continue;
            if (key > own || (key == own && other > row))
                has_lost = true;
            else
                atomic_max(lost_round + other, round);
        }
        if (has_lost) atomic_max(lost_round + row, round);
    }
}

#define IS_COARSE_NOW(row)                                                                         \
    (states[row] == COARSE || (states[row] != FINE && lost_round[row] != round))

KERNEL void decide_states(CSR_MATRIX, uint round, global const uint* states,
                          global const uint* lost_round, global uint* next,
                          global uint* undecided) {
    DECLARE_SUB_GROUP(sg);
    bool is_left = false;
    FOR_EACH (row, size.s0) {
        uint state = IS_COARSE_NOW(row) ? COARSE : states[row];
        if (IS_UNDECIDED(state))
            FOR_EACH_NEIGHBOUR (other, row) state = IS_COARSE_NOW(other) ? FINE : state;
        next[row] = state;
        is_left |= IS_UNDECIDED(state);
    }
    if (group_reduce(sg, MAXIMUM, is_left) != 0 && get_local_id(0) == 0) atomic_or(undecided, 1);
}

KERNEL void flag_coarse(CSR_MATRIX, global const uint* states, global index_t* flags) {
    FOR_EACH (row, size.s0) flags[row] = states[row] == COARSE;
}
)CL"};
}
