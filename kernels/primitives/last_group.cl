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
// the count of arrivals is not taken as proof that a part is there: every word has a mark in its
// top bit, and one more word carries the bits that the marks displace.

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

typedef struct {
    uint words[SENT_WORDS];
} sent_t;

// Several of these can be under way before take_part looks at any.
INLINE sent_t fetch_part(global uint* words) {
    sent_t sent;
    UNROLLED for (uint w = 0; w < SENT_WORDS; ++w) sent.words[w] = atomic_xchg(words + w, 0);
    return sent;
}

INLINE value_t take_part(global uint* words, sent_t fetched) {
    UNROLLED for (uint w = 0; w < SENT_WORDS; ++w) {
        while (!ORDERS_ATOMICS && fetched.words[w] < MARK)
            fetched.words[w] = atomic_xchg(words + w, 0);
    }
    value_words taken;
    UNROLLED for (uint w = 0; w < VALUE_WORDS; ++w) {
        taken.words[w] = fetched.words[w] % MARK | (fetched.words[VALUE_WORDS] >> w) * MARK;
    }
    return taken.value;
}
)CL"};
}
