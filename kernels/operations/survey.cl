#pragma once
#include "links.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file survey{
.needs = {links},
.text = R"CL(
#line 8 "kernels/operations/survey.cl"
// Finds what the choice of a method goes by: the symmetry of a square matrix, its diagonal, and its
// weak links.

// What an entry or a row shows, as in the host's finding.
enum {
    LACKS_MIRROR = 1,
    NOT_SYMMETRIC = 2,
    NOT_HERMITIAN = 4,
    NOT_SKEW = 8,
    IN_LOWER = 16,
    IN_UPPER = 32,
    ZERO_DIAGONAL = 64,
    POSITIVE_DIAGONAL = 128,
    NEGATIVE_DIAGONAL = 256
};

// Joins the findings of a sub-group, so that only one lane needs an atomic.
INLINE void report(sub_group_t sg, uint found, global uint* findings) {
    OVER_LANES for (uint step = LANES / 2; step != 0; step /= 2) found |=
        lane_shuffle(sg, found, sg.lane ^ step);
    if (sg.lane == 0) atomic_or(findings, found);
}

INLINE bool differs(value_t a, value_t b, real_t bound) {
    return DIFFERS(a, b) && !(magnitude(a - b) <= bound);
}

// Compares each a(i, j) with a(j, i). They count as equal if they differ by at most the share
// `slack` of the largest magnitude in either row.
KERNEL void survey_entries(CSR_MATRIX, global const real_t* largest, real_t slack,
                           global uint* findings) {
    DECLARE_SUB_GROUP(sg);
    uint found = 0;
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        const index_t column = columns[entry], end = row_offsets[column + 1];
        const index_t place = first_not_below(columns, row_offsets[column], end, row);
        const bool is_stored = place != end && columns[place] == row;
        const value_t own = values[entry], mirror = is_stored ? values[place] : ZERO;
        const real_t bound = slack * fmin(largest[row], largest[column]);
        if (!is_stored) found |= LACKS_MIRROR;
        if (differs(own, mirror, bound)) found |= NOT_SYMMETRIC;
        if (differs(conjugate(own), mirror, bound)) found |= NOT_HERMITIAN;
        if (differs(-own, mirror, bound)) found |= NOT_SKEW;
        if (column != row) found |= column < row ? IN_LOWER : IN_UPPER;
    }
    report(sg, found, findings);
}

// A row of nothing but zeros does not count.
KERNEL void survey_diagonal(ulong n, global const value_t* diagonal, global const real_t* largest,
                            global uint* findings) {
    DECLARE_SUB_GROUP(sg);
    uint found = 0;
    FOR_EACH (i, n) {
        if (is_zero(diagonal[i]) && largest[i] != 0) found |= ZERO_DIAGONAL;
        if (real_part(diagonal[i]) > 0) found |= POSITIVE_DIAGONAL;
        if (real_part(diagonal[i]) < 0) found |= NEGATIVE_DIAGONAL;
    }
    report(sg, found, findings);
}

// Whether there is a weak link that two strong ones do not bypass. Only such a one can be the leak
// of a floating part, and a mesh of elements seldom has any.
KERNEL void find_weak_link(LINKS, global uint* found) {
    enum { MOST_TRIES = 64 };
    DECLARE_CSR(a);
    FOR_EACH_ENTRY (entry, row, size, row_offsets) {
        if (!IS_WEAK(values[entry], row)) continue;
        const index_t begin = row_offsets[row], length = row_offsets[row + 1] - begin;
        bool is_bypassed = false;
        for (index_t k = begin; k - begin < min(length, (index_t)MOST_TRIES) && !is_bypassed; ++k)
            is_bypassed = IS_STRONG(values[k], row) &&
                          IS_STRONG(entry_at(a, columns[k], columns[entry]), columns[k]);
        if (!is_bypassed) atomic_or(found, 1);
    }
}
)CL"};
}
