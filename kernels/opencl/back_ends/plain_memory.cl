#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file plain_memory{
.text = R"CL(
#line 6 "kernels/opencl/back_ends/plain_memory.cl"
// The operations on memory in plain OpenCL 1.2. It follows each back end that has nothing better.

#define HAS_CACHE_HINTS 0
#define HAS_PREFETCH 0
// Whether it pays to unroll a loop of dozens of loads, so that all are under way at once.
#define PREFERS_UNROLLED_LOADS 0

// load_words for words that will not be needed again, so that the cache is left to x.
INLINE void stream_words(global const void* from, uint* to, uint count) {
    load_words(from, to, count);
}

// Asks for a line to be brought into the second-level cache.
INLINE void fetch_line(global const void* from) {}

// Keeps the atomics after it behind those before it, whose results the caller has used.
INLINE void order_atomics(void) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}

// Two words of local memory that other lanes may be writing, read in one piece. A back end that
// cannot do that gives `unknown`.
INLINE uint2 peek_pair(local const uint* from, uint2 unknown) {
    return unknown;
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
// ones. These are sound only where the device lets groups wait for each other.
INLINE void publish_32(global uint* to, uint bits) {
    *(volatile global uint*)to = bits;
}
INLINE void publish_64(global ulong* to, ulong bits) {
    *(volatile global ulong*)to = bits;
}
INLINE uint poll_32(global const uint* from, uint seen) {
    return seen == UINT_MAX ? *(volatile global const uint*)from : seen;
}
INLINE ulong poll_64(global const ulong* from, ulong seen) {
    return seen >> 32 == UINT_MAX ? *(volatile global const ulong*)from : seen;
}

// A counter in local memory. What a sub-group wrote there before it counted itself is visible to
// one that has awaited the count.
INLINE void count_sub_group(sub_group_t sg, local uint* counter) {
    lane_barrier(sg);
    if (sg.lane == 0) atomic_inc(counter);
}
INLINE void await_count(sub_group_t sg, local uint* counter, uint count) {
    while (lane_ballot(sg, atomic_or(counter, 0) < count) != 0) {
    }
}
)CL"};
}
