// C = A B, whole or masked, without types.
#pragma once

#include "../../formats/storage.hpp"
#include "symbolic.hpp"
#include "tasks.hpp"

namespace sparsecl::detail::spgemm {

inline buffer values_for(const csr_pattern& c, const row_reader& a) {
    return buffer::recycled(c.owner(), a.values.type(), c.nnz());
}

/// Writes the values of the merged rows. Codes that wait in C's columns are replaced by those.
inline void decode(const operands& factors, const csr_pattern& c, const buffer& codes,
                   const buffer& values) {
    const device_profile& profile = profile_of(c.owner());
    recipe program = with_ways(factors.program(), codes.memory() == c.columns.memory());
    const std::size_t way_bytes = round_up(std::size_t{values.type().bytes} + c.index().bytes, 16);
    program.add(kernels::spgemm_decode).group_size = group_with_room(
        profile, profile.small_group(), profile.lanes * (merge_ways * way_bytes + 32));
    // A small matrix is spread over more teams.
    std::size_t team_rows = profile.lanes;
    while (team_rows > 8 && c.rows * profile.lanes < team_rows * profile.resident_items() / 2)
        team_rows /= 2;
    launch(c.owner(), program, "decode_rows",
           groups_for_tasks(profile, program.group_size, divide_up(c.rows, team_rows)), c.rows,
           static_cast<cl_uint>(team_rows), factors, c.row_offsets, codes, values);
}

/// Completes the pattern, and writes the values of the merged rows on the way.
inline void list_columns(const symbolic_phase& symbolic, const operands& factors,
                         const buffer& values) {
    symbolic.list_unmerged();
    if (!symbolic.has_merged_rows()) return;
    symbolic.write_codes(symbolic.result.columns);
    decode(factors, symbolic.result, symbolic.result.columns, values);
}

inline void sum_rows(const row_list& rows, const operands& factors, const csr_arrays& c,
                     bool is_masked = false) {
    const tasks work(factors.a.pattern, factors.b.pattern, c.pattern, c.values.type(), rows);
    work.sum(work.local, factors, c.values, is_masked);
    work.sum(work.vast, factors, c.values, is_masked);
}

inline csr_arrays product(const row_reader& a, const row_reader& b,
                          const operator_code* semiring = nullptr) {
    const profile_scope scope(a.owner(), "sparse product");
    const symbolic_phase symbolic(a.pattern, b.pattern, a.values.type());
    csr_arrays c{symbolic.result, values_for(symbolic.result, a)};
    list_columns(symbolic, {a, b, semiring}, c.values);
    sum_rows(symbolic.unmerged(), {a, b, semiring}, c);
    return c;
}

inline csr_arrays masked_product(const row_reader& a, const row_reader& b, const csr_pattern& mask,
                                 const operator_code* semiring = nullptr) {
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
