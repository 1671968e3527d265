#pragma once
#include "../opencl/reciprocal.cl"
#include "front.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file direct_pivot_block{
.needs = {reciprocal, direct_front},
.constants = "IS_DEFINITE",
.text = R"CL(
#line 10 "kernels/direct/pivot_block.cl"
// Eliminates one diagonal block of each front in local memory, with complete pivoting, and leaves
// its part of X0 and X1 in its place. No row or column moves: X gets its columns in the order of
// the pivots. Complete pivoting keeps X well conditioned, so a product with it is as stable as a
// triangular solve.

#define COLUMNS_AT_ONCE (GROUP_SIZE > BLOCK ? GROUP_SIZE / BLOCK : 1)
// The count of rounds is known to the compiler.
#define FOR_EACH_ROW(i)                                                                            \
    for (uint passed = 0, i = get_local_id(0) % BLOCK; passed < BLOCK;                             \
         passed += GROUP_SIZE, i += GROUP_SIZE)
#define FOR_EACH_IN_BLOCK(i, j, columns)                                                           \
    for (uint j = get_local_id(0) / BLOCK; j < (columns); j += COLUMNS_AT_ONCE)                    \
        FOR_EACH_ROW (i)

#define MAY_ROTATE (SIDES == 1 && !IS_DEFINITE)
#define PLACES (BLOCK * BLOCK)

// The largest key is the next pivot's. It is a float's top bits over the entry's place. An entry
// off the diagonal of a symmetric matrix must be larger by Bunch and Parlett's factor ("Direct
// methods for solving symmetric indefinite systems of linear equations", 1971).
INLINE uint key_of(value_t a, uint i, uint j) {
    const float size = fabs((float)real_part(a)) + fabs((float)imaginary_part(a));
    const float weighted = MAY_ROTATE && i != j ? 0.64f * size : size;
    const uint key = (as_uint(weighted) & 0x7fffffff & -PLACES) + PLACES - 1 - (i * BLOCK + j);
    return SIDES == 1 && (IS_DEFINITE ? i != j : i < j) ? 0 : key;
}

// (u, v) = (u + turn v, v - conj(turn) u) / sqrt(2)
INLINE void rotate_pair(local value_t* u, local value_t* v, value_t turn) {
    const real_t half_root = sqrt((real_t)0.5f);
    const value_t first = *u, second = *v;
    *u = (first + multiply(turn, second)) * half_root;
    *v = (second - multiply(conjugate(turn), first)) * half_root;
}

// A 2 x 2 pivot is turned by 45 degrees, towards the side where a(p, p) becomes at least as large
// as a(p, q) was. It is then two ordinary pivots, so D stays diagonal and shows the inertia.
INLINE void turn_two_by_two(local value_t (*a)[BLOCK], local value_t (*x)[BLOCK], uint p, uint q,
                            uint width) {
    const value_t trace = a[p][p] + a[q][q], off = a[q][p];
    const real_t lean = real_part(IS_HERMITIAN ? trace : multiply(conjugate(trace), off));
    const value_t turn =
        (IS_HERMITIAN ? conjugate(direction_of(off)) : from_real(1)) * (real_t)(lean < 0 ? -1 : 1);
    const uint reach = p == q ? 0 : width;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < reach; i += GROUP_SIZE) {
        rotate_pair(&a[p][i], &a[q][i], turn);
        rotate_pair(&x[p][i], &x[q][i], turn);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = get_local_id(0); j < reach; j += GROUP_SIZE)
        rotate_pair(&a[j][p], &a[j][q], mirrored(turn));
    barrier(CLK_LOCAL_MEM_FENCE);
}

// a(i, j) -= a(i, q) a(p, j) / pivot, and the same operations on X0's columns and X1's. Returns the
// largest key that this work-item has seen. Its loads come first, so that none waits for a store.
INLINE uint update_block(local value_t (*a)[BLOCK], local value_t (*x)[BLOCK][BLOCK], uint p,
                         uint q, value_t inverse, uint rows_left, uint columns_left, uint width) {
    enum { AT_ONCE = GROUP_SIZE <= BLOCK ? 1 : 4 * COLUMNS_AT_ONCE <= BLOCK ? 4 : 1 };
    uint key = 0;
    for (uint start = 0; start < BLOCK && (start == 0 || start < width);
         start += AT_ONCE * COLUMNS_AT_ONCE) {
        const uint first = start + get_local_id(0) / BLOCK;
        FOR_EACH_ROW (i) {
            value_t next[AT_ONCE][1 + SIDES];
            UNROLLED for (uint u = 0; u < AT_ONCE; ++u) {
                const uint j = first + u * COLUMNS_AT_ONCE;
                const value_t factor = -multiply(SIDES == 2 ? a[j][p] : mirrored(a[q][j]), inverse);
                next[u][0] = multiply_add(a[q][i], factor, a[j][i]);
                next[u][1] = multiply_add(x[0][q][i], factor, x[0][j][i]);
                if (SIDES == 2)
                    next[u][SIDES] = multiply_add(x[SIDES - 1][p][i], -multiply(a[q][j], inverse),
                                                  x[SIDES - 1][j][i]);
            }
            UNROLLED for (uint u = 0; u < AT_ONCE; ++u) {
                const uint j = first + u * COLUMNS_AT_ONCE;
                if (SIDES == 2 && rows_left >> j & 1) x[SIDES - 1][j][i] = next[u][SIDES];
                const uint column_is_left = columns_left >> j & 1,
                           is_left = column_is_left & rows_left >> i;
                if (column_is_left) x[0][j][i] = next[u][1];
                if (is_left) a[j][i] = next[u][0];
                key = max(key, key_of(next[u][0], i, j) & -is_left);
            }
        }
    }
    return key;
}

INLINE real_t size_of(value_t pivot) {
    return IS_DEFINITE    ? real_part(pivot)
           : IS_HERMITIAN ? fabs(real_part(pivot))
                          : magnitude(pivot);
}

INLINE value_t inverse_of(value_t pivot, real_t tiny, real_t stand_in) {
    if (IS_HERMITIAN) pivot = from_real(real_part(pivot));
    if (!(size_of(pivot) <= tiny)) return reciprocal(pivot);
    if (stand_in == 0) return ZERO;
    return (IS_DEFINITE ? from_real(1) : conjugate(direction_of(pivot))) / stand_in;
}

// A group for each task. A pivot of up to `tiny` is replaced by `stand_in`, or left out with its
// row and column if that is 0. Each pivot's size before that goes to `sizes`, with its sign in a
// definite matrix, and its row and column go to `places`. Those of up to `doubtful` are counted.
KERNEL void eliminate_block(global const task_t* tasks, uint first_task,
                            global const front_t* fronts, uint done, real_t tiny, real_t stand_in,
                            real_t doubtful, global value_t* panels, global value_t* inverse_pivots,
                            global float* sizes, global uint2* places, global uint* doubts) {
    local value_t a[BLOCK][BLOCK], x[SIDES][BLOCK][BLOCK]; // by columns
    local uint keys[BLOCK], chosen[BLOCK];
    DECLARE_SUB_GROUP(sg);
    const front_t f = fronts[tasks[first_task + get_group_id(0)].front];
    const uint width = min(f.pivots - done, (uint)BLOCK), first = f.first_pivot + done;
    global value_t* const block = panels + panel_column(f, 0, done) + done;
    const ulong pitch = rows_of(f), other_side = (SIDES - 1) * pitch * f.pivots;

    for (uint s = get_local_id(0); s < BLOCK; s += GROUP_SIZE) keys[s] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint key = 0;
    FOR_EACH_IN_BLOCK (i, j, BLOCK) {
        a[j][i] = max(i, j) >= width ? ZERO
                  : i >= j           ? block[j * pitch + i]
                                     : mirrored(block[other_side + i * pitch + j]);
        UNROLLED for (uint side = 0; side < SIDES; ++side) x[side][j][i] = from_real(i == j);
        if (max(i, j) < width) key = max(key, key_of(a[j][i], i, j));
    }
    uint rows_left = ~0u >> (32 - width), columns_left = rows_left;
    uint mate = BLOCK; // the second half of a 2 x 2 pivot
    for (uint s = 0; s < width; ++s) {
#if HAS_SHUFFLES && !IS_DEFINITE
        key = ~lane_least(sg, ~key);
        if (sg.lane != 0) key = 0;
#endif
        if (key != 0) atomic_max(keys + s, key);
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint place = mate < BLOCK ? mate * (BLOCK + 1) : PLACES - 1 - keys[s] % PLACES;
        const uint p = place / BLOCK, q = SIDES == 1 ? p : place % BLOCK;
#if MAY_ROTATE
        turn_two_by_two(a, x[0], p, place % BLOCK, width);
        mate = p == place % BLOCK ? BLOCK : place % BLOCK;
#endif
        if (get_local_id(0) == 0) chosen[s] = place;
        rows_left ^= 1u << p, columns_left ^= 1u << q;
        key = update_block(a, x, p, q, inverse_of(a[q][p], tiny, stand_in), rows_left, columns_left,
                           width);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // A pivot, and its columns of X, have stayed as they were when it was chosen.
    FOR_EACH_IN_BLOCK (i, s, width) {
        const uint p = chosen[s] / BLOCK, q = SIDES == 1 ? p : chosen[s] % BLOCK;
        if (i >= width) continue;
        block[s * pitch + i] = x[0][q][i];
        if (SIDES == 2) block[other_side + s * pitch + i] = x[SIDES - 1][p][i];
    }
    for (uint s = get_local_id(0); s < width; s += GROUP_SIZE) {
        const uint p = chosen[s] / BLOCK, other = chosen[s] % BLOCK;
        const value_t pivot = a[SIDES == 1 ? p : other][p];
        inverse_pivots[first + s] = inverse_of(pivot, tiny, stand_in);
        sizes[first + s] = size_of(pivot);
        places[first + s] = (uint2)(first + p, first + other);
        if (!(size_of(pivot) > doubtful && isfinite(size_of(pivot)))) atomic_inc(doubts);
    }
}
)CL"};
}
