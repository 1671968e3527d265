R"CL(
#line 3 "kernels/spgemm/decode.cl"
// The values of short rows of C, from their codes. A team takes `team_rows` rows: each lane notes
// its row's ways, and then each takes an entry at a time. With CODES_AS_COLUMNS, the codes are
// replaced by the entries' columns.

typedef struct __attribute__((aligned(16))) {
    value_t factor;
    index_t before; // the entry of B before the way's first
} way_t;

typedef struct {
    way_t ways[WAYS][LANES];
    index_t shifts[LANES]; // from an entry's number within the team to its number in C
    uint ends[LANES];
} decode_memory;

INLINE uint lane_with_entry(local const decode_memory* memory, uint number) {
    uint lane = 0;
    UNROLLED for (uint step = LANES / 2; step != 0; step /= 2) {
        if (memory->ends[lane + step - 1] <= number) lane += step;
    }
    return lane;
}

KERNEL void decode_rows(ulong rows, uint team_rows, OPERAND(a), OPERAND(b),
                        global const index_t* c_offsets, global code_t* codes,
                        global value_t* restrict c_values ARGUMENTS) {
    DECLARE_TEAM(team);
    DECLARE_OPERAND(a);
    DECLARE_OPERAND(b);
    local decode_memory memories[TEAMS_PER_GROUP];
    local decode_memory* const memory = memories + team.in_group;
    FOR_EACH_TASK (task, ((uint)rows + team_rows - 1) / team_rows) {
        const index_t first_row = task * team_rows,
                      row = team.lane < team_rows ? first_row + team.lane : rows;
        const run_t left = row_if_any(a, row, rows);
        const pattern_t c = {c_offsets};
        run_t own = row_if_any(c, row, rows);
        index_t begin[WAYS], end[WAYS];
        value_t factor[WAYS];
        FOR_EACH_WAY (w) {
            factor[w] = w < left.length && left.length <= WAYS
                            ? left_value(a_matrix, row, left.begin + w)
                            : ZERO;
        }
        if (!open_ways(left, a, b, begin, end)) own.length = 0;
        const uint own_end = lane_running_count(team, own.length);
        const uint count = lane_shuffle(team, own_end, LANES - 1);
        lane_barrier(team);
        FOR_EACH_WAY (w) {
            const way_t way = {factor[w], begin[w] - 1};
            if (w < left.length) memory->ways[w][team.lane] = way;
        }
        memory->ends[team.lane] = own_end;
        memory->shifts[team.lane] = own.begin - (own_end - own.length);
        lane_barrier(team);

        // Each lane asks for its next code before it works on this one.
        uint next_lane = lane_with_entry(memory, team.lane);
        index_t next_entry = memory->shifts[next_lane] + team.lane;
        uint next_code = team.lane < count ? codes[next_entry] : 0;
        for (uint number = team.lane + LANES; next_code != 0; number += LANES) {
            const uint lane = next_lane, code = next_code;
            const index_t entry = next_entry;
            next_lane = lane_with_entry(memory, number);
            next_entry = memory->shifts[next_lane] + number;
            next_code = number < count ? codes[next_entry] : 0;

            value_t term[WAYS];
            index_t source = 0;
            FOR_EACH_WAY (w) {
                const uint digit = code >> DIGIT_BITS * w & LONGEST_WAY;
                if (digit == 0) continue;
                source = memory->ways[w][lane].before + digit;
                term[w] = right_value(b_matrix, a.columns[a.offsets[first_row + lane] + w], source);
            }
            if (CODES_AS_COLUMNS) codes[entry] = b.columns[source];
            value_t sum = ZERO;
            FOR_EACH_WAY (w)
                if (code >> DIGIT_BITS * w & LONGEST_WAY)
                    sum = multiply_add(memory->ways[w][lane].factor, term[w], sum);
            c_values[entry] = sum;
        }
    }
}
)CL"
