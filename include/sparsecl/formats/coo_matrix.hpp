// A sparse matrix on the device as sorted coordinates.
#pragma once

#include "coo_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

class coo_storage final : public sparse_storage {
public:
    coo_storage(const csr_pattern& from, type_tag value);
    /// Takes the columns and the values over, with the row of each entry. Waits.
    coo_storage(const csr_arrays& own, const buffer& rows);

    [[nodiscard]] const buffer& row_indices() const { return entries_.rows(); }

    [[nodiscard]] bool is_by_row() const override { return true; }
    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    buffer columns;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;
    [[nodiscard]] SPARSECL_INLINE buffer find_row_offsets() const override;

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;

    coo_part entries_;
};

} // namespace detail

/// A row, a column and a value for each entry. Its speed does not depend on the lengths of the
/// rows.
template <numeric_value Value, index_value Index = std::int32_t>
class coo_matrix
    : public detail::matrix_base<coo_matrix<Value, Index>, detail::coo_storage, Value, Index> {
    using base = typename coo_matrix::matrix_base;
    using arrays = detail::format_arrays<Value, Index>;

public:
    /// From entries in any order. Validates the arrays, sorts them and sums duplicates. Waits.
    coo_matrix(const sparsecl::context& ctx, std::size_t rows, std::size_t cols,
               std::span<const Index> row_indices, std::span<const Index> columns,
               std::span<const Value> values)
        : base(detail::convert<detail::coo_storage>(
              detail::uploaded(ctx, arrays(rows, cols).add_coo(row_indices, columns, values)))) {}
    /// Waits.
    template <detail::source_of<Value, Index> A>
    explicit coo_matrix(const A& a)
        : base(detail::convert<detail::coo_storage>(detail::arrays_of<Index>(a))) {}

private:
    friend detail::access;
    explicit coo_matrix(std::shared_ptr<detail::coo_storage> inside) : base(std::move(inside)) {}
};

template <detail::any_matrix A>
coo_matrix(const A&) -> coo_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "coo_matrix.ipp"
#endif
