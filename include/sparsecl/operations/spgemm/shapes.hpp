// The limits that decide which method a row of C = A B gets, and the programs of those methods.
#pragma once

#include "../../formats/row_reader.hpp"

namespace sparsecl::detail::spgemm {

/// A row is merged if it takes this few rows of B, this short. A 32-bit code then has a digit of 4
/// bits for each; see kernels/operations/spgemm/merge_codes.cl.
inline constexpr std::size_t most_merged_rows = 8;
inline constexpr std::size_t longest_merged_row = 15;

/// Other rows try a hash table of this many slots, then a large one, and at last a bitmap.
inline constexpr std::size_t small_table = 256;
inline constexpr std::size_t large_table = 1024;
/// With no more columns than this, a bitmap of a whole row is as small as the large table, which is
/// then skipped.
inline constexpr std::size_t narrow_matrix = 65'536;
/// A longer row of B would take too many narrow chunks.
inline constexpr std::size_t longest_chunked_row = 32;
/// However short the usual row is, a sub-group of 32 lanes hashes for so many steps before it
/// leaves a row to the next method.
inline constexpr std::size_t least_step_limit = 256;

void require_factors(const pattern_handle& a, const pattern_handle& b);

/// Rows of C, in no fixed order. A list that holds no buffer stands for the first `count` rows.
struct row_list {
    buffer rows;
    std::size_t count = 0;
};

/// A pattern as PATTERN of kernels/operations/spgemm/patterns.cl.
struct pattern_argument {
    const csr_pattern& pattern;

    void pass_to(kernel_call& call) const;
};

/// INDICES(a) and INDICES(b) of kernels/operations/spgemm/operands.cl.
struct operand_indices {
    const row_reader& a;
    const row_reader& b;

    /// The start of a program that reads them. It has indices as its values.
    [[nodiscard]] program_key program() const;

    void pass_to(kernel_call& call) const;

    /// Passes `rows`, which is one of the two.
    void pass_one(kernel_call& call, const row_reader& rows) const;

    [[nodiscard]] bool are_both_by_row() const { return a.is_by_row() && b.is_by_row(); }
};

/// The same with their values: OPERAND(a) and OPERAND(b).
struct operands {
    const row_reader& a;
    const row_reader& b;
    const operator_code* semiring = nullptr;

    /// The start of a program that reads them.
    [[nodiscard]] program_key program() const;

    void pass_to(kernel_call& call) const;
};

/// The largest group up to `wanted` whose sub-groups can have `sub_group_bytes` of local memory
/// each, or 0.
std::size_t group_with_room(const device_tuning& tuning, std::size_t wanted,
                            std::size_t sub_group_bytes);

program_key survey_kernels(const pattern_handle& a);

/// The codes lie `in_columns` of C until they are decoded, or else in a buffer of a plan's.
program_key with_merge_codes(program_key program, bool in_columns);

/// The most entries of B that make a chunk. It follows B's mean row, so that few lanes of a chunk
/// are idle.
std::size_t chunk_width(const pattern_outline& b);

/// How many steps to unroll. With several chunks in a step a row has few steps, and more would be
/// idle.
std::size_t steps_for(const device_tuning& tuning, std::size_t width);

/// Defines the constants of kernels/operations/spgemm/walk.cl.
program_key with_walk(program_key program, const device_tuning& tuning, std::size_t width,
                      bool with_factors, std::size_t steps = 4);

/// The groups of a kernel with a work-item for each row of A.
std::size_t groups_for_rows(const program_key& program, const pattern_handle& a);

/// The groups of a kernel that uses FOR_EACH_TASK, for up to `tasks` of them.
std::size_t groups_for_tasks(const device_tuning& tuning, const program_key& program,
                             std::size_t tasks);

} // namespace sparsecl::detail::spgemm

#ifndef SPARSECL_COMPILED
#include "shapes.ipp"
#endif
