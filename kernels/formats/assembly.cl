#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file assembly{
.text = R"CL(
#line 6 "kernels/formats/assembly.cl"
// Turns triplets, sorted by position, into entries. A work-item per element.

KERNEL void flag_new_positions(ulong n, global const index_t* rows, global const index_t* columns,
                               global index_t* flags) {
    FOR_EACH (i, n) flags[i] = i == 0 || rows[i] != rows[i - 1] || columns[i] != columns[i - 1];
}

// The total is 1 if any triplet is not where it was given, else 0.
KERNEL void any_moved(ulong n, global const index_t* order, global value_t* partials) {
    DECLARE_SUB_GROUP(sg);
    bool has_moved = false;
    FOR_EACH (i, n) has_moved |= order[i] != i;
    store_partial(sg, MAXIMUM, from_real(has_moved), partials);
}

// An entry's triplets are order[starts[entry]] and on. They are added in the order they were given.
// The total of `overflows`, if that is given, is 1 if an integer sum has wrapped.
KERNEL void sum_triplets(ulong n, ulong triplets, global const index_t* restrict starts,
                         global const index_t* restrict order, CONST_VECTOR(terms),
                         global value_t* restrict values, global value_t* overflows) {
    bool has_wrapped = false;
    FOR_EACH (entry, n) {
        const index_t begin = starts[entry], end = entry + 1 < n ? starts[entry + 1] : triplets;
        value_t sum = AT(terms, order[begin]);
        for (index_t i = begin + 1; i < end; ++i) {
            const value_t term = AT(terms, order[i]), next = add(sum, term);
#if IS_INTEGER
            has_wrapped |= (next < sum) != (term < 0);
#endif
            sum = next;
        }
        values[entry] = sum;
    }
#if IS_INTEGER
    DECLARE_SUB_GROUP(sg);
    const value_t any = group_reduce(sg, MAXIMUM, has_wrapped);
    if (overflows && get_local_id(0) == 0) overflows[get_group_id(0)] = any;
#endif
}
)CL"};
}
