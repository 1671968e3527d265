#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file plain_memory{
.text = R"CL(
#line 6 "kernels/opencl/back_ends/plain_memory.cl"
// The operations on memory in plain OpenCL 1.2. It follows each back end that has nothing better.

#define HAS_CACHE_HINTS 0
#define HAS_PREFETCH 0
#define CAN_PEEK 0
// Whether all groups see an atomic after those whose results it has used.
#define ORDERS_ATOMICS 0
// Whether there is meet_groups, a barrier of groups that are all resident.
#define GROUPS_CAN_MEET 0
// Whether it pays to unroll a loop of dozens of loads, so that all are under way at once.
#define PREFERS_UNROLLED_LOADS 0

// load_words for words that will not be needed again, so that the cache is left to x.
INLINE void stream_words(global const void* from, uint* to, uint count) {
    load_words(from, to, count);
}

// Asks for a line to be brought into the second-level cache. A load that nothing uses is no
// substitute: on the H100 it slows SpMV by up to 10%.
INLINE void fetch_line(global const void* from) {}

// Asks that the loads above be under way before anything below waits for one. To save registers,
// a compiler may otherwise take them a few at a time.
INLINE void issue_loads(void) {}

// Two words of local memory that other lanes may be writing, read in one piece. Unless the back end
// CAN_PEEK, it gives what they were `earlier`.
INLINE uint2 peek_pair(local const uint* from, uint2 earlier) {
    return earlier;
}

// A word that other groups of this launch write or read.
INLINE uint load_coherent_word(global uint* from) {
    return LANES == 1 ? *from : atomic_or(from, 0);
}
INLINE void store_coherent_word(global uint* to, uint word) {
    if (LANES == 1)
        *to = word;
    else
        atomic_xchg(to, word);
}

// The same for data that is its own flag. A poll loads only if `seen` still has a top word of all
// ones.
INLINE void publish_32(global uint* to, uint bits) {
    atomic_xchg(to, bits);
}
INLINE uint poll_32(global const uint* from, uint seen) {
    return seen == UINT_MAX ? atomic_or((global uint*)from, 0) : seen;
}
#if IS_DOUBLE && defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
INLINE void publish_64(global ulong* to, ulong bits) {
    atom_xchg(to, bits);
}
INLINE ulong poll_64(global const ulong* from, ulong seen) {
    return seen >> 32 == UINT_MAX ? atom_add((global ulong*)from, 0UL) : seen;
}
#endif
)CL"};
}
