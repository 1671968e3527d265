#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file stream{
.text = R"CL(
#line 6 "kernels/formats/spmv/stream.cl"
// Loads of single entries that will not be needed again, so that the cache is left to x.

#define DEFINE_STREAM(name, type)                                                                  \
    INLINE type name(global const type* from) {                                                    \
        if (!HAS_CACHE_HINTS) return *from;                                                        \
        PACK(type, 1) element;                                                                     \
        LOAD_PACK(stream_words, from, element);                                                    \
        return element.at[0];                                                                      \
    }
DEFINE_STREAM(stream_value, value_t)
DEFINE_STREAM(stream_index, index_t)
)CL"};
}
