R"CL(
#line 3 "kernels/graph/forms.cl"
// Turns a sparse vector's forms into each other. An entry is a value that differs from `fill`.

// The last lane gets the count.
INLINE index_t count_between(team_t team, CONST_VECTOR(x), value_t fill, ulong begin, ulong end) {
    index_t count = 0;
    _Pragma("unroll 4") for (ulong i = begin + team.lane; i < end; i += LANES) {
        const value_t value = AT(x, i);
        count += DIFFERS(value, fill);
    }
    return lane_running_count(team, count);
}

// Lists the entries from `begin` to `end` at `next` and after, and returns the place after them.
// Without `indices`, x is dense.
#define LISTS                                                                                      \
    global const index_t *indices, global index_t *listed_indices, global value_t *listed_values
INLINE index_t list_between(team_t team, CONST_VECTOR(x), value_t fill, ulong begin, ulong end,
                            index_t next, LISTS) {
    for (ulong first = begin; first < end; first += LANES) {
        const ulong i = first + team.lane;
        const value_t value = i < end ? AT(x, i) : fill;
        const bool is_entry = DIFFERS(value, fill);
        const lane_mask entries = lane_ballot(team, is_entry);
        const index_t place = next + popcount(entries & lanes_below(team.lane));
        if (is_entry)
            listed_indices[place] = indices ? indices[i] : i, listed_values[place] = value;
        next += popcount(entries);
    }
    return next;
}

// A team per run of `run` values.
KERNEL void count_entries(ulong n, ulong run, CONST_VECTOR(x), value_t fill,
                          global index_t* counts) {
    DECLARE_TEAM(team);
    const ulong begin = team_number(team) * run;
    const index_t count = count_between(team, x, x_view, fill, begin, min(begin + run, n));
    if (team.lane == LANES - 1) counts[team_number(team)] = count;
}

// The same teams. `places` is the scan of the counts.
KERNEL void list_entries(ulong n, ulong run, CONST_VECTOR(x), value_t fill,
                         global const index_t* places, LISTS) {
    DECLARE_TEAM(team);
    const ulong begin = team_number(team) * run;
    const index_t next = places[team_number(team)];
    const ulong end = places[team_number(team) + 1] != next ? min(begin + run, n) : begin;
    list_between(team, x, x_view, fill, begin, end, next, indices, listed_indices, listed_values);
}

// Both at once, for few values: a team takes LANES of them, and counts all before those.
KERNEL void list_few_entries(ulong n, CONST_VECTOR(x), value_t fill, global ulong* total, LISTS) {
    DECLARE_TEAM(team);
    const ulong begin = min((ulong)team_number(team) * LANES, n), end = min(begin + LANES, n);
    const index_t before =
        lane_shuffle_index(team, count_between(team, x, x_view, fill, 0, begin), LANES - 1);
    const index_t after = list_between(team, x, x_view, fill, begin, end, before, indices,
                                       listed_indices, listed_values);
    if (team.lane == 0 && begin < n && end == n) *total = after;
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
)CL"
