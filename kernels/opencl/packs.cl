#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file packs{
.text = R"CL(
#line 6 "kernels/opencl/packs.cl"
// Loads of several neighbouring elements at once.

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

// `count` neighbouring elements, loaded as words.
#define PACK(type, count)                                                                          \
    union {                                                                                        \
        type at[count];                                                                            \
        uint words[(count) * sizeof(type) / sizeof(uint)];                                         \
    }
#define LOAD_PACK(load, from, pack) load(from, (pack).words, sizeof(pack) / sizeof(uint))

#define LINE_BYTES 128
)CL"};
}
