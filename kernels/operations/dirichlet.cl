#pragma once
#include "../formats/pieces.cl"
namespace sparsecl::detail::kernels {
inline constexpr kernel_file dirichlet{
.needs = {pieces},
.text = R"CL(
#line 8 "kernels/operations/dirichlet.cl"
// Fixes unknowns of a system. `marks` has, for each unknown, 0 or its last place in the list of
// fixed ones, counted from 1.

// A work-item per listed unknown. `lacking` gets the first place, counted from the list's end, of
// one without a diagonal entry.
KERNEL void mark_fixed(ulong n, MATRIX, global const index_t* fixed, global uint* marks,
                       global uint* lacking) {
    DECLARE_MATRIX(a);
    FOR_EACH (i, n) {
        atomic_max(marks + fixed[i], (uint)i + 1);
        if (find_column(a, open_row(a, fixed[i]), fixed[i]) == NO_INDEX)
            atomic_max(lacking, (uint)(n - i));
    }
}

// A work-item per unknown.
KERNEL void set_fixed(ulong n, global const uint* marks, CONST_VECTOR(given), VECTOR(to)) {
    FOR_EACH (i, n)
        if (marks[i] != 0) AT(to, i) = AT(given, marks[i] - 1);
}

// A work-item per entry, in CSR order.
KERNEL void keep_fixed_columns(ulong n, global const uint* marks, global const index_t* columns,
                               global const value_t* all, global value_t* kept) {
    FOR_EACH (k, n) kept[k] = marks[columns[k]] != 0 ? all[k] : ZERO;
}

// If `moved` is given, the columns are cleared too. It gets a flag for each that a free row needed.
KERNEL void clear_fixed(ulong n, MATRIX, PIECES, global const uint* marks, global uint* moved) {
    DECLARE_MATRIX(a);
    FOR_EACH_STORED (a, task, k, n) {
        const bool is_fixed = marks[task.row.number] != 0;
        if (!is_fixed && !moved) break;
        const index_t column = column_at(a, task.row, k);
        if (!is_fixed && marks[column] == 0) continue;
        global value_t* const value = values + slot_at(a, task.row, k);
        if (!is_fixed && !is_zero(*value)) atomic_or(moved + column, 1);
        *value = from_real(column == task.row.number);
    }
}

enum { ZERO_IN_FREE_ROW = 1, OTHER_THAN_ZERO = 2 };

// Finds what lies off the diagonal in the moved columns whose unknowns are to get a value.
KERNEL void survey_moved(ulong n, MATRIX, PIECES, global const uint* marks,
                         global const uint* moved, global const value_t* known,
                         global uint* findings) {
    DECLARE_MATRIX(a);
    FOR_EACH_STORED (a, task, k, n) {
        const index_t column = column_at(a, task.row, k);
        if (column == task.row.number || moved[column] == 0 || is_zero(known[column])) continue;
        if (!is_zero(values[slot_at(a, task.row, k)]))
            atomic_or(findings + column, OTHER_THAN_ZERO);
        else if (marks[task.row.number] == 0)
            atomic_or(findings + column, ZERO_IN_FREE_ROW);
    }
}

// `lost` gets the first column that has nothing left of what the free rows need.
KERNEL void find_lost_column(ulong n, global const uint* findings, global uint* lost) {
    FOR_EACH (column, n)
        if (findings[column] == ZERO_IN_FREE_ROW) atomic_min(lost, (uint)column);
}
)CL"};
}
