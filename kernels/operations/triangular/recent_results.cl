#pragma once
#include "nodes.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_recent_results{
.needs = {trsv_nodes},
.constants = "IN_ONE_GROUP",
.text = R"CL(
#line 9 "kernels/operations/triangular/recent_results.cl"
// Where a single work-group solves a triangle (IN_ONE_GROUP), the latest results also lie in a
// circular buffer in local memory. On the H100 a level then costs 0.12 to 0.3 us, against 0.45 us
// through the L2 cache.
//
// These results have no sentinel. A slice starts once a counter says that all slices before its
// peers have finished, so only its own batch can overwrite the buffer while it reads.

// How many results the buffer holds: up to 32 KiB of them.
#define RECENT (!IN_ONE_GROUP ? 1 : sizeof(value_t) > 8 || GROUP_SIZE < 512 ? 2048 : 4096)

// Whether the result at `place` is sure to stay in the buffer while the slice's batch runs. Those
// before `first_node` are of earlier launches.
INLINE bool is_recent(slice_t slice, index_t first_node, index_t place) {
    return IN_ONE_GROUP && place != NO_INDEX && place >= first_node &&
           slice.first_node - place <= RECENT - BATCH_SLICES * LANES;
}
)CL"};
}
