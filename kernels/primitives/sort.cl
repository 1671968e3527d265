R"CL(
#line 3 "kernels/primitives/sort.cl"
// One pass of a stable radix sort, on the digit at bit `shift`. Each team takes a run of `run`
// keys. `places` has an element for each digit and team, digit by digit.

INLINE uint digit_of(index_t key, uint shift) {
    return (key >> shift) % DIGITS;
}

INLINE ulong place_of(team_t team, uint digit) {
    return (ulong)digit * get_num_groups(0) * TEAMS_PER_GROUP + team_number(team);
}

KERNEL void count_digits(ulong n, ulong run, uint shift, global const index_t* keys,
                         global index_t* places) {
    DECLARE_TEAM(team);
    local uint all_counts[TEAMS_PER_GROUP][DIGITS];
    local uint* const counts = all_counts[team.in_group];
    for (uint digit = team.lane; digit < DIGITS; digit += LANES) counts[digit] = 0;
    lane_barrier(team);
    const ulong begin = team_number(team) * run, end = min(begin + run, n);
    for (ulong i = begin + team.lane; i < end; i += LANES) {
        local uint* const count = counts + digit_of(keys[i], shift);
        LANES == 1 ? ++*count : atomic_inc(count);
    }
    lane_barrier(team);
    for (uint digit = team.lane; digit < DIGITS; digit += LANES)
        places[place_of(team, digit)] = counts[digit];
}

typedef union {
    lane_mask lanes;
    uint words[sizeof(lane_mask) / sizeof(uint)];
} lane_set;

// `places` has been scanned. Without `order`, the keys' own positions travel with them.
KERNEL void move_by_digit(ulong n, ulong run, uint shift, global const index_t* keys,
                          global const index_t* places, global const index_t* order,
                          global index_t* moved_keys, global index_t* moved_order) {
    DECLARE_TEAM(team);
    local index_t all_next[TEAMS_PER_GROUP][DIGITS];
    local lane_set all_holders[TEAMS_PER_GROUP][DIGITS];
    local index_t* const next = all_next[team.in_group];
    local lane_set* const holders = all_holders[team.in_group];
    for (uint digit = team.lane; digit < DIGITS; digit += LANES)
        next[digit] = places[place_of(team, digit)], holders[digit].lanes = 0;
    lane_barrier(team);

    const ulong begin = team_number(team) * run, end = min(begin + run, n);
    for (ulong first = begin; first < end; first += LANES) {
        const ulong i = min(first + team.lane, end - 1);
        const bool has_key = first + team.lane < end;
        const index_t key = keys[i], origin = order ? order[i] : i;
        const uint digit = digit_of(key, shift);
        if (LANES > 1 && has_key)
            atomic_or(holders[digit].words + team.lane / 32, 1U << team.lane % 32);
        lane_barrier(team);
        const lane_mask peers = LANES > 1 ? holders[digit].lanes : 1;
        const index_t place = next[digit] + popcount(peers & lanes_below(team.lane));
        lane_barrier(team);
        if (has_key) {
            moved_keys[place] = key, moved_order[place] = origin;
            if (highest_lane(peers) == team.lane) next[digit] = place + 1, holders[digit].lanes = 0;
        }
        lane_barrier(team);
    }
}
)CL"
