#pragma once
#include "../formats/row_lanes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_blocks{
.needs = {row_lanes},
.text = R"CL(
#line 8 "kernels/amg/blocks.cl"
// Matrices of dense blocks. The pattern is that of the nodes, and the values lie as they would in
// CSR: a node's rows follow each other, and each runs through all of the node's blocks.

// The blocks of a node.
typedef struct {
    index_t first, count;
} span_t;

#define SPAN(a, node) ((span_t){a##_offsets[node], a##_offsets[(node) + 1] - a##_offsets[node]})

// Where row r of a block starts among the values.
INLINE index_t block_row(span_t span, index_t block, uint r, uint height, uint width) {
    return (span.first * height + r * span.count + (block - span.first)) * width;
}

// The other way round.
typedef struct {
    index_t block;
    uint r, c;
} place_t;

INLINE place_t place_in(span_t span, index_t value, uint height, uint width) {
    const index_t own = value - span.first * height * width, block_rows = own / width;
    return (place_t){span.first + block_rows % span.count, block_rows / span.count, own % width};
}
)CL"};
}
