#pragma once
#include "hessenberg.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file gmres{
.needs = {hessenberg},
.constants = "CHUNK PARTS",
.text = R"CL(
#line 9 "kernels/solvers/gmres.cl"
// The passes of GMRES over its basis. w is A M^-1 times the stored v[j].

// A work-item has up to CHUNK vectors of the basis at hand.
#define FOR_EACH_OWN(c) for (uint c = 0; c < CHUNK; ++c)
// The rows of a group's strip, `height` at a time. A CPU's strip is one run.
#if GROUP_SIZE == 1
#define FOR_EACH_TILE(top, strip, strips, height)                                                  \
    for (ulong run = (n + (strips)-1) / (strips), top = (strip)*run;                               \
         top < min(n, ((strip) + 1) * run); ++top)
#else
#define FOR_EACH_TILE(top, strip, strips, height)                                                  \
    for (ulong top = (ulong)(strip) * (height); top < n; top += (strips) * (height))
#endif

// A group takes a strip of the rows and a chunk of v[0] to v[j], and leaves their inner products
// with w and with v[j] in two channels each. `shape` has j and the number of chunks.
KERNEL void gmres_dots(ulong n, ulong2 shape, BLOCK(v), INPUT(w), global value_t* sums) {
    DECLARE_SUB_GROUP(sg);
    const uint j = shape.s0, chunks = shape.s1, chunk = get_group_id(0) % chunks;
    const uint strip = get_group_id(0) / chunks, strips = get_num_groups(0) / chunks;
    const uint first = chunk * (j + 1) / chunks, count = (chunk + 1) * (j + 1) / chunks - first;
    value_t with_w[CHUNK], with_last[CHUNK];
    UNROLLED FOR_EACH_OWN (c) with_w[c] = with_last[c] = ZERO;
    FOR_EACH_TILE (top, strip, strips, GROUP_SIZE) {
        const ulong i = top + get_local_id(0);
        if (i >= n) break;
        const value_t w_i = w[i], last = IN_BLOCK(v, j, i);
        value_t own[CHUNK];
        UNROLLED FOR_EACH_OWN (c) own[c] = c < count ? IN_BLOCK(v, first + c, i) : ZERO;
        UNROLLED FOR_EACH_OWN (c) {
            with_w[c] = add_dot(own[c], w_i, with_w[c]);
            with_last[c] = add_dot(last, own[c], with_last[c]);
        }
    }
    UNROLLED_UNLESS_BARRIERS FOR_EACH_OWN (c) {
        const value_t one = group_reduce(sg, SUM, with_w[c]);
        const value_t other = group_reduce(sg, SUM, with_last[c]);
        if (get_local_id(0) != 0 || c >= count) continue;
        CHANNEL(sums, OWN_CHANNELS + 2 * (first + c))[strip] = one;
        CHANNEL(sums, OWN_CHANNELS + 2 * (first + c) + 1)[strip] = other;
    }
}

INLINE value_t combination(SMALL, BLOCK(v), uint count, ulong i) {
    value_t sum = ZERO;
    for (uint first = 0; first < count; first += CHUNK) {
        value_t own[CHUNK];
        UNROLLED FOR_EACH_OWN (c) own[c] = first + c < count ? IN_BLOCK(v, first + c, i) : ZERO;
        UNROLLED FOR_EACH_OWN (c) if (first + c < count) sum =
            multiply_add(ARRAY(COEFFICIENTS, first + c), own[c], sum);
    }
    return sum;
}

// v[j + 1] = w - V h
KERNEL void gmres_orthogonalise(STEP_PARAMETERS, SMALL, BLOCK(v), INPUT(w)) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    const uint j = place.s0;
    const real_t scale = BY_NORM(j);
    value_t v_dot_v = ZERO;
    FOR_EACH (i, n) { // a user's callable may still be given it after the cycle has stopped
        const value_t next = IS_RUNNING(state)
                                 ? w[i] * scale - combination(place, arrays, v, v_pitch, j + 1, i)
                                 : ZERO;
        IN_BLOCK(v, j + 1, i) = next;
        v_dot_v = add_dot(next, next, v_dot_v);
    }
    store_sum(step, R_DOT_R, v_dot_v);
}

// That step and the next iteration's dots, in one pass. It is given u = A M^-1 w, and H tells the
// product with V h, so the next w needs no product with v[j + 1].
//
// Up to PARTS lanes share a row, `height` lanes apart, and each takes every `parts`-th vector.
KERNEL void gmres_advance(STEP_PARAMETERS, SMALL, BLOCK(v), OUTPUT(w), INPUT(u), uint parts) {
    DECLARE_STEP(step);
    state_t state = LOAD_STATE(step);
    SAVE_STATE(step, state);
    enum { VECTORS = PARTS * CHUNK };
    local value_t of_v[VECTORS], of_w[VECTORS], sub_group_sums[SUB_GROUPS][2 * VECTORS + 2];
    const uint j = place.s0, height = LANES / parts, part = sg.lane / height;
    for (uint k = get_local_id(0); k < VECTORS; k += GROUP_SIZE) {
        of_v[k] = k <= j ? ARRAY(COEFFICIENTS, k) : ZERO;
        of_w[k] = k <= j ? ARRAY(CORRECTIONS, k) : ZERO;
    }
    const real_t scale = BY_NORM(j);
    const value_t diagonal = H(j, j);
    barrier(CLK_LOCAL_MEM_FENCE);

    // The last two are those of v[j + 1].
    value_t with_w[CHUNK + 1], with_next[CHUNK + 1];
    UNROLLED for (uint c = 0; c <= CHUNK; ++c) with_w[c] = with_next[c] = ZERO;
    if (!IS_RUNNING(state)) n = 0;
    FOR_EACH_TILE (top, get_group_id(0), get_num_groups(0), SUB_GROUPS * height) {
        const ulong i = top + sg.id * height + sg.lane % height;
        value_t own[CHUNK], next_v = ZERO, next_w = ZERO;
        UNROLLED FOR_EACH_OWN (c) own[c] =
            i < n && c * parts + part <= j ? IN_BLOCK(v, c * parts + part, i) : ZERO;
        if (i < n && part == 0) {
            next_v = w[i] * scale;
            next_w = u[i] * scale - multiply(diagonal, next_v);
        }
        UNROLLED FOR_EACH_OWN (c) {
            next_v -= multiply(of_v[c * parts + part], own[c]);
            next_w -= multiply(of_w[c * parts + part], own[c]);
        }
        OVER_LANES for (uint distance = height; distance < LANES; distance *= 2) {
            next_v += lane_shuffle_value(sg, next_v, sg.lane ^ distance);
            next_w += lane_shuffle_value(sg, next_w, sg.lane ^ distance);
        }
        if (i < n && part == 0) IN_BLOCK(v, j + 1, i) = next_v, w[i] = next_w;
        UNROLLED for (uint c = 0; c <= CHUNK; ++c) {
            const value_t vector = c < CHUNK ? own[c % CHUNK] : next_v;
            with_w[c] = add_dot(vector, next_w, with_w[c]);
            with_next[c] = add_dot(next_v, vector, with_next[c]);
        }
    }

    UNROLLED_UNLESS_BARRIERS for (uint c = 0; c <= CHUNK; ++c) {
        const uint k = c < CHUNK ? c * parts + part : j + 1;
        const value_t one = lane_sum(sg, with_w[c], height),
                      other = lane_sum(sg, with_next[c], height);
        if (c < CHUNK ? sg.lane % height == 0 && k <= j : sg.lane == 0)
            sub_group_sums[sg.id][2 * k] = one, sub_group_sums[sg.id][2 * k + 1] = other;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint channel = get_local_id(0); channel < 2 * (j + 2); channel += GROUP_SIZE) {
        value_t sum = ZERO;
        for (uint t = 0; t < SUB_GROUPS; ++t) sum += sub_group_sums[t][channel];
        CHANNEL(sums, OWN_CHANNELS + channel)[get_group_id(0)] = sum;
    }
}

// sum = V y, for the coefficients y that gmres_solve left.
KERNEL void gmres_combine(STEP_PARAMETERS, SMALL, BLOCK(v), OUTPUT(sum)) {
    FOR_EACH (i, n) sum[i] = combination(place, arrays, v, v_pitch, place.s0, i);
}
)CL"};
}
