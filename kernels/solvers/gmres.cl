R"CL(
#line 3 "kernels/solvers/gmres.cl"
// The steps of GMRES. The basis vectors are stored as they come, and their norms apart.
//
// Modified Gram-Schmidt gives h = (I + L)^-1 V^H w, where L is the part of V^H V below the diagonal.
// L is mere rounding, so h = (I - L) V^H w. The pass that forms V^H w also forms L's new row, which
// gives the modified method's stability for the classical one's two passes over V.

typedef struct {
    progress_t progress;
} state_t;

// `place` has the iteration j and the length of a cycle. The arrays lie one after another.
#define SMALL ulong2 place, global value_t* arrays
typedef struct {
    uint j, pitch;
    global value_t *by_norms, *dots, *coefficients, *cosines, *sines, *right_side, *lower, *upper;
} small_t;

INLINE small_t open_small(SMALL) {
    const uint pitch = place.s1 + 1;
    const small_t small = {place.s0,           pitch,              arrays,
                           arrays + pitch,     arrays + 2 * pitch, arrays + 3 * pitch,
                           arrays + 4 * pitch, arrays + 5 * pitch, arrays + 6 * pitch,
                           arrays + (6 + place.s1) * pitch};
    return small;
}

KERNEL void gmres_begin(STEP, SMALL) {
    OPEN_STEP;
    const small_t small = open_small(place, arrays);
    const real_t norm = sqrt(real_part(TOTAL(R_DOT_R)));
    SAVE_STATE;
    if (get_global_id(0) != 0) return;
    small.right_side[0] = from_real(norm);
    small.by_norms[0] = from_real(1 / norm);
}

// A group takes a strip of the rows and a chunk of v[0] to v[j], and leaves their inner products
// with w and with v[j] in two channels each. `shape` has j and the number of chunks.
KERNEL void gmres_dots(ulong n, ulong2 shape, BLOCK(v), INPUT(w), global value_t* sums) {
    DECLARE_TEAM(team);
    const uint j = shape.s0, chunks = shape.s1, chunk = get_group_id(0) % chunks;
    const uint strip = get_group_id(0) / chunks, strips = get_num_groups(0) / chunks;
    const uint first = chunk * (j + 1) / chunks, count = (chunk + 1) * (j + 1) / chunks - first;
    value_t with_w[CHUNK], with_last[CHUNK];
    UNROLLED for (uint c = 0; c < CHUNK; ++c) with_w[c] = with_last[c] = ZERO;

    const ulong run = (n + strips - 1) / strips; // for a CPU
    const ulong end = GROUP_SIZE == 1 ? min(n, (strip + 1) * run) : n;
    for (ulong i = GROUP_SIZE == 1 ? strip * run : (ulong)strip * GROUP_SIZE + get_local_id(0);
         i < end; i += GROUP_SIZE == 1 ? 1 : strips * GROUP_SIZE) {
        const value_t w_i = w[i], last = IN_BLOCK(v, j, i);
        value_t own[CHUNK];
        UNROLLED for (uint c = 0; c < CHUNK; ++c) own[c] = c < count ? IN_BLOCK(v, first + c, i) : ZERO;
        UNROLLED for (uint c = 0; c < CHUNK; ++c) {
            with_w[c] = add_dot(own[c], w_i, with_w[c]);
            with_last[c] = add_dot(last, own[c], with_last[c]);
        }
    }
    OVER_OWN for (uint c = 0; c < CHUNK; ++c) {
        const value_t one = group_reduce(team, SUM, with_w[c]);
        const value_t other = group_reduce(team, SUM, with_last[c]);
        if (get_local_id(0) != 0 || c >= count) continue;
        CHANNEL(sums, OWN_CHANNELS + 2 * (first + c))[strip] = one;
        CHANNEL(sums, OWN_CHANNELS + 2 * (first + c) + 1)[strip] = other;
    }
}

// A group per channel. The totals are those of unit vectors.
KERNEL void gmres_totals(SMALL, global const value_t* sums, uint count) {
    DECLARE_TEAM(team);
    const small_t small = open_small(place, arrays);
    const uint channel = get_group_id(0), k = channel / 2;
    const real_t scale = real_part(small.by_norms[k]), own = real_part(small.by_norms[small.j]);
    const value_t total = total_of(team, SUM, CHANNEL(sums, OWN_CHANNELS + channel), count);
    if (get_local_id(0) != 0) return;
    *(channel % 2 == 0 ? small.dots + k : small.lower + k * small.pitch + small.j) = total * scale * own;
}

// h = (I - L) V^H w, as column j of the Hessenberg matrix.
KERNEL void gmres_coefficients(STEP, SMALL) {
    OPEN_STEP;
    SAVE_STATE;
    const small_t small = open_small(place, arrays);
    FOR_EACH (i, IS_RUNNING ? small.j + 1 : 0) {
        value_t h = small.dots[i];
        for (uint k = 0; k < i; ++k) h -= multiply(small.lower[k * small.pitch + i], small.dots[k]);
        small.upper[small.j * small.pitch + i] = h;
        small.coefficients[i] = h * real_part(small.by_norms[i]);
    }
}

INLINE value_t combination(BLOCK(v), global const value_t* coefficients, uint count, ulong i) {
    value_t sum = ZERO;
    _Pragma("unroll 4") for (uint k = 0; k < count; ++k) sum = multiply_add(coefficients[k], IN_BLOCK(v, k, i), sum);
    return sum;
}

// v[j + 1] = w - V h. It starts with the last rows, which the dots left in the cache.
KERNEL void gmres_orthogonalise(STEP, SMALL, INPUT(w), BLOCK(v)) {
    OPEN_STEP;
    SAVE_STATE;
    const small_t small = open_small(place, arrays);
    const real_t scale = real_part(small.by_norms[small.j]);
    const ulong padded = GROUP_SIZE == 1 ? n : (n + 31) / 32 * 32;
    value_t v_dot_v = ZERO;
    FOR_EACH (turn, IS_RUNNING ? padded : 0) {
        const ulong i = GROUP_SIZE == 1 ? turn : padded - 1 - turn;
        if (i >= n) continue;
        const value_t next = w[i] * scale - combination(v, v_pitch, small.coefficients, small.j + 1, i);
        IN_BLOCK(v, small.j + 1, i) = next;
        v_dot_v = add_dot(next, next, v_dot_v);
    }
    STORE_SUM(R_DOT_R, v_dot_v);
}

// Givens rotations keep the Hessenberg matrix triangular, and show the residual's norm.
KERNEL void gmres_rotate(STEP, SMALL) {
    OPEN_STEP;
    const small_t small = open_small(place, arrays);
    const real_t norm = sqrt(real_part(TOTAL(R_DOT_R)));
    if (get_global_id(0) == 0 && IS_RUNNING) {
        const uint j = small.j;
        global value_t* const column = small.upper + j * small.pitch;
        value_t top = column[0];
        for (uint k = 0; k < j; ++k) {
            const value_t cosine = small.cosines[k], below = column[k + 1];
            const real_t sine = real_part(small.sines[k]);
            column[k] = multiply(conjugate(cosine), top) + sine * below;
            top = multiply(cosine, below) - sine * top;
        }
        const real_t pivot = hypot(magnitude(top), norm);
        STOP_UNLESS(isfinite(pivot) && isfinite(norm), NOT_FINITE);
        STOP_UNLESS(isfinite(1 / pivot), BREAKDOWN);
        COUNT_ITERATION;
        const real_t left = real_part(small.right_side[j]), rest = -left * (norm / pivot);
        column[j] = from_real(pivot);
        small.cosines[j] = top / pivot, small.sines[j] = from_real(norm / pivot);
        small.right_side[j] = conjugate(top / pivot) * left, small.right_side[j + 1] = from_real(rest);
        small.by_norms[j + 1] = from_real(norm == 0 ? 0 : 1 / norm);
        WATCH(rest * rest);
    }
    SAVE_STATE;
}

// Back substitution with the first j columns.
KERNEL void gmres_solve(STEP, SMALL) {
    const small_t small = open_small(place, arrays);
    NOT_UNROLLED for (uint k = small.j; k-- != 0;) {
        global const value_t* const column = small.upper + k * small.pitch;
        const value_t y = small.right_side[k] / real_part(column[k]);
        FOR_EACH (i, k) small.right_side[i] -= multiply(column[i], y);
        if (get_global_id(0) == 0) small.coefficients[k] = y * real_part(small.by_norms[k]);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

KERNEL void gmres_combine(STEP, SMALL, BLOCK(v), OUTPUT(sum)) {
    const small_t small = open_small(place, arrays);
    FOR_EACH (i, n) sum[i] = combination(v, v_pitch, small.coefficients, small.j, i);
}
)CL"
