#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file direct_tile{
.constants = "TILE_ROWS TILE_COLUMNS DEPTH MATRIX_UNIT_ROWS=0",
.text = R"CL(
#line 7 "kernels/direct/tile.cl"
// A group's tile of the product A diag(s) B^T, in registers.
//
// DEPTH columns of A and of B at a time go through local memory, and the next ones are loaded while
// those are multiplied. Each team of up to 32 work-items has a patch of the tile, 32 columns wide.
// Its items share the patch as matrix units do, whether or not the device has any.
//
// On an H100, tiles of 64 x 64 reach about 35 TFLOP/s. Larger ones, prefetches into the cache, and
// teams that take turns to load were no quicker.

#define TEAM (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
#define TEAMS_DOWN (GROUP_SIZE / TEAM / (TILE_COLUMNS / 32))
#define PATCH_ROWS (TILE_ROWS / TEAMS_DOWN)
#define ITEMS_ACROSS (TEAM < 4 ? 1 : 4)
#define ITEMS_DOWN (TEAM / ITEMS_ACROSS)
#define OWN_ROWS (PATCH_ROWS / ITEMS_DOWN)
#define OWN_COLUMNS (32 / ITEMS_ACROSS)

// A CPU does better with loops, which it vectorises.
#if GROUP_SIZE < 32
#define IN_REGISTERS
#else
#define IN_REGISTERS UNROLLED
#endif

INLINE uint patch_row(void) {
    return get_local_id(0) / TEAM % TEAMS_DOWN * PATCH_ROWS;
}
INLINE uint patch_column(void) {
    return get_local_id(0) / TEAM / TEAMS_DOWN * 32;
}
INLINE uint own_row(uint i) {
    return patch_row() + get_local_id(0) % TEAM / ITEMS_ACROSS + i * ITEMS_DOWN;
}
INLINE uint own_column(uint j) {
    return patch_column() + 2 * (get_local_id(0) % ITEMS_ACROSS + j / 2 * ITEMS_ACROSS) + j % 2;
}

typedef struct {
    value_t at[OWN_COLUMNS][OWN_ROWS];
} sums_t;

#define FOR_EACH_ACCUMULATOR(i, j)                                                                 \
    IN_REGISTERS for (uint j = 0; j < OWN_COLUMNS; ++j)                                            \
        IN_REGISTERS for (uint i = 0; i < OWN_ROWS; ++i)

// The padding spreads a team's reads over the banks.
typedef struct {
    value_t a[DEPTH][TILE_ROWS + 4], b[DEPTH][TILE_COLUMNS + 4], scales[DEPTH];
} stage_t;

#if MATRIX_UNIT_ROWS
#if IS_COMPLEX
#define PART(a, part) ((part) == 0 ? (a).x : (a).y)
#else
#define PART(a, part) (a)
#endif

// With complex values, each part of A meets each part of B.
INLINE void multiply_on_units(const value_t* a, const value_t* b, sums_t* sums, uint i, uint j) {
    UNROLLED for (uint terms = 0; terms < (IS_COMPLEX ? 4 : 1); ++terms) {
        const uint of_a = terms % 2, of_b = terms / 2, of_c = of_a ^ of_b;
        real_t left[4], right[2], c[4];
        UNROLLED for (uint e = 0; e < 4; ++e) {
            left[e] = PART(a[e], of_a);
            right[e / 2] = terms == 3 ? -PART(b[e / 2], of_b) : PART(b[e / 2], of_b);
            c[e] = PART(sums->at[j + e % 2][i + e / 2], of_c);
        }
        matrix_multiply_add(left, right, c);
        UNROLLED for (uint e = 0; e < 4; ++e) {
            ((real_t*)&sums->at[j + e % 2][i + e / 2])[of_c] = c[e];
        }
    }
}

INLINE void multiply_stage(local const stage_t* stage, bool has_scales, sums_t* sums) {
    const uint g = get_local_id(0) % 32 / 4, t = get_local_id(0) % 4;
    UNROLLED for (uint k = 0; k < DEPTH; k += 8) {
        value_t b[OWN_COLUMNS];
        UNROLLED for (uint j = 0; j < OWN_COLUMNS; ++j) {
            b[j] = stage->b[k + t + j % 2 * 4][patch_column() + g + j / 2 * 8];
            if (has_scales) b[j] = multiply(b[j], stage->scales[k + t + j % 2 * 4]);
        }
        UNROLLED for (uint i = 0; i < OWN_ROWS; i += 2) {
            value_t a[4];
            UNROLLED for (uint e = 0; e < 4; ++e) a[e] =
                stage->a[k + t + e / 2 * 4][own_row(i + e % 2)];
            UNROLLED for (uint j = 0; j < OWN_COLUMNS; j += 2)
                multiply_on_units(a, b + j, sums, i, j);
        }
    }
}
#else
INLINE void multiply_stage(local const stage_t* stage, bool has_scales, sums_t* sums) {
    IN_REGISTERS for (uint k = 0; k < DEPTH; ++k) {
        FOR_EACH_ACCUMULATOR (i, j)
            sums->at[j][i] =
                multiply_add(stage->a[k][own_row(i)], stage->b[k][own_column(j)], sums->at[j][i]);
    }
}
#endif

// Element (i, k) is at[i * row_step + k * column_step].
typedef struct {
    global const value_t* at;
    uint row_step, column_step, rows;
} operand_t;

typedef struct {
    operand_t a, b;
    global const value_t* scales;
    bool has_scales, conjugates_b;
    uint depth;
    // The first `upper_rows` of A are zero left of their diagonal blocks of `block` columns. Row 0
    // would meet the diagonal in the column `diagonal`, which may be negative.
    uint upper_rows, block;
    int diagonal;
    // The tile's element (i, j) is not needed if j > i + `reach`.
    int reach;
} product_t;

#define LOADS(rows) ((rows)*DEPTH / GROUP_SIZE)
#define FOR_EACH_LOAD(n, i, k, rows)                                                               \
    IN_REGISTERS for (uint n = 0; n < LOADS(rows);                                                 \
                      ++n) for (uint i = (get_local_id(0) + n * GROUP_SIZE % (rows)) % (rows),     \
                                k = get_local_id(0) / (rows) + n * GROUP_SIZE / (rows), once = 1;  \
                                once; once = 0)

// The matrix units share a pipe with other arithmetic in double precision. A team that scaled B on
// its way to local memory would wait there for another's products, so it scales just before its
// own.
#define SCALES_LATE (MATRIX_UNIT_ROWS != 0)

typedef struct {
    value_t a[LOADS(TILE_ROWS)], b[LOADS(TILE_COLUMNS)], scales[LOADS(TILE_COLUMNS)];
} loaded_t;

INLINE value_t element_of(operand_t m, uint i, uint first, uint k) {
    return (m.at + (ulong)first * m.column_step)[i * m.row_step + k * m.column_step];
}

// An inner stage needs no test of its columns. Rows that do not exist repeat the last one, since
// their sums are never stored.
INLINE void load_stage(product_t of, uint first, bool is_inner, loaded_t* loaded) {
    const uint last = is_inner ? DEPTH - 1 : of.depth - 1 - first;
    FOR_EACH_LOAD (n, i, k, TILE_ROWS) {
        const int start = i < of.upper_rows ? (of.diagonal + (int)i) & -(int)of.block : 0;
        loaded->a[n] = is_inner || (k <= last && (int)(first + k) >= start)
                           ? element_of(of.a, min(i, of.a.rows - 1), first, k)
                           : ZERO;
    }
    FOR_EACH_LOAD (n, j, k, TILE_COLUMNS) {
        const uint column = is_inner ? k : min(k, last);
        loaded->b[n] = element_of(of.b, min(j, of.b.rows - 1), first, column);
        if (of.has_scales && !SCALES_LATE) loaded->scales[n] = of.scales[first + column];
    }
    if (of.has_scales && SCALES_LATE)
        loaded->scales[0] = of.scales[first + min((uint)get_local_id(0) % DEPTH, last)];
}

INLINE void store_stage(product_t of, const loaded_t* loaded, local stage_t* stage) {
    FOR_EACH_LOAD (n, i, k, TILE_ROWS) stage->a[k][i] = loaded->a[n];
    FOR_EACH_LOAD (n, j, k, TILE_COLUMNS) {
        const value_t b = of.conjugates_b ? conjugate(loaded->b[n]) : loaded->b[n];
        stage->b[k][j] = of.has_scales && !SCALES_LATE ? multiply(b, loaded->scales[n]) : b;
    }
    if (of.has_scales && SCALES_LATE && get_local_id(0) < DEPTH)
        stage->scales[get_local_id(0)] = loaded->scales[0];
}

// Stores the stage that starts at column `first`, and loads the one after it.
INLINE void pass_on(product_t of, uint first, loaded_t* loaded, local stage_t* stage) {
    const int first_inner = of.upper_rows == 0 ? 0 : of.diagonal + TILE_ROWS;
    if (first < of.depth) store_stage(of, loaded, stage);
    first += DEPTH;
    if ((int)first >= first_inner && first + DEPTH <= of.depth)
        load_stage(of, first, true, loaded);
    else if (first < of.depth)
        load_stage(of, first, false, loaded);
}

// The whole group has read all of A and B when this returns.
INLINE void multiply_tile(product_t of, local stage_t* stages, sums_t* sums) {
    FOR_EACH_ACCUMULATOR (i, j) sums->at[j][i] = ZERO;
    const bool is_needed = patch_row() < of.a.rows && patch_column() < of.b.rows &&
                           (int)patch_column() < (int)patch_row() + PATCH_ROWS + of.reach;
    uint first = of.upper_rows < min(of.a.rows, (uint)TILE_ROWS) ? 0 : max(of.diagonal, 0);
    loaded_t loaded;
    load_stage(of, first, false, &loaded);
    pass_on(of, first, &loaded, stages);
    for (uint turn = 0; first < of.depth; turn ^= 1) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        first += DEPTH;
        pass_on(of, first, &loaded, stages + (turn ^ 1));
        if (is_needed) multiply_stage(stages + turn, of.has_scales, sums);
    }
}
)CL"};
}
