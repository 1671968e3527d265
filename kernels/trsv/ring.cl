R"CL(
#line 3 "kernels/trsv/ring.cl"
// IN_ONE_GROUP, the latest results also lie in a ring in local memory, which is four times as quick
// to wait for. A slice starts when all before its peers have finished, so only its own batch can
// overwrite the ring while it reads.

#define RING (!IN_ONE_GROUP ? 1 : sizeof(value_t) > 8 || GROUP_SIZE < 512 ? 2048 : 4096)

INLINE bool is_in_ring(slice_t slice, index_t place) {
    return IN_ONE_GROUP && place != NO_INDEX &&
           slice.first_node - place <= RING - BATCH_SLICES * LANES;
}

INLINE void await_count(team_t team, local uint* finished, uint count) {
#if LANES_BY_PTX
    __asm__ volatile("{ .reg .pred p; .reg .u32 seen; again: ld.acquire.cta.shared.u32 seen, [%0];"
                     "setp.lt.u32 p, seen, %1; @p bra.uni again; }"
                     :
                     : "r"((uint)(size_t)finished), "r"(count)
                     : "memory");
#else
    while (lane_ballot(team, atomic_or(finished, 0) < count) != 0) {
    }
#endif
}

INLINE void count_finished(team_t team, local uint* finished) {
    lane_barrier(team);
#if LANES_BY_PTX
    __asm__ volatile(
        "{ .reg .pred p; setp.eq.u32 p, %1, 0; @p red.release.cta.shared.add.u32 [%0], 1; }"
        :
        : "r"((uint)(size_t)finished), "r"(team.lane)
        : "memory");
#else
    if (team.lane == 0) atomic_inc(finished);
#endif
}
)CL"
