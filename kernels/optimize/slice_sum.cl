#pragma once
#include "../formats/spmv/product.cl"
#include "../formats/spmv/stream.cl"
#include "slices.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file slice_sum{
.needs = {product, stream, slices},
.constants = "AT_ONCE=0 PARTS=1 RUN STENCILS STEPS STREAMED",
.text = R"CL(
#line 11 "kernels/optimize/slice_sum.cl"
// A slice of kernels/optimize/slices.cl times x: a sub-group per slice, a lane per row, with STEPS
// steps under way at once. A lane that sits a step out loads a neighbour's code and value and drops
// them, which is cheaper than a branch; the arrays have room for that at their ends.
//
// STREAMED is for values that would push x out of the cache. STENCILS says that most
// slices are diagonals, and so worth a path of their own.
//
// Short rows are bound by waiting. On the H100 they need the kernel to stay within 32 registers,
// and to ask the L2 cache for a slice's data before the steps say which lane takes what.

// Beside a stencil or symmetric halves, slices with codes are too rare to be worth the compiler's
// time.
#if AT_ONCE != 0
#define USUAL_CODE_BYTES 0
#else
#define USUAL_CODE_BYTES 2
#endif

// A sub-group stages its steps in local memory. Where that would hold up the whole group, each lane
// reads them through the cache instead.
#if LANES_MEET_AT_BARRIERS
#define STAGE global
#define STAGE_FROM(list, count, room, idle) (list)
#define STAGED_AT(staged, k, count, idle) ((k) < (count) ? (staged)[k] : idle)
#define SYNC_STAGE(sg)
#else
#define STAGE local
#define STAGE_FROM(list, count, room, idle)                                                        \
    ((room)[sg.lane] = sg.lane < (count) ? (list)[sg.lane] : idle, room)
#define STAGED_AT(staged, k, count, idle) (staged)[k]
#define SYNC_STAGE lane_barrier
#endif
#define NO_STEP ((step_t){0, 0})

#define FOR_EACH_STEP UNROLLED for (uint j = 0; j < STEPS; ++j)
#define FOR_EACH_VALUE                                                                             \
    FOR_EACH_STEP                                                                                  \
    UNROLLED for (uint u = 0; u < RUN; ++u)
#define ADD_CODES(type)                                                                            \
    if (code_bytes == sizeof(type))                                                                \
        FOR_EACH_STEP                                                                              \
    column[j] += ((global const type*)codes)[place[j]]

// Adds STEPS of the `count` steps to `sum`, and their runs to `*done`.
INLINE value_t add_steps(sub_group_t sg, const product_t* product, index_t origin, uint code_bytes,
                         uint value_form, STAGE const step_t* steps, uint count,
                         global const index_t* codes, global const value_t* room,
                         global const value_t* table, uint* done, value_t sum) {
    const uint lane = sg.lane;
    step_t step[STEPS];
    uint before[STEPS], place[STEPS];
    index_t column[STEPS];
    UNROLLED for (uint j = 0; j < STEPS; ++j) {
        step[j] = STAGED_AT(steps, j, count, NO_STEP);
        before[j] = *done;
        place[j] = *done + popcount(step[j].lanes & lanes_below(lane));
        *done += popcount(step[j].lanes);
        column[j] = origin + step[j].base;
    }
    value_t value[STEPS][RUN], from_x[STEPS][RUN];
    if (value_form == IN_FULL) {
        FOR_EACH_VALUE value[j][u] =
            STREAMED ? stream_value(room + value_place(step[j], lane, before[j], u))
                     : room[value_place(step[j], lane, before[j], u)];
    } else if (value_form == SHARED) {
        FOR_EACH_VALUE value[j][u] = table[j * RUN + u];
    } else {
        FOR_EACH_VALUE value[j][u] =
            widened(((global const narrow_t*)room)[value_place(step[j], lane, before[j], u)]);
    }
    ADD_CODES(uchar);
    ADD_CODES(ushort);
    ADD_CODES(uint);
    if (sizeof(index_t) > sizeof(uint)) ADD_CODES(index_t);

    FOR_EACH_VALUE from_x[j][u] =
        x_at(product, (takes_part(step[j], lane) ? column[j] * RUN : 0) + u);
    if (PARTS > 1) issue_loads(); // narrow slices gain nothing by it
    FOR_EACH_VALUE ADD_IF(takes_part(step[j], lane), value[j][u], from_x[j][u], sum);
    return sum;
}

// A slice of diagonals with a table of values, of which the sub-group has both at hand.
INLINE value_t sum_stencil(sub_group_t sg, const product_t* product, index_t row, uint count,
                           STAGE const step_t* steps, STAGE const value_t* values) {
    enum { UNDER_WAY = 8 };
    value_t sum = ZERO;
    NOT_UNROLLED for (uint first = 0; first < count; first += UNDER_WAY) {
        value_t from_x[UNDER_WAY];
        UNROLLED for (uint j = 0; j < UNDER_WAY; ++j) {
            const step_t step = STAGED_AT(steps, first + j, count, NO_STEP);
            from_x[j] = takes_part(step, sg.lane) ? x_at(product, row + step.base) : ZERO;
        }
        UNROLLED for (uint j = 0; j < UNDER_WAY; ++j) {
            ADD_IF(takes_part(STAGED_AT(steps, first + j, count, NO_STEP), sg.lane),
                   STAGED_AT(values, first + j, count, ZERO), from_x[j], sum);
        }
    }
    return sum;
}

typedef struct {
    index_t rows, cols, steps;
    global const slice_t* slices;
    global const step_t* all_steps;
    global const index_t* codes;
    global const value_t *values, *table;
} sliced_t;

// `shape` has the rows and the columns, and `extent` the steps and where the table of values
// starts.
#define SLICED_MATRIX                                                                              \
    ulong2 shape, ulong2 extent, global const slice_t *restrict slices,                            \
        global const step_t *restrict steps, global const index_t *restrict codes,                 \
        global const value_t *restrict values

// With the local memory that SUM_SLICE needs.
#define DECLARE_SLICED(name)                                                                       \
    local step_t staged[SUB_GROUPS][LANES] __attribute__((aligned(16)));                           \
    local value_t staged_values[SUB_GROUPS][LANES] __attribute__((aligned(16)));                   \
    const sliced_t name = {shape.s0, shape.s1, extent.s0, slices,                                  \
                           steps,    codes,    values,    values + extent.s1}
#define SUM_SLICE(sg, a, product, number)                                                          \
    sum_slice(sg, a, product, number, staged[sg.id], staged_values[sg.id])

// Such a slice has so few bytes that its time is all waiting. So it fetches, a lane each, what the
// slice AHEAD of it will wait for, if that is like it.
INLINE void fetch_for_later(sub_group_t sg, sliced_t a, const product_t* product, index_t number,
                            slice_t slice, index_t last_base) {
    enum { AHEAD = 4096 };
    const index_t row = (number + AHEAD) * LANES, step = slice.first_step + AHEAD * slice.steps;
    if (!HAS_PREFETCH || row >= a.rows || step >= a.steps) return;
    const index_t column = min(row + last_base + sg.lane % 2 * 16, a.cols - 1);
    global const void* const wanted = sg.lane == 2 ? (global const void*)(a.slices + number + AHEAD)
                                      : sg.lane == 3 ? (global const void*)(a.all_steps + step)
                                      : sg.lane == 4 ? (global const void*)(a.table + step)
                                                     : (global const void*)(product->x + column);
    if (sg.lane < 5) fetch_line(wanted);
}

// The arrays start where the slice does.
INLINE value_t sum_part(sub_group_t sg, const product_t* product, index_t row, slice_t slice,
                        slice_part_t part, global const step_t* steps, global const index_t* codes,
                        global const value_t* room, global const value_t* table,
                        local step_t* step_room) {
    enum { STAGED = LANES / STEPS * STEPS };
    value_t sum = ZERO;
    uint done = part.done;
    NOT_UNROLLED for (uint first = part.begin; first < part.end; first += STAGED) {
        const uint count = min(part.end - first, (uint)STAGED);
        STAGE const step_t* const staged = STAGE_FROM(steps + first, count, step_room, NO_STEP);
        SYNC_STAGE(sg);
#define ADD_STAGED(code_bytes, value_form)                                                         \
    NOT_UNROLLED for (uint s = 0; s < count; s += STEPS) sum =                                     \
        add_steps(sg, product, row / RUN, code_bytes, value_form, staged + s, count - s, codes,    \
                  room, table + (first + s) * RUN, &done, sum)
        // The usual cases get loops without branches.
        if (slice.value_form != IN_FULL || slice.code_bytes > USUAL_CODE_BYTES)
            ADD_STAGED(slice.code_bytes, slice.value_form);
        else if (USUAL_CODE_BYTES == 0 || slice.code_bytes == 0)
            ADD_STAGED(0, IN_FULL);
        else if (slice.code_bytes == 1)
            ADD_STAGED(1, IN_FULL);
        else
            ADD_STAGED(2, IN_FULL);
        SYNC_STAGE(sg);
    }
    return sum;
}

INLINE value_t sum_slice(sub_group_t sg, sliced_t a, const product_t* product, index_t number,
                         local step_t* step_room, local value_t* value_room) {
    const slice_t slice = a.slices[number];
    const index_t row = number * LANES + sg.lane;
    global const step_t* const steps = a.all_steps + slice.first_step;
    global const value_t* const table = a.table + (ulong)slice.first_step * RUN;

    if (STENCILS && slice.code_bytes == 0 && slice.value_form == SHARED && slice.steps <= LANES) {
        STAGE const step_t* const staged = STAGE_FROM(steps, slice.steps, step_room, NO_STEP);
        STAGE const value_t* const values = STAGE_FROM(table, slice.steps, value_room, ZERO);
        SYNC_STAGE(sg);
        const step_t last = STAGED_AT(staged, (slice.steps - 1U) % LANES, slice.steps, NO_STEP);
        fetch_for_later(sg, a, product, number, slice, last.base);
        const value_t sum = sum_stencil(sg, product, row, slice.steps, staged, values);
        SYNC_STAGE(sg);
        return sum;
    }

    global const index_t* const codes = a.codes + slice.first_code;
    global const value_t* const room = a.values + (ulong)slice.first_run * RUN;
#if !STREAMED
    // These can be under way while the steps are, however many lanes will sit those out.
    const uint runs = a.slices[number + 1].first_run - slice.first_run;
    const uint own = sg.lane * LINE_BYTES;
    if (own < runs * slice.code_bytes) fetch_line((global const char*)codes + own);
    const uint bytes =
        runs * RUN * (uint)(slice.value_form == NARROWED ? sizeof(narrow_t) : sizeof(value_t));
    if (slice.value_form != SHARED && own < bytes) fetch_line((global const char*)room + own);
#endif
    const slice_part_t whole = {0, slice.steps, 0};
    return sum_part(sg, product, row, slice, whole, steps, codes, room, table, step_room);
}

// The slice that a sub-group takes in a batch. Products go back and forth in turn, so that each
// starts with the part of the matrix that the last one left in the cache.
INLINE index_t slice_in(sub_group_t sg, index_t batch, uint is_backward) {
    return (is_backward ? (index_t)get_num_groups(0) - 1 - batch : batch) * SUB_GROUPS + sg.id;
}

INLINE void store_slice(sub_group_t sg, sliced_t a, product_t* product, index_t number,
                        value_t sum) {
    if (number * LANES + sg.lane < a.rows) store_row(product, number * LANES + sg.lane, sum);
}
)CL"};
}
