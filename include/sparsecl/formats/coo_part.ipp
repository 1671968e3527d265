// The bodies of coo_part.hpp.
#pragma once

#include "coo_part.hpp"

#include "../dense/strided_operations.hpp"
#include "../primitives/lists.hpp"
#include "pattern_steps.hpp"

#include SPARSECL_KERNELS(formats/spmv/coo.cl)
#include SPARSECL_KERNELS(formats/tails.cl)

namespace sparsecl::detail {

/// The larger a group, the more hot elements of x its local memory can hold.
inline std::size_t hot_group(const device_tuning& tuning) {
    if (tuning.lanes_meet_at_barriers) return tuning.lanes;
    return tuning.has_large_groups ? 1024 : tuning.group_size;
}

SPARSECL_BODY std::size_t hot_capacity(const device_tuning& tuning, type_tag value) {
    constexpr std::size_t bytes_per_item = 46;
    return bytes_per_item * hot_group(tuning) / value.bytes;
}

inline buffer rows_of_entries(const buffer& offsets, std::size_t entries) {
    buffer rows = buffer::allocate(offsets.owner(), offsets.type(), entries);
    list_rows(offsets, rows);
    return rows;
}

SPARSECL_BODY coo_part::coo_part(const buffer& offsets, std::size_t entries, type_tag value,
                                 size_pair starts)
    : coo_part(offsets, rows_of_entries(offsets, entries), value, starts) {}

SPARSECL_BODY coo_part::coo_part(const buffer& offsets, buffer rows, type_tag value,
                                 size_pair starts)
    : row_offsets(offsets), rows_(std::move(rows)), starts_(starts),
      has_long_rows_(entries() > long_rows * offsets.size()) {
    const device_tuning& tuning = tuning_of(rows_.owner());
    // Longer spans leave fewer carries, but every sub-group should have one.
    const std::size_t packs = divide_up(entries(), widest_pack * tuning.resident_items());
    const std::size_t most_packs = !tuning.has_gpu_shapes() ? 2048 : has_long_rows_ ? 1 : 2;
    span_ = widest_pack * tuning.lanes * std::clamp<std::size_t>(packs, 1, most_packs);
    const std::size_t carry_bytes = std::size_t{2} * std::max(value.bytes, rows_.type().bytes);
    carries_ = buffer::allocate(rows_.owner(), tag_of<std::int32_t>, spans() * carry_bytes / 4);
}

SPARSECL_BODY coo_part coo_part::whole(const pattern_outline& pattern, type_tag value,
                                       const buffer& rows) {
    const buffer& offsets = pattern.row_offsets;
    coo_part part(offsets, rows.size() != 0 ? rows : rows_of_entries(offsets, pattern.nnz()),
                  value);
    part.row_offsets = {};
    const std::vector<std::uint32_t> rows_by_length = histogram(row_lengths(pattern), pattern.rows);
    part.has_every_row_ = rows_by_length.front() == 0;
    // Very long rows tell of a graph, whose scattered reads gain more from many sub-groups.
    if (rows_by_length.back() == 0 && value.bytes + pattern.index().bytes <= 12)
        part.pack_size_ = widest_pack;
    return part;
}

SPARSECL_BODY void coo_part::multiply(const buffer& columns, const buffer& values,
                                      const product& operands, const buffer& hot) const {
    if (has_every_row_) return store_rows(columns, values, operands, hot);
    if (operands.semiring == nullptr)
        scale_range(operands.beta, operands.y);
    else
        map(rows_.owner(), vector_program(operands.y.type()).with(operands.semiring), "clear",
            operands.y.size, operands.y);
    store_rows(columns, values, operands.adding(), hot);
}

SPARSECL_BODY void coo_part::add_product(const buffer& columns, const buffer& values,
                                         const product& operands) const {
    store_rows(columns, values, operands.adding(), {});
}

SPARSECL_BODY void coo_part::copy_tails(const pattern_outline& whole, const buffer& all,
                                        const buffer& own, std::size_t start, bool back) const {
    launch(whole.owner(), {{kernels::tails}, all.type(), whole.index()}, "copy_tails",
           groups_for_entries(whole.owner(), entries()), size_pair{whole.rows, entries()},
           row_offsets, whole.row_offsets, static_cast<cl_uint>(back), all, own, start);
}

SPARSECL_BODY void coo_part::store_rows(const buffer& columns, const buffer& values,
                                        const product& operands, const buffer& hot) const {
    if (is_empty()) return;
    const context& ctx = rows_.owner();
    const device_tuning& tuning = tuning_of(ctx);
    const bool has_hot = hot.size() != 0;
    program_key program = product_program(operands, nullptr, rows_.type());
    program.add(kernels::coo_spans).apart().define("PACK_SIZE", has_hot ? 4 : pack_size_);
    program.define("HOT", has_hot ? hot_capacity(tuning, operands.y.type()) : 0);
    const bool is_streamed = has_hot || pack_size_ != widest_pack || has_long_rows_;
    program.define("STREAMED", is_streamed ? 1 : 0);
    if (has_hot) program.group_size = hot_group(tuning);
    const std::size_t items = spans() * tuning.lanes;

    kernel_call call(ctx, program, "coo_spans");
    call.pass(size_pair{entries(), operands.x.size});
    call.pass(starts_);
    call.pass(static_cast<cl_uint>(span_));
    for (const buffer* array : {&rows_, &columns, &values, &carries_}) call.pass(*array);
    if (has_hot) {
        call.pass(hot.size());
        call.pass(hot);
    }
    call.pass(operands);
    call.enqueue(
        program.groups_on(tuning, has_hot ? std::min(items, tuning.resident_items()) : items));

    const std::size_t carries = spans() - 1; // the last span has none
    launch(ctx, program, "add_carries", program.groups_on(tuning, carries), carries, carries_,
           operands.adding());
}

} // namespace sparsecl::detail
