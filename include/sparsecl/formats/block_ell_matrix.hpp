// A sparse matrix on the device as dense square cells, with all rows of cells padded to one width.
#pragma once

#include "cells.hpp"
#include "ell_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

class block_ell_storage final : public sparse_storage {
public:
    block_ell_storage(const csr_pattern& from, type_tag value,
                      std::optional<std::size_t> block_size);

    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    cell_layout cells;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;

    ell_part part_;
    buffer columns_;
};

} // namespace detail

/// ELL over cells of block_size() x block_size() values, filled up with zeros. The shape need not
/// be a multiple of that size.
template <numeric_value Value, index_value Index = std::int32_t>
class block_ell_matrix : public detail::matrix_base<block_ell_matrix<Value, Index>,
                                                    detail::block_ell_storage, Value, Index> {
    using base = typename block_ell_matrix::matrix_base;

public:
    /// Without a block size, takes the one that the pattern shows, or else 2. Throws
    /// invalid_argument if the rows of cells are too uneven. Waits.
    template <detail::source_of<Value, Index> A>
    explicit block_ell_matrix(const A& a, std::optional<std::size_t> block_size = {})
        : base(detail::convert<detail::block_ell_storage>(detail::arrays_of<Index>(a),
                                                          block_size)) {}

    [[nodiscard]] std::size_t block_size() const { return detail::storage_of(*this).cells.side; }

private:
    friend detail::access;
    explicit block_ell_matrix(std::shared_ptr<detail::block_ell_storage> inside)
        : base(std::move(inside)) {}
};

template <detail::any_matrix A>
block_ell_matrix(const A&, std::optional<std::size_t> = {})
    -> block_ell_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "block_ell_matrix.ipp"
#endif
