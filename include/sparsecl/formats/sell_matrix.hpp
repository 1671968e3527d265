// A sparse matrix on the device in slices that are padded one by one: SELL-C-sigma (Kreutzer and
// others, "A unified sparse matrix data format for efficient general sparse matrix-vector
// multiplication", 2014).
#pragma once

#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

class sell_storage final : public sparse_storage {
public:
    static constexpr std::size_t tallest = 1024;

    sell_storage(const csr_pattern& from, type_tag value, std::optional<std::size_t> slice_height,
                 std::optional<std::size_t> sort_window);

    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    std::size_t height;
    std::size_t window;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;
    [[nodiscard]] buffer find_row_offsets() const override { return row_offsets_; }

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;

    /// Returns the number of slots.
    std::size_t lay_out(const csr_pattern& from);

    /// They tell the reader how long each row is.
    buffer row_offsets_;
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

#ifndef SPARSECL_COMPILED
#include "sell_matrix.ipp"
#endif
