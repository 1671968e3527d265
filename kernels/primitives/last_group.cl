#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file last_group{
.text = R"CL(
#line 6 "kernels/primitives/last_group.cl"
// The last-group-done reduction (as in CUDA's sample threadFenceReduction): groups add up their
// parts of a sum within one launch, through words that start as zeros and are left so. The last
// group to arrive adds the parts up, in an order that does not depend on which group that is.
//
// OpenCL 1.2 makes each atomic whole for the device, but promises no order between two of them. So
// the count of arrivals is not taken as proof that a part is there: every word has a mark in its top
// bit, and one more word carries the bits that the marks displace.

#define SENT_WORDS (VALUE_WORDS + 1)
#define MARK 0x80000000U

// Returns how many groups arrived before this one.
INLINE uint send_part(value_t part, global uint* words, global uint* arrivals) {
    const value_words sent = {part};
    uint zeros = 0, displaced = 0;
    UNROLLED for (uint w = 0; w < VALUE_WORDS; ++w) {
        zeros |= atomic_xchg(words + w, sent.words[w] | MARK);
        displaced |= sent.words[w] / MARK << w;
    }
    zeros |= atomic_xchg(words + VALUE_WORDS, displaced | MARK);
    // Using what the exchanges returned holds the arrival back until they are done. So take_part
    // never waits for a group to get on.
    return atomic_add(arrivals, 1 + zeros);
}

INLINE value_t take_part(global uint* words) {
    uint marked[SENT_WORDS] = {0};
    for (uint all = 0; all < MARK;) {
        all = MARK;
        UNROLLED for (uint w = 0; w < SENT_WORDS; ++w) marked[w] |= atomic_xchg(words + w, 0);
        UNROLLED for (uint w = 0; w < SENT_WORDS; ++w) all &= marked[w];
    }
    value_words taken;
    UNROLLED for (uint w = 0; w < VALUE_WORDS; ++w) {
        taken.words[w] = marked[w] % MARK | (marked[VALUE_WORDS] >> w) * MARK;
    }
    return taken.value;
}
)CL"};
}
