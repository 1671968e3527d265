#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file last_group{
.text = R"CL(
#line 6 "kernels/primitives/last_group.cl"
// The last-group-done reduction (as in CUDA's sample threadFenceReduction): groups add up their
// parts of a sum within one launch, through words that start as zeros and are left so.
//
// Groups talk through atomics alone, which are coherent across groups, and nobody waits. The last
// to arrive adds the parts up, in an order that does not depend on which group that is.

// Returns how many groups arrived before this one.
INLINE uint send_part(value_t part, global uint* words, global uint* arrivals) {
    const value_words sent = {part};
    uint zeros = 0;
    UNROLLED for (uint w = 0; w < VALUE_WORDS; ++w) zeros |= atomic_xchg(words + w, sent.words[w]);
    // Using what the exchanges returned holds the arrival back until they are done.
    order_atomics();
    const uint earlier = atomic_add(arrivals, 1 + zeros);
    order_atomics();
    return earlier;
}

INLINE value_t take_part(global uint* words) {
    value_words taken;
    UNROLLED for (uint w = 0; w < VALUE_WORDS; ++w) taken.words[w] = atomic_xchg(words + w, 0);
    return taken.value;
}
)CL"};
}
