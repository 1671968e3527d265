R"CL(
#line 3 "kernels/spmv/product.cl"
// What all SpMV kernels share: the operands of y = alpha A x + beta y, and wide loads.
//
// UNIT_STRIDE says that x and y are contiguous. WITH_DOT also leaves each group's share of x . A x
// in dots[group], which saves a solver a pass over both vectors.

#if WITH_DOT
#define DOT_PARAMETER , global value_t* restrict dots
#define STORE_DOT(team, product) store_partial(team, SUM, product.dot, dots)
#else
#define DOT_PARAMETER
#define STORE_DOT(team, product)
#endif

#define PRODUCT_PARAMETERS                                                                         \
    value_t alpha, global const value_t *restrict x, ulong2 x_view, value_t beta,                  \
        global value_t *restrict y, ulong2 y_view DOT_PARAMETER

typedef struct {
    value_t alpha, beta, dot;
    global const value_t* x;
    global value_t* y;
    ulong x_stride, y_stride;
} product_t;

#define DECLARE_PRODUCT(name)                                                                      \
    product_t name = {alpha, beta, ZERO, x + x_view.s0, y + y_view.s0, x_view.s1, y_view.s1}

INLINE value_t x_at(const product_t* product, index_t column) {
    return product->x[UNIT_STRIDE ? column : column * product->x_stride];
}

// `sum` is a row of A x, or any part of one.
INLINE void add_to_dot(product_t* product, index_t row, value_t sum) {
    if (WITH_DOT) product->dot = multiply_add(conjugate(x_at(product, row)), sum, product->dot);
}

INLINE void store_row(const product_t* product, index_t row, value_t sum) {
    global value_t* y = product->y + (UNIT_STRIDE ? row : row * product->y_stride);
    sum = multiply(product->alpha, sum);
    *y = is_zero(product->beta) ? sum : multiply_add(product->beta, *y, sum);
}

// Copies `count` words (2, or a multiple of 4) from an aligned address in the widest loads there are.
INLINE void load_words(global const void* from, uint* to, uint count) {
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
)CL"
