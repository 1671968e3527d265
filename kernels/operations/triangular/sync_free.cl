#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_sync_free{
.constants = "AWAITED PATIENCE SYNC_FREE",
.text = R"CL(
#line 7 "kernels/operations/triangular/sync_free.cl"
// How results pass between the sub-groups of a sync-free schedule (Liu, Li, Hogg, Duff and Vinter,
// "A synchronization-free algorithm for parallel sparse triangular solves", 2016). They push by
// columns and count what has arrived; here each row pulls the values that it needs.
//
// There is no array of flags. A result starts as a sentinel, the NaN whose top word is all ones,
// which no result is allowed to be. So it is its own flag, and needs no fence. Each part of a
// complex value is such a flag. Without SYNC_FREE, a barrier or the end of a launch has made the
// results visible, and these are plain loads and stores.

#define SENTINEL UINT_MAX
#define PARTS (sizeof(value_t) / sizeof(real_t))
#define PART_WORDS (sizeof(real_t) / sizeof(uint))
#define FOR_EACH_PART(p) UNROLLED for (uint p = 0; p < PARTS; ++p)
#define TOP_WORD(value, p) (value).words[((p) + 1) * PART_WORDS - 1]

typedef union {
    value_t value;
    real_t parts[PARTS];
    uint words[VALUE_WORDS];
    ulong pairs[PARTS];
} awaited_t;

#if !SYNC_FREE
#define PUBLISH_PART(to, sent, p) (*(volatile global real_t*)(to) = (sent).parts[p])
#define POLL_PART(from, seen, p)
#elif IS_DOUBLE
#define PUBLISH_PART(to, sent, p) publish_64((global ulong*)(to), (sent).pairs[p])
#define POLL_PART(from, seen, p)                                                                   \
    (seen)->pairs[p] = poll_64((global const ulong*)(from), (seen)->pairs[p])
#else
#define PUBLISH_PART(to, sent, p) publish_32((global uint*)(to), (sent).words[p])
#define POLL_PART(from, seen, p)                                                                   \
    (seen)->words[p] = poll_32((global const uint*)(from), (seen)->words[p])
#endif

INLINE awaited_t as_published(value_t value) {
    awaited_t sent = {value};
    if (SYNC_FREE)
        FOR_EACH_PART (p) TOP_WORD(sent, p) = min(TOP_WORD(sent, p), SENTINEL - 1);
    return sent;
}

INLINE void publish(global value_t* to, value_t value) {
    const awaited_t sent = as_published(value);
    FOR_EACH_PART (p) PUBLISH_PART((global real_t*)to + p, sent, p);
}

// Loads part p again if it is still the sentinel.
INLINE void poll(global const value_t* from, uint p, awaited_t* seen) {
    POLL_PART((global const real_t*)from + p, seen, p);
}

// For a result that nobody is writing.
INLINE bool is_published(global const value_t* result) {
    awaited_t seen = {ZERO};
    TOP_WORD(seen, 0) = SENTINEL;
    poll(result, 0, &seen);
    return TOP_WORD(seen, 0) != SENTINEL;
}

// Gives the values at AWAITED places, or zero for NO_INDEX, once they have all been published. The
// whole sub-group calls it, and so stays together. Returns false if its PATIENCE ran out first.
//
// It must poll for all of them at once. After any change here, check the kernel for a stack frame:
// on the H100, a loop that fails to unroll doubles the time.
INLINE bool await(sub_group_t sg, global const value_t* from, const index_t* places,
                  awaited_t* seen) {
    UNROLLED for (uint j = 0; j < AWAITED; ++j) {
        seen[j].value = !SYNC_FREE && places[j] != NO_INDEX ? from[places[j]] : ZERO;
        if (SYNC_FREE)
            FOR_EACH_PART (p) TOP_WORD(seen[j], p) = places[j] != NO_INDEX ? SENTINEL : 0;
    }
    bool waits = SYNC_FREE;
    OVER_LANES for (uint polls = 0; waits && (PATIENCE == 0 || polls < PATIENCE); ++polls) {
        // Without the barrier, NVIDIA's compiler joins this loop to the next, and cannot unroll
        // that.
        lane_barrier(sg);
        uint highest = 0;
        UNROLLED for (uint i = 0; i < AWAITED * PARTS; ++i)
            poll(from + places[i / PARTS], i % PARTS, seen + i / PARTS);
        UNROLLED for (uint i = 0; i < AWAITED * PARTS; ++i) highest =
            max(highest, TOP_WORD(seen[i / PARTS], i % PARTS));
        waits = lane_ballot(sg, highest == SENTINEL) != 0;
    }
    return !waits;
}
)CL"};
}
