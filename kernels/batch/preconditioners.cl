#pragma once
#include "system.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file batch_preconditioners{
.needs = {batch_system},
.constants = "PRECONDITIONER",
.text = R"CL(
#line 9 "kernels/batch/preconditioners.cl"
// z = M^-1 r for a system of a batch: no preconditioner, Jacobi, or ILU(0), as PRECONDITIONER says.

enum { NONE, JACOBI, ILU0 };

// ILU(0) goes by level scheduling. The system's room has the factors in A's pattern, with the
// inverses of the pivots. The tables have each row's diagonal entry, and then for L and for U: the
// rows by level, the number of levels, and where each starts.
#define DIAGONAL_OF(s, row) (s)->tables[row]
#define LEVELS_OF(s, is_upper) ((s)->tables + ROWS + (is_upper) * (2 * ROWS + 2))
#define FOR_ROWS_BY_LEVEL(row, levels, of_global_memory)                                           \
    for (uint level = 0; level < (levels)[ROWS]; ++level, group_barrier(of_global_memory))         \
        for (uint place = (levels)[ROWS + 1 + level] + get_local_id(0), row;                       \
             place < (levels)[ROWS + 2 + level] && (row = (levels)[place], true);                  \
             place += GROUP_SIZE)

// A pivot that cannot be divided by gives way to the row's largest entry.
INLINE void factorise_row(const system_t* s, uint row) {
    global value_t* const f = s->room;
    const uint first = s->row_offsets[row], end = s->row_offsets[row + 1];
    real_t largest = 0;
    for (uint k = first; k < end; ++k) {
        f[k] = s->values[k];
        largest = fmax(largest, rough_size(f[k]));
    }
    for (uint k = first; k < DIAGONAL_OF(s, row); ++k) {
        const uint above = s->columns[k], above_end = s->row_offsets[above + 1];
        const value_t factor = f[k] = multiply(f[k], f[DIAGONAL_OF(s, above)]);
        for (uint own = k + 1, other = DIAGONAL_OF(s, above) + 1; own < end && other < above_end;) {
            const uint own_column = s->columns[own], other_column = s->columns[other];
            if (own_column == other_column) f[own] -= multiply(factor, f[other]);
            own += own_column <= other_column, other += other_column <= own_column;
        }
    }
    const value_t inverse = reciprocal(f[DIAGONAL_OF(s, row)]);
    f[DIAGONAL_OF(s, row)] = is_usable(inverse) ? inverse : from_real(1 / largest);
}

INLINE void prepare(const system_t* s) {
    if (PRECONDITIONER == ILU0) FOR_ROWS_BY_LEVEL(row, LEVELS_OF(s, 0), true) factorise_row(s, row);
}

INLINE value_t substituted(const system_t* s, uint row, uint first, uint end) {
    value_t sum = s->shared[row];
    for (uint k = first; k < end; ++k) sum -= multiply(s->room[k], s->shared[s->columns[k]]);
    return sum;
}

INLINE void precondition(const system_t* s, const value_t* r, value_t* z) {
    if (PRECONDITIONER != ILU0) {
        FOR_OWN(j) z[j] = PRECONDITIONER == JACOBI ? multiply(s->inverse_diagonal[j], r[j]) : r[j];
        return;
    }
    share(s, r);
    FOR_ROWS_BY_LEVEL(row, LEVELS_OF(s, 0), false) {
        s->shared[row] = substituted(s, row, s->row_offsets[row], DIAGONAL_OF(s, row));
    }
    FOR_ROWS_BY_LEVEL(row, LEVELS_OF(s, 1), false) {
        const uint diagonal = DIAGONAL_OF(s, row);
        s->shared[row] =
            multiply(s->room[diagonal], substituted(s, row, diagonal + 1, s->row_offsets[row + 1]));
    }
    FOR_OWN(j) z[j] = EXISTS(j) ? s->shared[ROW(j)] : ZERO;
}
)CL"};
}
