#pragma once
#include "product.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cached_ell_blocks{
.needs = {product},
.text = R"CL(
#line 8 "kernels/formats/spmv/cached_ell.cl"
// Cached ELL SpMV: a group copies the part of x that a block of rows uses into local memory, and
// then a work-item takes a row. See kernels/formats/readers/cached_ell.cl for the arrays.

#define NO_CODE USHRT_MAX

INLINE value_t sum_cached(sub_group_t sg, local const value_t* cache, global const ushort4* codes,
                          global const value_t* values, uint height, uint width) {
    value_t sum = ZERO;
    NOT_UNROLLED for (uint first = 0; first < width; first += 4, codes += height) {
        const ushort4 four = *codes;
        const uint code[4] = {four.s0, four.s1, four.s2, four.s3};
        value_t value[4];
        UNROLLED for (uint j = 0; j < 4; ++j) value[j] = values[min(first + j, width - 1) * height];
        UNROLLED for (uint j = 0; j < 4; ++j) {
            const value_t from_x = cache[code[j] == NO_CODE ? 0 : code[j]];
            ADD_IF(code[j] != NO_CODE, value[j], from_x, sum);
        }
        if (code[3] == NO_CODE) break;
    }
    return sum;
}

KERNEL void
cached_ell_blocks(uint repeats, ulong rows, ulong2 layout, global const index_t* restrict starts,
                  global const index_t* restrict lists, global const ushort4* restrict codes,
                  global const value_t* restrict values, local value_t* cache, PRODUCT_PARAMETERS) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_PRODUCT(product);
    const uint height = layout.s0;
    const index_t run = layout.s1;
    FOR_EACH_BATCH (block) {
        if (block + 1 >= run) break;
        const index_t start = starts[block], width = starts[block + 1] - start;
        const index_t list = starts[run + block], code_start = starts[2 * run + block];
        const uint count = starts[run + block + 1] - list;
        NOT_UNROLLED for (uint first = get_local_id(0); first < count; first += 4 * GROUP_SIZE) {
            value_t from_x[4];
            UNROLLED for (uint j = 0; j < 4; ++j) {
                from_x[j] = x_at(&product, lists[list + min(first + j * GROUP_SIZE, count - 1)]);
            }
            UNROLLED for (uint j = 0; j < 4; ++j) {
                if (first + j * GROUP_SIZE < count) cache[first + j * GROUP_SIZE] = from_x[j];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        NOT_UNROLLED for (uint i = get_local_id(0); i < height && block * height + i < rows;
                          i += GROUP_SIZE) {
            store_row(&product, block * height + i,
                      sum_cached(sg, cache, codes + (ulong)code_start * height + i,
                                 values + (ulong)start * height + i, height, width));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    STORE_DOTS(sg, product);
}
)CL"};
}
