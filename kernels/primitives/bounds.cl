#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file bounds{
.text = R"CL(
#line 6 "kernels/primitives/bounds.cl"
// Built with 64-bit integers as values. The total is 0 if every index is below `bound`, or else the
// place of the first that is not, counted from the list's end.
KERNEL void find_outside(ulong n, global const index_t* list, ulong bound,
                         global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    value_t from_end = 0;
    FOR_EACH (i, n)
        if (list[i] >= bound) from_end = max(from_end, (value_t)(n - i));
    store_partial(sg, MAXIMUM, from_end, partials);
}
)CL"};
}
