// The bodies of sell_matrix.hpp.
#pragma once

#include "sell_matrix.hpp"

#include "../primitives/scan.hpp"
#include "../primitives/sort.hpp"
#include "ell_part.hpp"
#include "pattern_steps.hpp"

#include <bit>

#include SPARSECL_KERNELS(formats/readers/sell.cl)
#include SPARSECL_KERNELS(formats/sell.cl)

namespace sparsecl::detail {

/// The rows in the order of their places: by falling length within each window. Waits.
inline buffer rows_by_length(const csr_pattern& from, std::size_t window) {
    const context& ctx = from.owner();
    const program_key program = pattern_program(from, kernels::sell_slices);
    const std::size_t longest = longest_row(from);
    const buffer keys = buffer::scratch(ctx, from.index(), from.rows);
    map(ctx, program, "shortfalls", from.rows, from.row_offsets, longest, keys);
    const buffer rows = sort(keys, longest + 1).order;
    if (window >= from.rows) return rows.clone();
    map(ctx, program, "windows", from.rows, rows, window, keys);
    return sort(keys, divide_up(from.rows, window), rows).order.clone();
}

SPARSECL_BODY sell_storage::sell_storage(const csr_pattern& from, type_tag value,
                                         std::optional<std::size_t> slice_height,
                                         std::optional<std::size_t> sort_window)
    : sparse_storage(from),
      height(slice_height.value_or(std::min<std::size_t>(256, std::bit_ceil(from.rows)))),
      window(sort_window.value_or(1)), row_offsets_(from.row_offsets) {
    if (height == 0 || height > tallest)
        fail<invalid_argument>({"a slice has 1 to ", tallest, " rows, not ", height});
    if (window == 0) fail<invalid_argument>({"a sorting window has at least 1 row"});
    std::size_t slots = lay_out(from);
    // Tall slices are a little faster, but only even rows fill them.
    if (!slice_height && height > 32 && slots > from.nnz() + from.nnz() / 32) {
        height = 32;
        slots = lay_out(from);
    }
    // Sorting costs an index a row and scatters x and y, so it has to save more than that.
    if (const std::size_t cost = from.nnz() / 16 + from.rows;
        !sort_window && slots > from.nnz() + cost) {
        const std::size_t unsorted = slots;
        window = round_up(1024, height);
        slots = lay_out(from);
        if (slots + cost > unsorted) {
            window = 1;
            slots = lay_out(from);
        }
    }
    require_little_padding("SELL", slots, from.nnz());
    columns_ = buffer::allocate(from.owner(), from.index(), slots);
    allocate_values(value, slots);
    reader().store_columns(from.columns);
}

SPARSECL_INLINE row_reader sell_storage::reader_in(const pattern_outline& rows) const {
    return {kernels::sell_reader,
            rows,
            values,
            columns_,
            {height, 0},
            starts_,
            places_,
            SIZE_MAX,
            rows_};
}

SPARSECL_INLINE footprint sell_storage::bytes() const {
    return {.streamed = starts_.bytes() + rows_.bytes() + columns_.bytes() + values.bytes(),
            .other = places_.bytes() + row_offsets_.bytes(),
            .row_offsets = row_offsets_.memory()};
}

SPARSECL_INLINE std::shared_ptr<sparse_storage> sell_storage::clone() const {
    return new_shared<sell_storage>(*this);
}

SPARSECL_INLINE std::shared_ptr<sparse_storage>
sell_storage::without_entries(const csr_pattern& empty) const {
    return new_shared<sell_storage>(empty, values.type(), height, window);
}

SPARSECL_INLINE std::size_t sell_storage::enqueue(const product& operands,
                                                  const product_dots* dots) const {
    program_key program =
        ell_program(operands, dots, pattern.index(), 1, values.size() / pattern.rows);
    return launch_product(program.define("HEIGHT", height), "sell_rows",
                          divide_up(pattern.rows, program.group_size), operands, dots,
                          size_pair{pattern.rows, pattern.cols}, starts_, rows_, columns_, values);
}

SPARSECL_BODY std::size_t sell_storage::lay_out(const csr_pattern& from) {
    rows_ = places_ = {};
    if (window > 1) {
        rows_ = rows_by_length(from, window);
        places_ = buffer::allocate(pattern.owner(), pattern.index(), pattern.rows);
        map(pattern.owner(), pattern_program(from, kernels::sell_slices), "places_of_rows",
            pattern.rows, rows_, places_);
    }
    starts_ = slice_widths(from, height, rows_).clone();
    return scan_to_total(starts_) * height;
}

} // namespace sparsecl::detail
