#pragma once
#include "slices.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file cut_parts{
.needs = {slices},
.text = R"CL(
#line 8 "kernels/optimize/cut_parts.cl"
// Shares wide slices among several sub-groups.

// A work-item per part. Each slice has `count` parts, of whole rounds of steps but for its last.
KERNEL void cut_parts(ulong n, uint count, uint round, global const slice_t* slices,
                      global const step_t* steps, global slice_part_t* parts) {
    FOR_EACH (i, n) {
        const slice_t slice = slices[i / count];
        const uint rounds = (slice.steps + round - 1) / round, own = i % count;
        slice_part_t part = {rounds * own / count * round,
                             min(rounds * (own + 1) / count * round, (uint)slice.steps), 0};
        for (uint s = 0; s < part.begin; ++s)
            part.done += popcount(steps[slice.first_step + s].lanes);
        parts[i] = part;
    }
}
)CL"};
}
