#pragma once
#include "operands.cl"
#include "pivot.cl"
#include "sync_free.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file trsv_in_place{
.needs = {trsv_operands, trsv_pivot, trsv_sync_free},
.constants = "COUNTER_ELEMENTS STEPS",
.text = R"CL(
#line 11 "kernels/operations/triangular/in_place.cl"
// Solves a triangle that it reads from a matrix of any format, by levels or sync-free. A sub-group
// takes the nodes of a slice, and adds their products in the order of solve.cl.
//
// Results lie in the order of the rows, and those of any pieces after them. `starts` has each
// slice's first node, and `numbers`, if there are pieces, the place of each node's result.
KERNEL void solve_in_place(SCHEDULE, MATRIX, global const index_t* restrict starts,
                           global const node_t* restrict nodes,
                           global const index_t* restrict numbers, uint is_upper, uint has_pivots,
                           CONST_VECTOR(b), VECTOR(x), ulong2 column_strides, ulong pitch,
                           global value_t* results) {
    DECLARE_SUB_GROUP(sg);
    DECLARE_MATRIX(a);
    GO_TO_OWN_RIGHT_SIDE();
    global value_t* const counters = results + pitch - COUNTER_ELEMENTS;
    FOR_EACH_SCHEDULED (task, counters) {
        const index_t first = starts[task], last = starts[task + 1] - 1;
        const uint width_bits = width_bits_of(nodes[first], STEPS), width = 1U << width_bits;
        const index_t own = first + (sg.lane >> width_bits);
        const node_t node = nodes[min(own, last)];
        const index_t number = numbers ? numbers[min(own, last)] : node.row;
        // Where x is b, a node that is done must not be solved again.
        bool works = own <= last;
        if (RESUMES && is_published(results + number)) works = false;
        const bool leads = works && (sg.lane & (width - 1)) == 0;
        const bool has_target = leads && node.kind != PIECE;
        const index_t length = works ? node.run.length : 0;

        // All that does not depend on other slices is asked for first.
        const row_t row = open_row(a, node.row);
        const index_t skipped = node.run.begin - row_offsets[node.row];
        const value_t b_i = has_target ? AT(b, node.row) : ZERO;
        value_t inverse = from_real(1), sum = ZERO;
        if (has_target && has_pivots) inverse = inverse_pivot(a, row, node, is_upper);
        // The values may have changed since the host checked them.
        if (!is_usable(inverse)) inverse = from_real(NAN);

        index_t next = sg.lane & (width - 1);
        bool has_all, goes_on;
        do {
            index_t places[STEPS];
            value_t factors[STEPS];
            awaited_t terms[STEPS];
            FOR_EACH_STEP (j) {
                const index_t k = next + j * width;
                places[j] = k >= length         ? NO_INDEX
                            : node.kind == JOIN ? node.run.begin + k
                                                : column_at(a, row, skipped + k);
                factors[j] = k >= length         ? ZERO
                             : node.kind == JOIN ? from_real(-1)
                                                 : values[slot_at(a, row, skipped + k)];
            }
            has_all = await(sg, results, places, terms);
            FOR_EACH_STEP (j) sum = multiply_add(factors[j], terms[j].value, sum);
            next += STEPS * width;
            goes_on = lane_ballot(sg, has_all && next < length) != 0;
        } while (goes_on);

        value_t result = b_i - lane_sum(sg, sum, width);
        if (!IS_COMPLEX || has_pivots) result = multiply(result, inverse);
        if (has_all && leads) publish(results + number, result);
        if (has_all && has_target) AT(x, node.row) = result;
        if (!has_all) give_up(sg, task, counters, launch);
        lane_barrier(sg);
    }
}
)CL"};
}
