R"CL(
#line 3 "kernels/common/packs.cl"
// Wide loads, and loads that tell the cache what to keep.

// Copies `count` words (1, 2, or a multiple of 4) from an aligned address in the widest loads there
// are.
INLINE void load_words(global const void* from, uint* to, uint count) {
    if (count == 1) to[0] = *(global const uint*)from;
    if (count == 2) {
        const uint2 two = *(global const uint2*)from;
        to[0] = two.x, to[1] = two.y;
    }
    UNROLLED for (uint w = 0; w + 4 <= count; w += 4) {
        const uint4 four = ((global const uint4*)from)[w / 4];
        to[w] = four.x, to[w + 1] = four.y, to[w + 2] = four.z, to[w + 3] = four.w;
    }
}

// The same for words that will not be needed again, so that the cache is left to x.
INLINE void stream_words(global const void* from, uint* to, uint count) {
#if LANES_BY_PTX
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
#else
    load_words(from, to, count);
#endif
}

// `count` neighbouring elements, loaded as words.
#define PACK(type, count)                                                                          \
    union {                                                                                        \
        type at[count];                                                                            \
        uint words[(count) * sizeof(type) / sizeof(uint)];                                         \
    }
#define LOAD_PACK(load, from, pack) load(from, (pack).words, sizeof(pack) / sizeof(uint))

// Asks for a line to be brought into the second-level cache, where a device has a way to ask.
#define LINE_BYTES 128
INLINE void fetch_line(global const void* from) {
#if LANES_BY_PTX
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(from));
#endif
}

// One element that will not be needed again.
#define DEFINE_STREAM(name, type)                                                                  \
    INLINE type name(global const type* from) {                                                    \
        if (!LANES_BY_PTX) return *from;                                                           \
        PACK(type, 1) element;                                                                     \
        LOAD_PACK(stream_words, from, element);                                                    \
        return element.at[0];                                                                      \
    }
DEFINE_STREAM(stream_value, value_t)
DEFINE_STREAM(stream_index, index_t)
)CL"
