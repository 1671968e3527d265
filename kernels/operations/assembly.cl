R"CL(
#line 3 "kernels/operations/assembly.cl"
// Turns triplets, sorted by position, into entries. A work-item per element.

KERNEL void flag_new_positions(ulong n, global const index_t* rows, global const index_t* columns,
                               global index_t* flags) {
    FOR_EACH (i, n) flags[i] = i == 0 || rows[i] != rows[i - 1] || columns[i] != columns[i - 1];
}

// An entry's triplets are order[starts[entry]] and on. They are added in the order they were given.
KERNEL void sum_triplets(ulong n, ulong triplets, global const index_t* restrict starts,
                         global const index_t* restrict order, CONST_VECTOR(terms),
                         global value_t* restrict values) {
    FOR_EACH (entry, n) {
        const index_t begin = starts[entry], end = entry + 1 < n ? starts[entry + 1] : triplets;
        value_t sum = AT(terms, order[begin]);
        for (index_t i = begin + 1; i < end; ++i) sum = add(sum, AT(terms, order[i]));
        values[entry] = sum;
    }
}
)CL"
