#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file nvidia_back_end{
.constants = "MATRIX_UNIT_ROWS=0",
.text = R"CL(
#line 7 "kernels/opencl/back_ends/nvidia.cl"
// The back end of NVIDIA's cards from compute capability 7.0, in inline PTX: a sub-group is a warp.
// plain_memory.cl says what the operations on memory mean.

#define OWN_LANE ((uint)get_local_id(0) % LANES)
#define OWN_SUB_GROUP ((uint)get_local_id(0) / LANES)
#define HAS_CACHE_HINTS 1
#define HAS_PREFETCH 1
#define CAN_PEEK 1
#define ORDERS_ATOMICS 1
#define GROUPS_CAN_MEET 1
#define PREFERS_UNROLLED_LOADS 1

INLINE void lane_barrier(sub_group_t sg) {
    __asm__ volatile("bar.warp.sync -1;" : : : "memory");
}
INLINE void lane_global_barrier(sub_group_t sg) {
    lane_barrier(sg);
}
INLINE uint lane_shuffle(sub_group_t sg, uint word, uint from) {
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(result) : "r"(word), "r"(from));
    return result;
}
INLINE lane_mask lane_ballot(sub_group_t sg, bool vote) {
    uint result;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(result)
                     : "r"((uint)vote));
    return result;
}

INLINE void stream_words(global const void* from, uint* to, uint count) {
    if (count == 1) __asm__("ld.global.nc.L1::evict_first.u32 %0, [%1];" : "=r"(to[0]) : "l"(from));
    if (count == 2)
        __asm__("ld.global.nc.L1::evict_first.v2.u32 {%0, %1}, [%2];"
                : "=r"(to[0]), "=r"(to[1])
                : "l"(from));
    UNROLLED for (uint w = 0; w + 4 <= count; w += 4) {
        __asm__("ld.global.nc.L1::evict_first.v4.u32 {%0, %1, %2, %3}, [%4];"
                : "=r"(to[w]), "=r"(to[w + 1]), "=r"(to[w + 2]), "=r"(to[w + 3])
                : "l"((global const uint*)from + w));
    }
}

INLINE void fetch_line(global const void* from) {
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(from));
}

// ptxas moves no load across a signal to the profiler, which does nothing else.
INLINE void issue_loads(void) {
    __asm__ volatile("pmevent 0;" : : : "memory");
}

INLINE uint2 peek_pair(local const uint* from, uint2 earlier) {
    return as_uint2(*(volatile local const ulong*)from);
}

INLINE uint load_coherent_word(global uint* from) {
    uint word;
    __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(from));
    return word;
}
INLINE void store_coherent_word(global uint* to, uint word) {
    __asm__ volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(to), "r"(word));
}

INLINE void publish_32(global uint* to, uint bits) {
    store_coherent_word(to, bits);
}
INLINE void publish_64(global ulong* to, ulong bits) {
    __asm__ volatile("st.relaxed.gpu.global.b64 [%0], %1;" : : "l"(to), "l"(bits));
}
// The loads are predicated, since a branch would make several polls wait for each other.
INLINE uint poll_32(global const uint* from, uint seen) {
    __asm__ volatile(
        "{ .reg .pred p; setp.eq.u32 p, %0, -1; @p ld.relaxed.gpu.global.b32 %0, [%1]; }"
        : "+r"(seen)
        : "l"(from));
    return seen;
}
INLINE ulong poll_64(global const ulong* from, ulong seen) {
    __asm__ volatile(
        "{ .reg .pred p; .reg .b32 low, top; mov.b64 {low, top}, %0; setp.eq.u32 p, top, -1;"
        "@p ld.relaxed.gpu.global.b64 %0, [%1]; }"
        : "+l"(seen)
        : "l"(from));
    return seen;
}

// Counts the sub-group, and waits until the counter has come to `count`, modulo 2^32. What any
// group wrote before a barrier that its counted sub-groups passed is then visible, also to those
// who pass a barrier with this one.
INLINE void meet_groups(sub_group_t sg, global uint* counter, uint count) {
    __asm__ volatile("{ .reg .pred p; .reg .s32 seen; setp.eq.u32 p, %2, 0;"
                     "@p red.release.gpu.global.add.u32 [%0], 1;"
                     "again: ld.acquire.gpu.global.s32 seen, [%0]; sub.s32 seen, seen, %1;"
                     "setp.lt.s32 p, seen, 0; @p bra.uni again; }"
                     :
                     : "l"(counter), "r"(count), "r"(sg.lane)
                     : "memory");
}

#if MATRIX_UNIT_ROWS
// C += A B on the matrix units, for a C and an A of 16 x 8 that the sub-group holds together. With
// g = lane / 4 and t = lane % 4, a lane has
//   a = A(g, t), A(g + 8, t), A(g, t + 4), A(g + 8, t + 4)      b = B(t, g), B(t + 4, g)
//   c = C(g, 2t), C(g, 2t + 1), C(g + 8, 2t), C(g + 8, 2t + 1)
INLINE void matrix_multiply_add(const double* a, const double* b, double* c) {
#if MATRIX_UNIT_ROWS == 16
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
                     : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#else
    UNROLLED for (uint i = 0; i < 4; ++i) {
        __asm__ volatile(
            "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(c[i % 2 * 2]), "+d"(c[i % 2 * 2 + 1])
            : "d"(a[i]), "d"(b[i / 2]));
    }
#endif
}
#endif
)CL"};
}
