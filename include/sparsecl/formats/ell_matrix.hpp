// A sparse matrix on the device with all rows padded to one width.
#pragma once

#include "ell_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

class ell_storage final : public sparse_storage {
public:
    ell_storage(const csr_pattern& from, type_tag value);

    [[nodiscard]] footprint bytes() const override { return {columns_.bytes() + values.bytes()}; }
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    ell_part part;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;
    [[nodiscard]] SPARSECL_INLINE buffer find_row_offsets() const override;

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;

    buffer columns_;
};

} // namespace detail

/// Column-major, padded with column -1. For rows of about one length.
template <numeric_value Value, index_value Index = std::int32_t>
class ell_matrix
    : public detail::matrix_base<ell_matrix<Value, Index>, detail::ell_storage, Value, Index> {
    using base = typename ell_matrix::matrix_base;

public:
    /// Throws invalid_argument if the rows are too uneven. Waits.
    template <detail::source_of<Value, Index> A>
    explicit ell_matrix(const A& a)
        : base(detail::convert<detail::ell_storage>(detail::arrays_of<Index>(a))) {}

    /// The length of the longest row.
    [[nodiscard]] std::size_t width() const { return detail::storage_of(*this).part.width; }

private:
    friend detail::access;
    explicit ell_matrix(std::shared_ptr<detail::ell_storage> inside) : base(std::move(inside)) {}
};

template <detail::any_matrix A>
ell_matrix(const A&) -> ell_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "ell_matrix.ipp"
#endif
