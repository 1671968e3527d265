// The bodies of scatter_map.hpp.
#pragma once

#include "scatter_map.hpp"

#include "../../primitives/lists.hpp"
#include "../../primitives/scan.hpp"
#include "../result.hpp"

#include SPARSECL_NESTED_KERNELS(operations/spgemm/record.cl)
#include SPARSECL_NESTED_KERNELS(operations/spgemm/replay.cl)

namespace sparsecl::detail::spgemm {

SPARSECL_BODY std::optional<scatter_map>
scatter_map::record(const row_reader& a, const row_reader& b, const csr_pattern& c,
                    const tasks& work, type_tag value, std::size_t most_bytes) {
    // A stored chunk has 24 bits for its entry of A's row.
    constexpr std::size_t longest_mapped_row = std::size_t{1} << 24U;
    const task_list& list = work.in_local_memory;
    if (list.most() == 0 || cached_longest_row(a.pattern) > longest_mapped_row) return {};
    const context& ctx = a.owner();
    const type_tag index = a.pattern.index();
    scatter_map made;
    made.count_ = list.whole.count;
    if (list.pieces.size() != 0)
        made.count_ += static_cast<std::size_t>(index_at(list.piece_count, 0));
    made.tasks_ = buffer::recycled(ctx, index, 4 * made.count_);
    made.chunk_offsets_ = buffer::recycled(ctx, index, made.count_ + 1);
    made.place_offsets_ = buffer::recycled(ctx, index, made.count_ + 1);

    const operand_indices factors{a, b};
    program_key program = work.program(factors.program(), value, 1);
    program.add(kernels::spgemm_record);
    const std::size_t groups = groups_for_tasks(tuning_of(ctx), program, made.count_);
    launch(ctx, program, "record_chunks", groups, factors, pattern_argument{c}, list, made);
    const std::size_t stored_chunks = scan_to_total(made.chunk_offsets_);
    const std::size_t places = scan_to_total(made.place_offsets_);
    // A place takes one byte, or two in a large accumulator.
    const std::size_t place_words = divide_up(places, work.accumulator_size > 256 ? 2 : 4);
    if (stored_chunks == 0 || places > most_entries(ctx, index, index) ||
        2 * stored_chunks * index.bytes > ctx.device().max_buffer_bytes ||
        made.bytes() + 2 * stored_chunks * index.bytes + 4 * place_words > most_bytes)
        return {};

    made.chunks_ = buffer::recycled(ctx, index, 2 * stored_chunks);
    made.places_ = buffer::recycled(ctx, tag_of<std::int32_t>, place_words);
    launch(ctx, program, "record_chunks", groups, factors, pattern_argument{c}, list, made);
    launch(ctx, program, "record_places", groups, factors, pattern_argument{c}, made);
    return made;
}

SPARSECL_BODY void scatter_map::replay(const tasks& work, const row_reader& a, const row_reader& b,
                                       const buffer& values) const {
    program_key program = work.program(operands{a, b}.program(), values.type(), 4);
    program.add(kernels::spgemm_replay);
    launch(a.owner(), program, "multiply_by_map",
           groups_for_tasks(tuning_of(a.owner()), program, count_), operands{a, b}, *this, values);
}

SPARSECL_BODY std::size_t scatter_map::bytes() const {
    return tasks_.bytes() + chunk_offsets_.bytes() + place_offsets_.bytes() + chunks_.bytes() +
           places_.bytes();
}

SPARSECL_BODY void scatter_map::pass_to(kernel_call& call) const {
    call.pass(static_cast<cl_uint>(count_));
    for (const buffer* array : {&tasks_, &chunk_offsets_, &place_offsets_, &chunks_, &places_})
        call.pass(*array);
}

} // namespace sparsecl::detail::spgemm
