// The bodies of product.hpp.
#pragma once

#include "product.hpp"

#include "../../opencl/profiling.hpp"
#include "tasks.hpp"

#include SPARSECL_NESTED_KERNELS(operations/spgemm/decode.cl)

namespace sparsecl::detail::spgemm {

SPARSECL_BODY buffer values_for(const csr_pattern& c, const row_reader& a) {
    return buffer::recycled(c.owner(), a.values.type(), c.nnz());
}

SPARSECL_BODY void decode(const operands& factors, const csr_pattern& c, const buffer& codes,
                          const buffer& values) {
    const device_tuning& tuning = tuning_of(c.owner());
    program_key program = with_merge_codes(factors.program(), codes.memory() == c.columns.memory());
    // These bound the size of the kernel's decode_memory.
    constexpr std::size_t other_bytes_per_lane = 32;
    const std::size_t merged_row_bytes =
        round_up(std::size_t{values.type().bytes} + c.index().bytes, 16);
    program.add(kernels::spgemm_decode).group_size = group_with_room(
        tuning, tuning.small_group(),
        tuning.lanes * (most_merged_rows * merged_row_bytes + other_bytes_per_lane));
    // A small matrix is spread over more sub-groups.
    std::size_t sub_group_rows = tuning.lanes;
    while (sub_group_rows > 8 &&
           c.rows * tuning.lanes < sub_group_rows * tuning.resident_items() / 2)
        sub_group_rows /= 2;
    launch(c.owner(), program, "decode_rows",
           groups_for_tasks(tuning, program, divide_up(c.rows, sub_group_rows)), c.rows,
           static_cast<cl_uint>(sub_group_rows), factors, c.row_offsets, codes, values);
}

SPARSECL_BODY void write_columns_and_merged_values(const symbolic_phase& symbolic,
                                                   const operands& factors, const buffer& values) {
    symbolic.write_unmerged_columns();
    if (!symbolic.has_merged_rows()) return;
    symbolic.write_codes(symbolic.result.columns);
    decode(factors, symbolic.result, symbolic.result.columns, values);
}

/// The numeric phase of rows that are not merged.
inline void sum_rows(const row_list& rows, const operands& factors, const csr_arrays& c,
                     bool is_masked = false) {
    const tasks work(factors.a.pattern, factors.b.pattern, c.pattern, c.values.type(), rows);
    work.sum(work.in_local_memory, factors, c.values, is_masked);
    work.sum(work.in_global_memory, factors, c.values, is_masked);
}

SPARSECL_BODY csr_arrays product(const row_reader& a, const row_reader& b,
                                 const operator_code* semiring) {
    const profile_scope scope(a.owner(), "sparse product");
    const symbolic_phase symbolic(a, b, a.values.type());
    csr_arrays c{symbolic.result, values_for(symbolic.result, a)};
    write_columns_and_merged_values(symbolic, {a, b, semiring}, c.values);
    sum_rows(symbolic.unmerged(), {a, b, semiring}, c);
    return c;
}

SPARSECL_BODY csr_arrays masked_product(const row_reader& a, const row_reader& b,
                                        const csr_pattern& mask, const operator_code* semiring) {
    require_factors(a.pattern, b.pattern);
    require_same_context(a.owner(), mask.owner());
    if (mask.rows != a.pattern.rows || mask.cols != b.pattern.cols)
        fail<dimension_error>({"a ", a.pattern.rows, " x ", b.pattern.cols,
                               " product needs a mask of that shape, not ", mask.rows, " x ",
                               mask.cols});
    csr_arrays c{mask, values_for(mask, a)};
    sum_rows({{}, mask.rows}, {a, b, semiring}, c, true);
    return c;
}

} // namespace sparsecl::detail::spgemm
