// The bodies of shapes.hpp.
#pragma once

#include "shapes.hpp"

#include "../../host/validation.hpp"

#include SPARSECL_NESTED_KERNELS(operations/spgemm/left_reader.cl)
#include SPARSECL_NESTED_KERNELS(operations/spgemm/operands.cl)
#include SPARSECL_NESTED_KERNELS(operations/spgemm/pieces.cl)

namespace sparsecl::detail::spgemm {

SPARSECL_BODY void require_factors(const pattern_handle& a, const pattern_handle& b) {
    require_same_context(a.owner(), b.owner());
    if (a.cols != b.rows)
        fail<dimension_error>({"a ", a.rows, " x ", a.cols, " matrix cannot multiply a ", b.rows,
                               " x ", b.cols, " one"});
    // Tasks are counted with 32-bit atomics.
    if (a.rows > largest_index<std::int32_t>)
        fail<overflow_error>({"a sparse product takes at most ", largest_index<std::int32_t>,
                              " rows, not ", a.rows});
}

SPARSECL_BODY void pattern_argument::pass_to(kernel_call& call) const {
    call.pass(pattern.row_offsets);
    call.pass(pattern.columns);
}

SPARSECL_BODY program_key operand_indices::program() const {
    const type_tag index = a.pattern.index();
    return program_key{
        {a.file, kernels::left_reader, b.file, kernels::spgemm_operands}, index, index}
        .define("BOTH_BY_ROW", are_both_by_row() ? 1 : 0);
}

SPARSECL_BODY void operand_indices::pass_to(kernel_call& call) const {
    pass_one(call, a);
    pass_one(call, b);
}

SPARSECL_BODY void operand_indices::pass_one(kernel_call& call, const row_reader& rows) const {
    call.pass(rows.pattern.row_offsets);
    call.pass(rows.columns);
    if (are_both_by_row()) return;
    call.pass(rows.pattern.cols);
    call.pass(rows.layout);
    call.pass(rows.table);
    call.pass(rows.second_table);
}

SPARSECL_BODY program_key operands::program() const {
    program_key kernels = operand_indices{a, b}.program();
    kernels.value = a.values.type();
    return kernels.with(semiring).apart();
}

SPARSECL_BODY void operands::pass_to(kernel_call& call) const {
    for (const row_reader* rows : {&a, &b}) {
        operand_indices{a, b}.pass_one(call, *rows);
        call.pass(rows->values);
    }
}

inline std::size_t sub_groups_in(const device_tuning& tuning, std::size_t group_size) {
    return group_size / tuning.lanes;
}

SPARSECL_BODY std::size_t group_with_room(const device_tuning& tuning, std::size_t wanted,
                                          std::size_t sub_group_bytes) {
    constexpr std::size_t set_aside = 256; // for the sub-groups' own slots
    for (std::size_t size = wanted; size >= tuning.lanes; size /= 2)
        if (sub_groups_in(tuning, size) * sub_group_bytes + set_aside <= tuning.local_memory)
            return size;
    return 0;
}

SPARSECL_BODY program_key survey_kernels(const pattern_handle& a) {
    return {{kernels::spgemm_pieces}, tag_of<std::int64_t>, a.index()};
}

SPARSECL_BODY program_key with_merge_codes(program_key program, bool in_columns) {
    return program.define("MERGED_ROWS", most_merged_rows)
        .define("CODES_AS_COLUMNS", in_columns ? 1 : 0);
}

SPARSECL_BODY std::size_t chunk_width(const pattern_outline& b) {
    const std::size_t lanes = tuning_of(b.owner()).lanes;
    // The longest mean rows for which chunks of 4 and of 16 entries are taken.
    constexpr std::size_t short_rows = 6;
    constexpr std::size_t middling_rows = 20;
    if (b.nnz() <= short_rows * b.rows && cached_longest_row(b) <= longest_chunked_row)
        return std::min<std::size_t>(lanes, 4);
    return b.nnz() <= middling_rows * b.rows ? std::min<std::size_t>(lanes, 16) : lanes;
}

SPARSECL_BODY std::size_t steps_for(const device_tuning& tuning, std::size_t width) {
    return width < tuning.lanes ? 2 : 4;
}

SPARSECL_BODY program_key with_walk(program_key program, const device_tuning& tuning,
                                    std::size_t width, bool with_factors, std::size_t steps) {
    if (tuning.compiles_barriers_slowly) steps = 1;
    program.apart().define("STEPS", steps);
    return program.define("CHUNK_WIDTH", width).define("WITH_FACTORS", with_factors ? 1 : 0);
}

SPARSECL_BODY std::size_t groups_for_rows(const program_key& program, const pattern_handle& a) {
    const device_tuning& tuning = tuning_of(a.owner());
    constexpr std::size_t work_of_row = 8; // on a CPU, in elements of a vector
    return tuning.has_gpu_shapes() ? program.groups_on(tuning, a.rows)
                                   : tuning.groups_for(work_of_row * a.rows);
}

SPARSECL_BODY std::size_t groups_for_tasks(const device_tuning& tuning, const program_key& program,
                                           std::size_t tasks) {
    const std::size_t group_size = program.group_size_on(tuning);
    // Tasks are uneven, so a GPU gets several times the groups that it holds at once.
    const std::size_t waves = tuning.has_gpu_shapes() ? 8 : 1;
    return std::min(divide_up(tasks, sub_groups_in(tuning, group_size)),
                    waves * tuning.resident_items() / group_size);
}

} // namespace sparsecl::detail::spgemm
