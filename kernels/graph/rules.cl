#pragma once
#include "../primitives/last_group.cl"
#include "operand.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file rules{
.needs = {last_group, operand},
.constants = "IN_FLIGHT PACK_SIZE RULE WITH_LISTS",
.text = R"CL(
#line 10 "kernels/graph/rules.cl"
// Element-wise operations with a user's operator. The RULE makes an element of z from those of x
// and y; one kernel stores these, and the other sums them. A work-item takes IN_FLIGHT of the n
// places at a time. A place is an index or, if there is a `domain`, a place in that sorted list of
// indices.

#define MAP 0
#define SELECT 1
#define COUNT 2
#define UNION 3
#define INTERSECTION 4
#define ACCUMULATE 5
#define ASSIGN 6

DEFINE_READER(x, X_FILL)
#if RULE >= UNION
DEFINE_READER(y, Y_FILL)
#define OPERANDS global const index_t *domain, OPERAND(x), OPERAND(y) MASK
#else
typedef x_t y_t;
#define OPERANDS global const index_t *domain, OPERAND(x)
#endif

typedef struct {
    ulong i;
    x_t x;
    y_t y;
    bool has_x, has_y, is_allowed;
} element_t;

INLINE value_t result_of(sub_group_t sg, element_t e) {
    const value_t none = Z_FILL(sg.arguments);
#if RULE == MAP
    return e.has_x ? own_operator(e.x, e.i, 0, sg.arguments) : none;
#elif RULE == SELECT
    return e.has_x && own_operator(e.x, e.i, 0, sg.arguments) ? e.x : none;
#elif RULE == COUNT
    return e.has_x && own_operator(e.x, e.i, 0, sg.arguments);
#elif RULE == ASSIGN
    return !e.is_allowed ? e.y : e.has_x ? e.x : none;
#else
    if (e.has_x && e.has_y)
        return RULE == ACCUMULATE ? own_operator(e.y, e.x, sg.arguments)
                                  : own_operator(e.x, e.y, sg.arguments);
    return RULE == INTERSECTION ? none : e.has_x ? e.x : e.has_y ? e.y : none;
#endif
}

#if RULE >= UNION
#define READ_OTHERS(e, place)                                                                      \
    e.y = READ(y, place, e.i), e.has_y = IS_ENTRY(y, e.y), e.is_allowed = ALLOWS(place, e.i)
#else
#define READ_OTHERS(e, place)
#endif

// A group takes a batch of places at a time.
#define PLACE(batch, k) (((batch)*IN_FLIGHT + (k)) * GROUP_SIZE + get_local_id(0))
#if GROUP_SIZE == 1
#define FOR_EACH_BATCH FOR_EACH
#else
#define FOR_EACH_BATCH(batch, n)                                                                   \
    for (ulong batch = get_group_id(0); batch * IN_FLIGHT * GROUP_SIZE < (n);                      \
         batch += get_num_groups(0))
#endif
#define FOR_EACH_OWN(k, batch, n)                                                                  \
    UNROLLED for (uint k = 0; k < IN_FLIGHT; ++k) if (PLACE(batch, k) < n)
#define DECLARE_ELEMENTS(e, batch, n)                                                              \
    element_t e[IN_FLIGHT];                                                                        \
    FOR_EACH_OWN (k, batch, n) {                                                                   \
        const ulong place = PLACE(batch, k);                                                       \
        e[k].i = WITH_LISTS && domain ? domain[place] : place;                                     \
        e[k].x = READ(x, place, e[k].i), e[k].has_x = IS_ENTRY(x, e[k].x);                         \
        READ_OTHERS(e[k], place);                                                                  \
    }

#if WITH_MONOID

INLINE value_t term_of(sub_group_t sg, ulong4 x_form, ulong i, x_t value) {
    const element_t e = {.i = i, .x = value, .has_x = IS_ENTRY(x, value)};
    return result_of(sg, e);
}

// With a PACK_SIZE above 1, x is the only operand, and is read in aligned packs. The last group
// to finish forms the total, which saves a launch before the host's wait.
KERNEL void reduce_elements(ulong n, OPERANDS, global uint* arrivals,
                            global value_t* total ARGUMENTS) {
    DECLARE_SUB_GROUP(sg);
    local uint earlier;
    value_t sum = ZERO;
#if PACK_SIZE > 1
    const ulong packs = n / PACK_SIZE;
    FOR_EACH_BATCH (batch, packs) {
        PACK(x_t, PACK_SIZE) pack[IN_FLIGHT];
        FOR_EACH_OWN (k, batch, packs)
            LOAD_PACK(load_words, x + x_form.s0 + PLACE(batch, k) * PACK_SIZE, pack[k]);
        FOR_EACH_OWN (k, batch, packs) {
            UNROLLED for (uint j = 0; j < PACK_SIZE; ++j) {
                sum = add(sum, term_of(sg, x_form, PLACE(batch, k) * PACK_SIZE + j, pack[k].at[j]));
            }
        }
    }
    const ulong left = packs * PACK_SIZE + get_global_id(0);
    if (left < n) sum = add(sum, term_of(sg, x_form, left, READ(x, 0, left)));
#else
    value_t block = ZERO; // a CPU's long run would lose its late terms to rounding
    FOR_EACH_BATCH (batch, n) {
        DECLARE_ELEMENTS(e, batch, n);
        FOR_EACH_OWN (k, batch, n) block = add(block, result_of(sg, e[k]));
        if (GROUP_SIZE == 1 && batch % 128 == 0) sum = add(sum, block), block = ZERO;
    }
    sum = add(sum, block);
#endif
    sum = group_reduce(sg, SUM, sum);
    global uint* const parts = arrivals + 1;
    if (get_local_id(0) == 0)
        earlier = send_part(sum, parts + get_group_id(0) * SENT_WORDS, arrivals);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint groups = earlier + 1 == get_num_groups(0) ? get_num_groups(0) : 0;
    sum = ZERO;
    for (uint g = get_local_id(0); g < groups; g += GROUP_SIZE)
        sum = add(sum, take_part(parts + g * SENT_WORDS, fetch_part(parts + g * SENT_WORDS)));
    sum = group_reduce(sg, SUM, sum);
    if (groups != 0 && get_local_id(0) == 0) *total = sum, atomic_xchg(arrivals, 0);
}

#else

// z has an element for each place, or `by_index` for each index. A domain that was merged may
// repeat an index, which counts once.
KERNEL void map_elements(ulong n, OPERANDS, VECTOR(z), uint by_index,
                         global value_t* changes ARGUMENTS) {
    DECLARE_SUB_GROUP(sg);
    FOR_EACH_BATCH (batch, n) {
        DECLARE_ELEMENTS(e, batch, n);
        FOR_EACH_OWN (k, batch, n) {
            const ulong place = PLACE(batch, k);
            const bool repeats = WITH_LISTS && domain && place != 0 && domain[place - 1] == e[k].i;
            const value_t result = repeats ? Z_FILL(sg.arguments) : result_of(sg, e[k]);
            AT(z, WITH_LISTS && by_index ? e[k].i : place) = result;
#if RULE == ACCUMULATE
            changes[place] = !repeats && DIFFERS(result, e[k].y) ? result : UNCHANGED(sg.arguments);
#endif
        }
    }
}

#endif
)CL"};
}
