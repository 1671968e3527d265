#pragma once
#include "../formats/csr.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file forms{
.needs = {csr},
.text = R"CL(
#line 8 "kernels/graph/forms.cl"
// Turns a sparse vector's forms into each other. An entry is a value that differs from `fill`.

// The last lane gets the count.
INLINE index_t count_between(sub_group_t sg, CONST_VECTOR(x), value_t fill, ulong begin,
                             ulong end) {
    index_t count = 0;
    _Pragma("unroll 4") for (ulong i = begin + sg.lane; i < end; i += LANES) {
        const value_t value = AT(x, i);
        count += DIFFERS(value, fill);
    }
    return lane_inclusive_scan(sg, count);
}

// Lists the entries from `begin` to `end` at `next` and after, and returns the place after them.
// Without `indices`, x is dense.
#define LISTS                                                                                      \
    global const index_t *indices, global index_t *listed_indices, global value_t *listed_values
INLINE index_t list_between(sub_group_t sg, CONST_VECTOR(x), value_t fill, ulong begin, ulong end,
                            index_t next, LISTS) {
    for (ulong first = begin; first < end; first += LANES) {
        const ulong i = first + sg.lane;
        const value_t value = i < end ? AT(x, i) : fill;
        const bool is_entry = DIFFERS(value, fill);
        const lane_mask entries = lane_ballot(sg, is_entry);
        const index_t place = next + popcount(entries & lanes_below(sg.lane));
        if (is_entry)
            listed_indices[place] = indices ? indices[i] : i, listed_values[place] = value;
        next += popcount(entries);
    }
    return next;
}

// A sub-group per run of `run` values.
KERNEL void count_entries(ulong n, ulong run, CONST_VECTOR(x), value_t fill,
                          global index_t* counts) {
    DECLARE_SUB_GROUP(sg);
    const ulong begin = sub_group_number(sg) * run;
    const index_t count = count_between(sg, x, x_view, fill, begin, min(begin + run, n));
    if (sg.lane == LANES - 1) counts[sub_group_number(sg)] = count;
}

// The same sub-groups. `places` is the scan of the counts.
KERNEL void list_entries(ulong n, ulong run, CONST_VECTOR(x), value_t fill,
                         global const index_t* places, LISTS) {
    DECLARE_SUB_GROUP(sg);
    const ulong begin = sub_group_number(sg) * run;
    const index_t next = places[sub_group_number(sg)];
    const ulong end = places[sub_group_number(sg) + 1] != next ? min(begin + run, n) : begin;
    list_between(sg, x, x_view, fill, begin, end, next, indices, listed_indices, listed_values);
}

// Both at once, for few values: a sub-group takes LANES of them, and counts all before those.
KERNEL void list_few_entries(ulong n, CONST_VECTOR(x), value_t fill, global ulong* total, LISTS) {
    DECLARE_SUB_GROUP(sg);
    const ulong begin = min((ulong)sub_group_number(sg) * LANES, n), end = min(begin + LANES, n);
    const index_t before =
        lane_shuffle_index(sg, count_between(sg, x, x_view, fill, 0, begin), LANES - 1);
    const index_t after = list_between(sg, x, x_view, fill, begin, end, before, indices,
                                       listed_indices, listed_values);
    if (sg.lane == 0 && begin < n && end == n) *total = after;
}

// A work-item per entry. `dense` starts as fill values.
KERNEL void spread_entries(ulong n, global const index_t* indices, global const value_t* values,
                           global value_t* dense) {
    FOR_EACH (k, n) dense[indices[k]] = values[k];
}

// A work-item per element of two sorted lists. An index that both have comes twice.
KERNEL void merge_indices(ulong n, ulong a_count, global const index_t* a, global const index_t* b,
                          global index_t* merged) {
    FOR_EACH (k, n) {
        if (k < a_count)
            merged[k + first_not_below(b, 0, n - a_count, a[k])] = a[k];
        else
            merged[k - a_count + first_not_below(a, 0, a_count, b[k - a_count] + 1)] =
                b[k - a_count];
    }
}
)CL"};
}
