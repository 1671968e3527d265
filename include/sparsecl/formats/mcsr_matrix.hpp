// A square sparse matrix on the device with its diagonal stored apart.
#pragma once

#include "csr_spmv.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

/// The diagonal's values follow the others in the same buffer.
class mcsr_storage final : public sparse_storage {
public:
    /// Only a matrix that was cleared is without its diagonal.
    mcsr_storage(const csr_pattern& from, type_tag value, bool with_diagonal = true);
    /// Takes the arrays over. May wait.
    mcsr_storage(const csr_pattern& others, buffer own_values);

    [[nodiscard]] strided diagonal_values() const;

    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    csr_pattern off_diagonal;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;
    [[nodiscard]] SPARSECL_INLINE buffer find_row_offsets() const override;

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;

    bool with_diagonal_;
    csr_spmv_plan plan_;
};

} // namespace detail

/// A whole diagonal, with zeros where the source had no entry, and the other entries in CSR.
template <numeric_value Value, index_value Index = std::int32_t>
class mcsr_matrix
    : public detail::matrix_base<mcsr_matrix<Value, Index>, detail::mcsr_storage, Value, Index> {
    using base = typename mcsr_matrix::matrix_base;
    using arrays = detail::format_arrays<Value, Index>;

public:
    /// From the diagonal, and the other entries in CSR. Validates the arrays, sorts each row and
    /// sums duplicates. Waits.
    mcsr_matrix(const sparsecl::context& ctx, std::size_t rows, std::span<const Value> diagonal,
                std::span<const Index> row_offsets, std::span<const Index> columns,
                std::span<const Value> values)
        : base(detail::convert<detail::mcsr_storage>(detail::uploaded(
              ctx, arrays(rows, rows).add_mcsr(diagonal, row_offsets, columns, values)))) {}
    /// Throws dimension_error unless the matrix is square. Waits.
    template <detail::source_of<Value, Index> A>
    explicit mcsr_matrix(const A& a)
        : base(detail::convert<detail::mcsr_storage>(detail::arrays_of<Index>(a))) {}

    [[nodiscard]] std::size_t off_diagonal_entries() const {
        return detail::storage_of(*this).off_diagonal.nnz();
    }

    /// A view of the stored diagonal.
    [[nodiscard]] vector_view<const Value> diagonal() const {
        return detail::access::wrap<vector_view<const Value>>(
            detail::storage_of(*this).diagonal_values());
    }

private:
    friend detail::access;
    explicit mcsr_matrix(std::shared_ptr<detail::mcsr_storage> inside) : base(std::move(inside)) {}
};

template <detail::any_matrix A>
mcsr_matrix(const A&) -> mcsr_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "mcsr_matrix.ipp"
#endif
