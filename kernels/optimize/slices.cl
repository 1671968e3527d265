#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file slices{
.constants = "CAN_NARROW RUN",
.text = R"CL(
#line 7 "kernels/optimize/slices.cl"
// The sliced layout. A slice is LANES rows, a lane each, stored as steps. In a step, each lane of a
// mask takes its row's next RUN entries, which lie in neighbouring columns from
//     (row / RUN + base + code) * RUN.
// Only those lanes have a code and values, so there is no padding. Each slice has its own size of
// code: with none at all, a step is a piece of a diagonal. It has its own form of values too.

typedef struct __attribute__((
    aligned(2 * (sizeof(lane_mask) > sizeof(index_t) ? sizeof(lane_mask) : sizeof(index_t))))) {
    lane_mask lanes;
    index_t base;
} step_t;

enum {
    IN_FULL,
    NARROWED, // in the first half of the slice's room, as a type that holds them exactly
    SHARED    // all lanes of a step have the same values, which a table holds once
};

// An empty slice follows the last.
typedef struct __attribute__((aligned(16))) {
    index_t first_step, first_run, first_code; // the codes are counted in index_t
    ushort steps;
    uchar code_bytes, value_form;
} slice_t;
CHECK_SIZE(slice_t, 4 * sizeof(index_t));

// A slice's steps from `begin` up to `end`, before which come `done` of its runs.
typedef struct __attribute__((aligned(8))) {
    ushort begin, end;
    uint done;
} slice_part_t;

#if !CAN_NARROW
typedef value_t narrow_t;
#define narrowed(value) (value)
#define widened(value) (value)
#elif IS_COMPLEX
typedef float2 narrow_t;
#define narrowed convert_float2
#define widened convert_double2
#elif IS_INTEGER
typedef int narrow_t;
#define narrowed convert_int
#define widened convert_long
#else
typedef float narrow_t;
#define narrowed convert_float
#define widened convert_double
#endif

INLINE bool same_bits(value_t a, value_t b) {
#if IS_COMPLEX && CAN_NARROW
    return as_ulong(a.x) == as_ulong(b.x) && as_ulong(a.y) == as_ulong(b.y);
#else
    const union {
        value_t value;
        bits_t bits;
    } first = {a}, second = {b};
    return first.bits == second.bits;
#endif
}

INLINE bool takes_part(step_t step, uint lane) {
    return step.lanes >> lane & 1;
}

// A step's values are RUN lists, each with an element for every lane that takes part. `done` runs
// of the slice came before the step.
INLINE uint value_place(step_t step, uint lane, uint done, uint in_run) {
    return done * RUN + in_run * popcount(step.lanes) + popcount(step.lanes & lanes_below(lane));
}
)CL"};
}
