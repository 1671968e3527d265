// A sparse matrix on the device as sorted coordinates.
#pragma once

#include "coo_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

class coo_storage final : public sparse_storage {
public:
    coo_storage(const csr_pattern& from, type_tag value);

    [[nodiscard]] bool is_by_row() const override { return true; }
    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;
    [[nodiscard]] SPARSECL_INLINE buffer find_row_offsets() const override;

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;

    coo_part entries_;
    buffer columns_;
};

} // namespace detail

/// A row, a column and a value for each entry. Its speed does not depend on the lengths of the
/// rows.
template <numeric_value Value, index_value Index = std::int32_t>
class coo_matrix
    : public detail::matrix_base<coo_matrix<Value, Index>, detail::coo_storage, Value, Index> {
    using base = typename coo_matrix::matrix_base;

public:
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
