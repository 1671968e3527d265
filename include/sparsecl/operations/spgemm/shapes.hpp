// The limits that decide which method a row of C = A B gets, and the programs of those methods.
#pragma once

#include "../../formats/row_reader.hpp"

namespace sparsecl::detail::spgemm {

/// As in kernels/spgemm/ways.cl: a row is merged if it takes this few rows of B, this short.
inline constexpr std::size_t merge_ways = 8;
inline constexpr std::size_t longest_way = 15;

/// Other rows try a small hash table, in a wide matrix a large one, and at last a bitmap.
inline constexpr std::size_t small_table = 256;
inline constexpr std::size_t large_table = 1024;
inline constexpr std::size_t narrow_matrix = 65'536;
inline constexpr std::size_t most_hashed_steps = 256;

inline void require_factors(const csr_pattern& a, const csr_pattern& b) {
    require_same_context(a.owner(), b.owner());
    if (a.cols != b.rows)
        fail<dimension_error>({"a ", a.rows, " x ", a.cols, " matrix cannot multiply a ", b.rows,
                               " x ", b.cols, " one"});
    // Tasks are counted with 32-bit atomics.
    if (a.rows > largest_index<std::int32_t>)
        fail<overflow_error>({"a sparse product takes at most ", largest_index<std::int32_t>,
                              " rows, not ", a.rows});
}

/// Rows of C, in no fixed order. A list that holds no buffer stands for the first `count` rows.
struct row_list {
    buffer rows;
    std::size_t count = 0;
};

/// A pattern as PATTERN of kernels/spgemm/patterns.cl.
struct bare {
    const csr_pattern& pattern;

    void pass_to(kernel_call& call) const {
        call.pass(pattern.row_offsets);
        call.pass(pattern.columns);
    }
};

/// OPERAND(a) and OPERAND(b) of kernels/spgemm/operands.cl.
struct operands {
    const row_reader& a;
    const row_reader& b;
    const operator_code* semiring = nullptr;

    /// The start of a program that reads them.
    [[nodiscard]] recipe program() const {
        return recipe{{kernels::csr, kernels::reader, a.file, kernels::left_reader, b.file,
                       kernels::spgemm_patterns, kernels::spgemm_operands},
                      a.values.type(),
                      a.pattern.index()}
            .define("BOTH_BY_ROW", both_by_row() ? 1 : 0)
            .with(semiring);
    }

    void pass_to(kernel_call& call) const {
        for (const row_reader* rows : {&a, &b}) {
            call.pass(bare{rows->pattern});
            call.pass(rows->values);
            if (both_by_row()) continue;
            call.pass(rows->pattern.cols);
            call.pass(rows->layout);
            for (const buffer* array : {&rows->columns, &rows->table, &rows->second_table})
                call.pass(*array);
        }
    }

private:
    [[nodiscard]] bool both_by_row() const {
        return a.file == kernels::csr_reader && b.file == a.file;
    }
};

inline std::size_t teams_in(const device_profile& profile, std::size_t group_size) {
    return group_size / profile.lanes;
}

/// The largest group up to `wanted` whose teams can have `team_bytes` of local memory each, or 0.
inline std::size_t group_with_room(const device_profile& profile, std::size_t wanted,
                                   std::size_t team_bytes) {
    constexpr std::size_t set_aside = 256;
    for (std::size_t size = wanted; size >= profile.lanes; size /= 2)
        if (teams_in(profile, size) * team_bytes + set_aside <= profile.local_memory) return size;
    return 0;
}

inline recipe survey_kernels(const csr_pattern& a) {
    return {{kernels::csr, kernels::spgemm_pieces}, tag_of<std::int64_t>, a.index()};
}

inline recipe pattern_kernels(const csr_pattern& a) {
    return {{kernels::csr, kernels::spgemm_patterns}, a.index(), a.index()};
}

/// Codes wait `in_columns` of C, or are kept apart.
inline recipe with_ways(recipe program, bool in_columns) {
    return program.add(kernels::spgemm_ways).define("CODES_AS_COLUMNS", in_columns ? 1 : 0);
}

/// The most entries of B that make a chunk.
inline std::size_t chunk_width(const csr_pattern& b) {
    const std::size_t lanes = profile_of(b.owner()).lanes;
    if (b.nnz() <= 6 * b.rows && known_longest_row(b) <= 32) return std::min<std::size_t>(lanes, 4);
    return b.nnz() <= 20 * b.rows ? std::min<std::size_t>(lanes, 16) : lanes;
}

/// Several chunks abreast leave more steps idle.
inline std::size_t steps_for(const device_profile& profile, std::size_t width) {
    return width < profile.lanes ? 2 : 4;
}

/// Adds kernels/spgemm/walk.cl. `steps` are taken together.
inline recipe walking(recipe program, const device_profile& profile, std::size_t width,
                      bool with_factors, std::size_t steps = 4) {
    // Where lanes meet at barriers, several steps would only multiply the code.
    if (profile.lanes_meet_at_barriers()) steps = 1;
    program.add(kernels::spgemm_walk).define("STEPS", steps);
    return program.define("WIDTH", width).define("WITH_FACTORS", with_factors ? 1 : 0);
}

/// The groups of a kernel with a work-item for each row of A.
inline std::size_t groups_for_rows(const recipe& program, const csr_pattern& a) {
    const device_profile& profile = profile_of(a.owner());
    return profile.has_gpu_shapes() ? divide_up(a.rows, program.group_size)
                                    : profile.groups_for(8 * a.rows);
}

/// The groups of a kernel that uses FOR_EACH_TASK, for up to `tasks` of them.
inline std::size_t groups_for_tasks(const device_profile& profile, std::size_t group_size,
                                    std::size_t tasks) {
    const std::size_t waves = profile.has_gpu_shapes() ? 8 : 1;
    return std::min(divide_up(tasks, teams_in(profile, group_size)),
                    waves * profile.resident_items() / group_size);
}

} // namespace sparsecl::detail::spgemm
