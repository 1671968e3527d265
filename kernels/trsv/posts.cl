R"CL(
#line 3 "kernels/trsv/posts.cl"
// How values pass between the teams of a schedule.
//
// With WAITS, such a value starts as all ones, a NaN that no result is allowed to be. So it is its
// own flag, and needs no fence. Each part of a complex value is such a flag.

#define PARTS (sizeof(value_t) / sizeof(real_t))
#define PART_WORDS (sizeof(real_t) / sizeof(uint))
#define FOR_EACH_PART(p) UNROLLED for (uint p = 0; p < PARTS; ++p)
#define TOP_WORD(posted, p) (posted).words[((p) + 1) * PART_WORDS - 1]

typedef union {
    value_t value;
    real_t parts[PARTS];
    uint words[VALUE_WORDS];
    ulong pairs[PARTS];
} posted_t;

INLINE void post(global value_t* to, value_t value) {
    posted_t sent = {value};
    FOR_EACH_PART (p) {
        global real_t* const part = (global real_t*)to + p;
        if (WAITS) TOP_WORD(sent, p) = min(TOP_WORD(sent, p), UINT_MAX - 1);
#if WAITS && LANES_BY_PTX
        if (PART_WORDS == 1)
            __asm__ volatile("st.relaxed.gpu.global.b32 [%0], %1;"
                             :
                             : "l"(part), "r"(sent.words[p]));
        else
            __asm__ volatile("st.relaxed.gpu.global.b64 [%0], %1;"
                             :
                             : "l"(part), "l"(sent.pairs[p]));
#else
        *(volatile global real_t*)part = sent.parts[p];
#endif
    }
}

// Reads the part again if it is still all ones. A branch here would make the loads wait for each
// other.
INLINE void look_again(global const value_t* from, uint p, posted_t* seen) {
    global const real_t* const part = (global const real_t*)from + p;
#if LANES_BY_PTX
    if (PART_WORDS == 1)
        __asm__ volatile(
            "{ .reg .pred p; setp.eq.u32 p, %0, -1; @p ld.relaxed.gpu.global.b32 %0, [%1]; }"
            : "+r"(seen->words[p])
            : "l"(part));
    else
        __asm__ volatile(
            "{ .reg .pred p; .reg .b32 low, top; mov.b64 {low, top}, %0; setp.eq.u32 p, top, -1;"
            "@p ld.relaxed.gpu.global.b64 %0, [%1]; }"
            : "+l"(seen->pairs[p])
            : "l"(part));
#else
    if (TOP_WORD(*seen, p) == UINT_MAX) seen->parts[p] = *(volatile global const real_t*)part;
#endif
}

// Gives the values at AWAITED places, or zero for NO_INDEX, once they have all been posted. The
// whole team calls it, and so stays together.
INLINE void await(team_t team, global const value_t* from, const index_t* places, posted_t* seen) {
    UNROLLED for (uint j = 0; j < AWAITED; ++j) {
        seen[j].value = !WAITS && places[j] != NO_INDEX ? from[places[j]] : ZERO;
        if (WAITS)
            FOR_EACH_PART (p) TOP_WORD(seen[j], p) = places[j] != NO_INDEX ? UINT_MAX : 0;
    }
    for (bool waits = WAITS; waits;) {
        lane_barrier(
            team); // else NVIDIA's compiler joins this loop to the next, and cannot unroll that
        uint highest = 0;
        UNROLLED for (uint i = 0; i < AWAITED * PARTS; ++i)
            look_again(from + places[i / PARTS], i % PARTS, seen + i / PARTS);
        UNROLLED for (uint i = 0; i < AWAITED * PARTS; ++i) highest =
            max(highest, TOP_WORD(seen[i / PARTS], i % PARTS));
        waits = lane_ballot(team, highest == UINT_MAX) != 0;
    }
}
)CL"
