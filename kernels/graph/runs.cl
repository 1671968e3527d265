#pragma once
#include "operand.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file equal_keys{
.needs = {operand},
.text = R"CL(
#line 8 "kernels/graph/runs.cl"
// Sums the terms of each run of equal, sorted keys, in rounds: a work-item per key. A round's terms
// lie at the multiples of `step`. The first key of a run, and each at a multiple of `reach`, adds
// those up to the next such key. The last round has no `reach`, and leaves each run's sum at its
// first key in `sums`, and ZERO at the others and where the mask forbids.

KERNEL void sum_equal_keys(ulong n, ulong step, ulong reach, global const index_t* keys,
                           global const index_t* order, global value_t* terms,
                           global value_t* sums MASK ARGUMENTS) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH (place, n) {
        const index_t key = keys[place];
        const bool is_first = place == 0 || keys[place - 1] != key;
        const bool adds =
            (is_first || (reach != 0 && (place & (reach - 1)) == 0)) && ALLOWS(0, key);
        value_t sum = ZERO;
        if (adds) {
            const ulong end = reach != 0 ? min((place | (reach - 1)) + 1, n) : n;
            for (ulong k = place; k < end && keys[k] == key; k = (k | (step - 1)) + 1)
                sum = add(sum, terms[order[k]]);
        }
        if (reach == 0)
            sums[place] = sum;
        else if (adds)
            terms[order[place]] = sum;
    }
}
)CL"};
}
