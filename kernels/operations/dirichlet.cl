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

// A work-item per entry.
KERNEL void clear_fixed(MATRIX, global const uint* marks, uint columns_too) {
    DECLARE_MATRIX(a);
    FOR_EACH_ENTRY (entry, number, size, row_offsets) {
        const row_t row = open_row(a, number);
        const index_t k = entry - row_offsets[number], column = column_at(a, row, k);
        if (marks[number] != 0 || (columns_too && marks[column] != 0))
            values[slot_at(a, row, k)] = from_real(column == number);
    }
}
)CL"
