#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file operand{
.needs = {csr},
.constants = "WITH_LISTS",
.text = R"CL(
#line 9 "kernels/graph/operand.cl"
// How a kernel reads a vector in any form. The preamble gives each operand's type and fill value.

enum {
    CONSTANT, // no arrays: every element is the fill value, and is an entry
    FULL,     // a value for each element, and each is an entry
    DENSE,    // the same, but the fill value is no entry. Nor is it in a list
    ALIGNED,  // a list, whose indices the kernel walks along
    SEARCHED  // any other list
};

// `form` has the offset and the stride of the values, one of the above, and a list's length.
#define OPERAND(x) global const x##_t *x, global const index_t *x##_indices, ulong4 x##_form

// Where element i is among the values, or -1.
INLINE long slot_of(ulong4 form, global const index_t* indices, ulong place, ulong i) {
    if (!WITH_LISTS) return i;
    if (form.s2 != SEARCHED) return form.s2 == ALIGNED ? place : i;
    const index_t found = first_not_below(indices, 0, form.s3, i);
    return found < form.s3 && indices[found] == i ? (long)found : -1;
}

#define DEFINE_READER(x, X_FILL)                                                                   \
    INLINE x##_t read_##x(sub_group_t sg, OPERAND(x), ulong place, ulong i) {                      \
        const long slot = slot_of(x##_form, x##_indices, place, i);                                \
        if (WITH_LISTS && (slot < 0 || x##_form.s2 == CONSTANT)) return X_FILL(sg.arguments);      \
        return x[x##_form.s0 + slot * x##_form.s1];                                                \
    }                                                                                              \
    INLINE bool is_in_##x(sub_group_t sg, ulong4 form, x##_t value) {                              \
        return form.s2 <= FULL || DIFFERS(value, X_FILL(sg.arguments));                            \
    }
#define READ(x, place, i) read_##x(sg, x, x##_indices, x##_form, place, i)
#define IS_ENTRY(x, value) is_in_##x(sg, x##_form, value)

#ifdef MASK_FILL
DEFINE_READER(mask, MASK_FILL)
#define MASK , OPERAND(mask)
#define ALLOWS(place, i) (IS_ENTRY(mask, READ(mask, place, i)) != IS_COMPLEMENTED)
#else
#define MASK
#define ALLOWS(place, i) true
#endif
)CL"};
}
