// The bodies of cached_ell_matrix.hpp.
#pragma once

#include "cached_ell_matrix.hpp"

#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"
#include "ell_part.hpp"
#include "pattern_steps.hpp"

#include <bit>

#include SPARSECL_KERNELS(formats/cached_ell.cl)
#include SPARSECL_KERNELS(formats/readers/cached_ell.cl)
#include SPARSECL_KERNELS(formats/spmv/cached_ell.cl)

namespace sparsecl::detail {

SPARSECL_BODY cached_ell_storage::cached_ell_storage(const csr_pattern& from, type_tag value)
    : sparse_storage(from), row_offsets_(from.row_offsets) {
    const context& ctx = from.owner();
    const buffer list_starts = choose_height(from, value);
    const buffer value_starts = slice_widths(from, height, {});
    const buffer code_starts = slice_widths(from, height, {}, 4);
    const std::size_t slots = scan_to_total(value_starts) * height;
    require_little_padding("cached ELL", slots, from.nnz());
    allocate_values(value, slots);
    lists_ = buffer::allocate(ctx, from.index(), scan_to_total(list_starts));
    const std::size_t code_bytes = scan_to_total(code_starts) * height * sizeof(cl_ushort4);
    codes_ = buffer::allocate(ctx, pattern.index(), code_bytes / pattern.index().bytes);
    codes_.set_all_bits();

    const std::size_t run = blocks() + 1;
    starts_ = buffer::allocate(ctx, from.index(), 3 * run);
    copy_disjoint(strided::whole(value_starts), {starts_, 0, run});
    copy_disjoint(strided::whole(list_starts), {starts_, run, run});
    copy_disjoint(strided::whole(code_starts), {starts_, 2 * run, run});
    const std::size_t set = std::bit_ceil(longest_list_ + longest_list_ / 4 + 1);
    row_reader rows = reader();
    rows.columns = rows.second_table = {};
    launch(ctx, rows.program(kernels::cached_ell_lists), "list_columns", blocks(), rows,
           from.columns, local_bytes{4 * set}, static_cast<cl_uint>(set), lists_, codes_);
}

SPARSECL_INLINE row_reader cached_ell_storage::reader_in(const pattern_outline& rows) const {
    return {kernels::cached_ell_reader, rows,    values, lists_,
            {height, blocks() + 1},     starts_, codes_, SIZE_MAX};
}

SPARSECL_INLINE footprint cached_ell_storage::bytes() const {
    return {.streamed = starts_.bytes() + lists_.bytes() + codes_.bytes() + values.bytes(),
            .other = row_offsets_.bytes(),
            .row_offsets = row_offsets_.memory()};
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> cached_ell_storage::clone() const {
    return new_shared<cached_ell_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
cached_ell_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<cached_ell_storage>(empty, values.type());
}

SPARSECL_BODY std::size_t cached_ell_storage::capacity(const context& ctx,
                                                       std::size_t value_bytes) {
    return std::min(local_room(ctx) / value_bytes, std::bit_floor(local_room(ctx) / 4) * 3 / 4);
}

SPARSECL_INLINE std::size_t cached_ell_storage::enqueue(const product& operands,
                                                        const product_dots* dots) const {
    program_key program = product_program(operands, dots, pattern.index());
    program.add(kernels::cached_ell_blocks).group_size = tuning_of(pattern.owner()).group_size;
    const local_bytes cache{std::max<std::size_t>(longest_list_, 1) * values.type().bytes};
    return launch_product(program, "cached_ell_blocks", blocks(), operands, dots, pattern.rows,
                          size_pair{height, blocks() + 1}, starts_, lists_, codes_, values, cache);
}

SPARSECL_BODY std::size_t cached_ell_storage::local_room(const context& ctx) {
    constexpr std::size_t most_used = 48 << 10U;
    constexpr std::size_t kept_for_lanes = 2 << 10U;
    return std::min<std::size_t>(device_query<cl_ulong>(ctx.device().id, CL_DEVICE_LOCAL_MEM_SIZE),
                                 most_used) -
           kept_for_lanes;
}

SPARSECL_BODY buffer cached_ell_storage::choose_height(const csr_pattern& from, type_tag value) {
    const context& ctx = pattern.owner();
    const std::size_t set = std::bit_floor(local_room(ctx) / 4);
    const std::size_t most = capacity(ctx, value.bytes);
    if (pattern.cols > UINT32_MAX)
        fail<overflow_error>({"cached ELL takes fewer than 2^32 columns, not ", pattern.cols});
    if (const std::size_t longest = longest_row(from); longest > most)
        fail<invalid_argument>({"cached ELL cannot hold a row of ", longest,
                                " entries: the local memory of ", ctx.device().name,
                                " has room for ", most, " columns. Use HYB or CSR"});

    const program_key program =
        row_reader{kernels::cached_ell_reader, from, buffer::allocate(ctx, value, 0), {}}.program(
            kernels::cached_ell_lists);
    const buffer largest = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
    height = std::min(height, std::bit_ceil(pattern.rows));
    for (;; height /= 2) { // a single row fits
        buffer counts = buffer::scratch(ctx, pattern.index(), blocks() + 1);
        largest.set_to_zero();
        launch(ctx, program, "count_columns", blocks(), from, from.columns, height,
               local_bytes{4 * set}, static_cast<cl_uint>(set), static_cast<cl_uint>(most), counts,
               largest);
        longest_list_ = static_cast<std::size_t>(index_at(largest, 0));
        if (longest_list_ <= most) return counts;
    }
}

} // namespace sparsecl::detail
