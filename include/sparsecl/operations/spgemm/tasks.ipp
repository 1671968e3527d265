// The bodies of tasks.hpp.
#pragma once

#include "tasks.hpp"

#include "../../primitives/map_reduce.hpp"

#include <bit>

#include SPARSECL_NESTED_KERNELS(operations/spgemm/accumulate.cl)

namespace sparsecl::detail::spgemm {

SPARSECL_BODY void task_list::pass_to(kernel_call& call) const {
    call.pass(piece_count);
    call.pass(pieces);
    call.pass(static_cast<cl_uint>(whole.count));
    call.pass(whole.rows);
}

SPARSECL_BODY tasks::tasks(const pattern_outline& a, const pattern_outline& b, const csr_pattern& c,
                           type_tag value, const row_list& rows)
    : width(chunk_width(b)), c_(c) {
    if (rows.count == 0 || c.nnz() == 0) return;
    const std::size_t longest = cached_longest_row(c);
    constexpr std::size_t smallest = 128; // so that short rows of any length share one program
    accumulator_size =
        std::min(std::bit_ceil(std::max(longest, smallest)), largest_accumulator(c, value));
    in_local_memory.whole = rows;
    if (longest <= accumulator_size) return;
    const std::size_t longest_in_a = cached_longest_row(a);
    if (longest_in_a >= slow_row) list_pieces(a, {slow_row, vast_row}, SIZE_MAX, in_local_memory);
    list_pieces(a, {0, slow_row}, SIZE_MAX, in_local_memory);
    if (longest_in_a >= vast_row)
        list_pieces(a, {vast_row, SIZE_MAX}, vast_pieces, in_global_memory);
}

SPARSECL_BODY std::size_t tasks::largest_accumulator(const csr_pattern& c, type_tag value) {
    const device_tuning& tuning = tuning_of(c.owner());
    constexpr std::size_t addressable = 1024; // by PLACE_BITS in column_index.cl
    constexpr std::size_t long_mean_row = 128;
    const std::size_t on_gpu = c.nnz() > long_mean_row * c.rows ? 512 : 256;
    std::size_t most = tuning.has_gpu_shapes() ? on_gpu : addressable;
    while (most > tuning.lanes &&
           group_with_room(tuning, tuning.lanes, sub_group_bytes(tuning, most, value)) == 0)
        most /= 2;
    return most;
}

SPARSECL_BODY void tasks::sum(const task_list& list, const operands& factors, const buffer& values,
                              bool is_masked) const {
    if (list.most() == 0) return;
    // A large accumulator leaves room for few sub-groups, so each keeps more loads in flight.
    const std::size_t steps = accumulator_size > 256 ? 4 : steps_for(tuning_of(c_.owner()), width);
    program_key kernels =
        program(factors.program(), values.type(), steps, &list == &in_global_memory);
    kernels.add(kernels::spgemm_accumulate).define("IS_MASKED", is_masked ? 1 : 0);
    launch(c_.owner(), kernels, "sum_products",
           groups_for_tasks(tuning_of(c_.owner()), kernels, list.most()), factors,
           pattern_argument{c_}, list, values);
}

SPARSECL_BODY program_key tasks::program(const program_key& start, type_tag value,
                                         std::size_t steps, bool sums_in_global_memory) const {
    const device_tuning& tuning = tuning_of(c_.owner());
    program_key kernels = with_walk(start, tuning, width, true, steps);
    kernels.define("ACCUMULATOR_SIZE", accumulator_size)
        .define("SLOTS", accumulator_size)
        .define("IN_GLOBAL_MEMORY", sums_in_global_memory ? 1 : 0);
    kernels.group_size = group_with_room(tuning, tuning.small_group(),
                                         sub_group_bytes(tuning, accumulator_size, value));
    return kernels;
}

SPARSECL_BODY std::size_t tasks::sub_group_bytes(const device_tuning& tuning, std::size_t sums,
                                                 type_tag value) {
    constexpr std::size_t slot_bytes = 8;   // of the table that finds a column's sum
    constexpr std::size_t chunk_bytes = 32; // the largest chunk_t
    return sums * (value.bytes + slot_bytes) + tuning.lanes * (chunk_bytes + value.bytes);
}

SPARSECL_BODY void tasks::list_pieces(const pattern_outline& a, size_pair a_lengths,
                                      std::size_t most, task_list& list) const {
    const context& ctx = c_.owner();
    if (list.pieces.size() == 0) {
        // Pieces are over half full.
        list.pieces = buffer::scratch(ctx, c_.index(), 3 * (2 * c_.nnz() / accumulator_size));
        list.piece_count = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
        list.piece_count.set_to_zero();
    }
    map(ctx, survey_kernels(a), "list_pieces", c_.rows, a.row_offsets, c_.row_offsets,
        accumulator_size, a_lengths, most, list.piece_count, list.pieces);
}

} // namespace sparsecl::detail::spgemm
