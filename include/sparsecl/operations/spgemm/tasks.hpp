// The numeric phase for the rows of C = A B that are not merged: divides them into tasks that fit
// an accumulator, and sums their products.
#pragma once

#include "shapes.hpp"

namespace sparsecl::detail::spgemm {

/// TASKS of kernels/operations/spgemm/tasks.cl.
struct task_list {
    /// Only the device knows how many there are.
    buffer piece_count;
    buffer pieces;
    row_list whole;

    [[nodiscard]] std::size_t most() const { return pieces.size() / 3 + whole.count; }
    [[nodiscard]] std::size_t bytes() const { return pieces.bytes() + whole.rows.bytes(); }

    void pass_to(kernel_call& call) const;
};

/// Depends on the patterns and the value type alone. C's pattern may be a mask.
class tasks {
public:
    /// Each piece goes through all of A's row. So a row that is this long in A is not cut to fit an
    /// accumulator, which would take quadratic time, but into few pieces that sum in global memory.
    static constexpr std::size_t vast_row = 32'768;
    static constexpr std::size_t vast_pieces = 64;
    /// The pieces of rows that are this long in A start first.
    static constexpr std::size_t slow_row = 256;

    tasks(const pattern_outline& a, const pattern_outline& b, const csr_pattern& c, type_tag value,
          const row_list& rows);

    [[nodiscard]] std::size_t bytes() const {
        return in_local_memory.bytes() + in_global_memory.bytes();
    }

    /// Writes the values of the tasks of `list`, which is one of the two below.
    void sum(const task_list& list, const operands& factors, const buffer& values,
             bool is_masked = false) const;

    /// Adds what all kernels on tasks have in common.
    [[nodiscard]] program_key program(const program_key& start, type_tag value, std::size_t steps,
                                      bool sums_in_global_memory = false) const;

    /// By where they sum. Only vast rows do so in global memory.
    task_list in_local_memory;
    task_list in_global_memory;
    std::size_t accumulator_size = 0;
    std::size_t width;

private:
    /// How many sums a sub-group keeps in local memory, at most. A large accumulator leaves room
    /// for fewer groups, so a GPU takes one only for long rows.
    static std::size_t largest_accumulator(const csr_pattern& c, type_tag value);

    static std::size_t sub_group_bytes(const device_tuning& tuning, std::size_t sums,
                                       type_tag value);

    void list_pieces(const pattern_outline& a, size_pair a_lengths, std::size_t most,
                     task_list& list) const;

    csr_pattern c_;
};

} // namespace sparsecl::detail::spgemm

#ifndef SPARSECL_COMPILED
#include "tasks.ipp"
#endif
