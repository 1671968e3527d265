#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file pack{
.text = R"CL(
#line 6 "kernels/distributed/pack.cl"
// Copies rows of a block, a work-item per word, so that one program serves all types. `shape` has
// the columns, and the words of a value. Without a list, the rows are taken in their order.
KERNEL void pack_rows(ulong n, ulong2 shape, global const index_t* list, global const uint* from,
                      ulong offset, ulong2 steps, global uint* to, ulong first_word) {
    const uint log_words = 31 - clz((uint)shape.s1);
    FOR_EACH (word, n) {
        const ulong value = word >> log_words, k = shape.s0 == 1 ? value : value / shape.s0;
        const ulong place =
            offset + (list ? list[k] : k) * steps.s0 + (value - k * shape.s0) * steps.s1;
        to[first_word + word] = from[(place << log_words) + (word & (shape.s1 - 1))];
    }
}
)CL"};
}
