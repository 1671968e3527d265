#pragma once
#include "sync_free.cl"
#include "tile_layout.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_tiles{
.needs = {trsv_sync_free, trsv_tile_layout},
.constants = "HAS_SEVERAL_SIDES STEPS TILE_NODES",
.text = R"CL(
#line 10 "kernels/operations/triangular/tiles.cl"
// Solves a triangle with a work-group for each tile, whose sub-groups take its slices in turn.
// Within a tile, results pass through local memory, which on the H100 is several times as quick as
// the L2 cache. A chain of rows never returns to a tile that it has left, so at most one of its
// links for each tile goes through that cache. Both places have the sentinels of sync_free.cl.
//
// Each right side has `pitch` results, the last of which counts the tiles that have been taken.

// The packs and nodes by which the L2 cache is asked for data ahead of the sub-groups.
#define AHEAD (2 * GROUP_SIZE)

#define FOR_EACH_STEP(j) UNROLLED for (uint j = 0; j < STEPS; ++j)

typedef struct __attribute__((aligned(16))) {
    uint at[STEPS];
} codes_t;
typedef struct __attribute__((aligned(16))) {
    value_t at[STEPS];
} factors_t;

INLINE awaited_t sentinel(void) {
    awaited_t missing = {ZERO};
    FOR_EACH_PART (p) TOP_WORD(missing, p) = SENTINEL;
    return missing;
}

INLINE void load_near(volatile local const real_t* near, uint place, awaited_t* seen) {
    FOR_EACH_PART (p) seen->parts[p] = near[place * PARTS + p];
}

INLINE void store_near(volatile local real_t* near, uint place, awaited_t value) {
    FOR_EACH_PART (p) near[place * PARTS + p] = value.parts[p];
}

// What a lane needs for one round.
typedef struct {
    codes_t codes;
    factors_t factors;
    awaited_t terms[STEPS];
} round_t;

// Asks for the terms that are not near and have not come yet.
INLINE void poll_far(round_t* own, global const value_t* results) {
    UNROLLED for (uint i = 0; i < STEPS * PARTS; ++i)
        poll(results + own->codes.at[i / PARTS], i % PARTS, own->terms + i / PARTS);
}

INLINE void start_round(round_t* own, global const value_t* results) {
    FOR_EACH_STEP (j) {
        own->terms[j].value = ZERO;
        FOR_EACH_PART (p) TOP_WORD(own->terms[j], p) = own->codes.at[j] < IS_NEAR ? SENTINEL : 0;
    }
    poll_far(own, results);
}

INLINE bool lacks_terms(sub_group_t sg, const round_t* own) {
    uint highest = 0;
    UNROLLED for (uint i = 0; i < STEPS * PARTS; ++i) highest =
        max(highest, TOP_WORD(own->terms[i / PARTS], i % PARTS));
    return lane_ballot(sg, highest == SENTINEL) != 0;
}

// Waits for the far terms, the slice's gate and the near terms, and adds all terms to `sum`.
//
// The barriers keep NVIDIA's compiler from joining these loops to their neighbours. It could then
// neither unroll them nor see that the lanes stay together, and a level would take up to four times
// as long. After any change here, check the kernel for a stack frame and for BRA.DIV.
INLINE value_t add_terms(sub_group_t sg, tile_slice_t slice, round_t* own,
                         global const value_t* results, volatile local const real_t* near,
                         value_t sum) {
    lane_barrier(sg);
    for (bool waits = lacks_terms(sg, own); waits; waits = lacks_terms(sg, own)) {
        lane_barrier(sg);
        poll_far(own, results);
    }
    for (bool waits = SUB_GROUPS > 1; waits;) {
        awaited_t gate;
        load_near(near, slice.gate, &gate);
        waits = TOP_WORD(gate, 0) == SENTINEL;
    }
    do {
        lane_barrier(sg);
        FOR_EACH_STEP (j)
            if (own->codes.at[j] >= IS_NEAR)
                load_near(near, own->codes.at[j] - IS_NEAR, own->terms + j);
    } while (SUB_GROUPS > 1 && lacks_terms(sg, own));
    FOR_EACH_STEP (j) sum = multiply_add(own->factors.at[j], own->terms[j].value, sum);
    return sum;
}

INLINE tile_slice_t slice_of_lane(sub_group_t sg, tile_slice_t own, uint from) {
    const tile_slice_t slice = {
        lane_shuffle(sg, own.first_pack, from), lane_shuffle(sg, own.first_node, from),
        lane_shuffle(sg, own.gate, from), lane_shuffle(sg, own.shape, from)};
    return slice;
}

// Lanes beyond the slice's repeat those of its last node, so that none needs a branch.
INLINE uint lane_in(sub_group_t sg, tile_slice_t slice) {
    return min(sg.lane, LAST_LANE(slice) + (sg.lane & ((1 << WIDTH_BITS(slice)) - 1)));
}

// x(i) = (b(i) - sum of a(i, j) x(j)) / a(i, i), for the next `groups` tiles of each right side.
// The operands are those of operands.cl, and the terms are added in the order of solve.cl.
KERNEL void
solve_tiles(uint groups, ulong pitch, global const uint2* restrict firsts,
            global const tile_slice_t* restrict slices, global const codes_t* restrict codes,
            global const factors_t* restrict factors, global const value_t* restrict inverses,
            global const index_t* restrict targets, CONST_VECTOR(b), VECTOR(x),
            ulong2 column_strides, global value_t* right_sides, global value_t* results) {
    DECLARE_SUB_GROUP(sg);
    local real_t near[(TILE_NODES + 1) * PARTS];
    local uint ticket;
    const ulong side = HAS_SEVERAL_SIDES ? (uint)get_group_id(0) / groups : 0;
    right_sides += side * pitch, results += side * pitch;
    b_view.s0 += side * column_strides.s0, x_view.s0 += side * column_strides.s1;
    // Tiles go to groups in the order in which those start, so none waits for one that has no room.
    if (get_local_id(0) == 0) ticket = atomic_inc((global uint*)(results + pitch) - 1) + 1;
    const awaited_t zero = {ZERO};
    for (uint place = get_local_id(0); place <= ZERO_PLACE; place += GROUP_SIZE)
        store_near(near, place, place == ZERO_PLACE ? zero : sentinel());
    barrier(CLK_LOCAL_MEM_FENCE);

    // b goes into the nodes' order while the tile awaits its turn. A piece of a long row has b = 0.
    const uint first_node = firsts[ticket].s1, end_node = firsts[ticket + 1].s1;
    for (uint node = first_node + get_local_id(0); node < end_node; node += GROUP_SIZE)
        right_sides[node] = targets[node] != NO_INDEX ? AT(b, targets[node]) : ZERO;
    barrier(CLK_GLOBAL_MEM_FENCE);

    // The shuffles show the compiler that a sub-group stays together.
    const uint last = lane_shuffle(sg, firsts[ticket + 1].s0 - 1, 0),
               last_pack = slices[last].first_pack;
    NOT_UNROLLED for (uint task = lane_shuffle(sg, firsts[ticket].s0 + sg.id, 0); task <= last;) {
        // Each lane holds one of the sub-group's coming slices.
        const tile_slice_t held = slices[min(task + sg.lane * SUB_GROUPS, last)];
        tile_slice_t slice = slice_of_lane(sg, held, 0);
        uint lane = lane_in(sg, slice);
        round_t own = {codes[slice.first_pack + lane]};
        NOT_UNROLLED for (uint turn = 1; turn < LANES && task <= last; task += SUB_GROUPS, ++turn) {
            start_round(&own, results);
            const uint node = slice.first_node + (lane >> WIDTH_BITS(slice));
            uint pack = slice.first_pack + lane;
            own.factors = factors[pack];
            const value_t b_i = right_sides[node],
                          inverse = inverses ? inverses[node] : from_real(1);
            const tile_slice_t next = slice_of_lane(sg, held, turn);
            lane = lane_in(sg, next);
            const codes_t next_codes = codes[next.first_pack + lane];
            const uint later = min(pack + AHEAD, last_pack);
            fetch_line(factors + later), fetch_line(codes + later);
            if (inverses) fetch_line(inverses + min(node + AHEAD, end_node - 1));

            value_t sum = ZERO;
            NOT_UNROLLED for (uint left = MORE_ROUNDS(slice); left != 0; --left) {
                sum = add_terms(sg, slice, &own, results, near, sum);
                pack += LAST_LANE(slice) + (1 << WIDTH_BITS(slice));
                own.codes = codes[pack], own.factors = factors[pack];
                start_round(&own, results);
            }
            const uint place = node - first_node;
#define FINISH(width_bits)                                                                         \
    {                                                                                              \
        const value_t rest =                                                                       \
            b_i - lane_sum(sg, add_terms(sg, slice, &own, results, near, sum), 1 << (width_bits)); \
        const value_t result = !IS_COMPLEX || inverses ? multiply(rest, inverse) : rest;           \
        if (place < TILE_NODES) store_near(near, place, as_published(result));                     \
        publish(results + node, result);                                                           \
    }
            // The usual widths get no branch between a result and those that need it.
            switch (SUB_GROUPS > 1 ? WIDTH_BITS(slice) : LANES) {
            case 0: FINISH(0) break;
            case 1: FINISH(1) break;
            case 2: FINISH(2) break;
            case 3: FINISH(3) break;
            case 4: FINISH(4) break;
            default: FINISH(WIDTH_BITS(slice))
            }
            lane_barrier(sg);
            slice = next, own.codes = next_codes;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint node = first_node + get_local_id(0); node < end_node; node += GROUP_SIZE) {
        awaited_t result = sentinel();
        if (node - first_node < TILE_NODES) load_near(near, node - first_node, &result);
        FOR_EACH_PART (p) poll(results + node, p, &result);
        if (targets[node] != NO_INDEX) AT(x, targets[node]) = result.value;
    }
}
)CL"};
}
