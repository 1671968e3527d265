R"CL(
#line 3 "kernels/operations/dirichlet.cl"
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

KERNEL void clear_fixed(ulong n, MATRIX, PIECES, global const uint* marks, uint columns_too) {
    DECLARE_MATRIX(a);
    FOR_EACH_STORED (a, task, k, n) {
        const bool is_fixed = marks[task.row.number] != 0;
        if (!is_fixed && !columns_too) break;
        const index_t column = column_at(a, task.row, k);
        if (is_fixed || marks[column] != 0)
            values[slot_at(a, task.row, k)] = from_real(column == task.row.number);
    }
}
)CL"
