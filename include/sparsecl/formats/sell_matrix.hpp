// A sparse matrix on the device in slices that are padded one by one: SELL-C-sigma.
#pragma once

#include "../primitives/sort.hpp"
#include "ell_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

/// The rows in the order of their places: by falling length within each window. Waits.
inline buffer rows_by_length(const csr_pattern& from, std::size_t window) {
    const context& ctx = from.owner();
    const recipe program = pattern_program(from, kernels::sell_slices);
    const std::size_t longest = longest_row(from);
    const buffer keys = buffer::scratch(ctx, from.index(), from.rows);
    map(ctx, program, "shortfalls", from.rows, from.row_offsets, longest, keys);
    const buffer rows = sort(keys, longest + 1).order;
    if (window >= from.rows) return rows.clone();
    map(ctx, program, "windows", from.rows, rows, window, keys);
    return sort(keys, divide_up(from.rows, window), rows).order.clone();
}

class sell_storage final : public sparse_storage {
public:
    static constexpr std::size_t tallest = 1024;

    sell_storage(const csr_pattern& from, type_tag value, std::optional<std::size_t> slice_height,
                 std::optional<std::size_t> sort_window)
        : sparse_storage(from),
          height(slice_height.value_or(std::min<std::size_t>(256, std::bit_ceil(from.rows)))),
          window(sort_window.value_or(1)) {
        if (height == 0 || height > tallest)
            fail<invalid_argument>({"a slice has 1 to ", tallest, " rows, not ", height});
        if (window == 0) fail<invalid_argument>({"a sorting window has at least 1 row"});
        std::size_t slots = lay_out();
        // Tall slices are a little faster, but only even rows fill them.
        if (!slice_height && height > 32 && slots > from.nnz() + from.nnz() / 32) {
            height = 32;
            slots = lay_out();
        }
        // Sorting costs an index a row and scatters x and y, so it has to save more than that.
        if (const std::size_t cost = from.nnz() / 16 + from.rows;
            !sort_window && slots > from.nnz() + cost) {
            const std::size_t unsorted = slots;
            window = round_up(1024, height);
            slots = lay_out();
            if (slots + cost > unsorted) {
                window = 1;
                slots = lay_out();
            }
        }
        require_little_padding("SELL", slots, from.nnz());
        columns_ = buffer::allocate(from.owner(), from.index(), slots);
        allocate_values(value, slots);
        reader().store_columns();
    }

    [[nodiscard]] row_reader reader() const override {
        return {kernels::sell_reader,
                pattern,
                values,
                columns_,
                {height, 0},
                starts_,
                places_,
                SIZE_MAX,
                rows_};
    }
    [[nodiscard]] footprint bytes() const override {
        return {starts_.bytes() + rows_.bytes() + columns_.bytes() + values.bytes(),
                places_.bytes()};
    }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        return std::make_shared<sell_storage>(*this);
    }
    [[nodiscard]] std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override {
        return std::make_shared<sell_storage>(empty, values.type(), height, window);
    }

    std::size_t height;
    std::size_t window;

private:
    std::size_t enqueue(const product& operands, const product_dots* dots) const override {
        recipe program =
            ell_program(operands, dots, pattern.index(), 1, values.size() / pattern.rows);
        return launch_product(program.define("HEIGHT", height), "sell_rows",
                              divide_up(pattern.rows, program.group_size), operands, dots,
                              size_pair{pattern.rows, pattern.cols}, starts_, rows_, columns_,
                              values);
    }

    /// Returns the number of slots.
    std::size_t lay_out() {
        rows_ = places_ = {};
        if (window > 1) {
            rows_ = rows_by_length(pattern, window);
            places_ = buffer::allocate(pattern.owner(), pattern.index(), pattern.rows);
            map(pattern.owner(), pattern_program(pattern, kernels::sell_slices), "places_of_rows",
                pattern.rows, rows_, places_);
        }
        starts_ = slice_widths(pattern, height, rows_).clone();
        return scan_to_total(starts_) * height;
    }

    buffer starts_;
    buffer rows_;
    buffer places_;
    buffer columns_;
};

} // namespace detail

/// Slices of slice_height() rows, each an ELL of its own width, after the rows were sorted by
/// length within windows of sort_window() rows.
template <numeric_value Value, index_value Index = std::int32_t>
class sell_matrix
    : public detail::matrix_base<sell_matrix<Value, Index>, detail::sell_storage, Value, Index> {
    using base = typename sell_matrix::matrix_base;

public:
    /// Without a window, the rows are sorted if that pays. Throws invalid_argument if they are too
    /// uneven. Waits.
    template <detail::source_of<Value, Index> A>
    explicit sell_matrix(const A& a, std::optional<std::size_t> slice_height = {},
                         std::optional<std::size_t> sort_window = {})
        : base(detail::convert<detail::sell_storage>(detail::arrays_of<Index>(a), slice_height,
                                                     sort_window)) {}

    [[nodiscard]] std::size_t slice_height() const { return detail::storage_of(*this).height; }
    [[nodiscard]] std::size_t sort_window() const { return detail::storage_of(*this).window; }

private:
    friend detail::access;
    explicit sell_matrix(std::shared_ptr<detail::sell_storage> inside) : base(std::move(inside)) {}
};

template <detail::any_matrix A>
sell_matrix(const A&, std::optional<std::size_t> = {}, std::optional<std::size_t> = {})
    -> sell_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
