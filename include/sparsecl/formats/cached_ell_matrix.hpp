// A sparse matrix on the device whose blocks of rows keep their part of x in local memory.
#pragma once

#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

/// See kernels/formats/readers/cached_ell.cl for the arrays.
class cached_ell_storage final : public sparse_storage {
public:
    cached_ell_storage(const csr_pattern& from, type_tag value);

    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    /// The most columns of a block: local memory holds their part of x, or a hash set of them.
    static std::size_t capacity(const context& ctx, std::size_t value_bytes);

    /// The rows of a block.
    std::size_t height = 256;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;
    [[nodiscard]] buffer find_row_offsets() const override { return row_offsets_; }

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;

    [[nodiscard]] std::size_t blocks() const { return divide_up(pattern.rows, height); }

    static std::size_t local_room(const context& ctx);

    /// Halves the height until every block's columns fit. Returns how many each block has.
    buffer choose_height(const csr_pattern& from, type_tag value);

    std::size_t longest_list_ = 0;
    /// They tell the reader how long each row is.
    buffer row_offsets_;
    buffer starts_;
    buffer lists_;
    buffer codes_;
};

} // namespace detail

/// Each block of block_rows() rows lists its distinct columns, and is an ELL with 16-bit indices
/// into that list.
template <numeric_value Value, index_value Index = std::int32_t>
class cached_ell_matrix : public detail::matrix_base<cached_ell_matrix<Value, Index>,
                                                     detail::cached_ell_storage, Value, Index> {
    using base = typename cached_ell_matrix::matrix_base;

public:
    /// Throws invalid_argument if a row's part of x does not fit in local memory, or if the rows
    /// are too uneven. Waits.
    template <detail::source_of<Value, Index> A>
    explicit cached_ell_matrix(const A& a)
        : base(detail::convert<detail::cached_ell_storage>(detail::arrays_of<Index>(a))) {}

    [[nodiscard]] std::size_t block_rows() const { return detail::storage_of(*this).height; }

private:
    friend detail::access;
    explicit cached_ell_matrix(std::shared_ptr<detail::cached_ell_storage> inside)
        : base(std::move(inside)) {}
};

template <detail::any_matrix A>
cached_ell_matrix(const A&) -> cached_ell_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "cached_ell_matrix.ipp"
#endif
