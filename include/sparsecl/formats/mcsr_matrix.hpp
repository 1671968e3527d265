// A square sparse matrix on the device with its diagonal stored apart.
#pragma once

#include "csr_spmv.hpp"
#include "matrix_base.hpp"
#include "pattern_steps.hpp"

namespace sparsecl {
namespace detail {

/// Waits.
inline csr_pattern off_diagonal_of(const csr_pattern& from) {
    require_square(from.rows, from.cols, "MCSR");
    const context& ctx = from.owner();
    const recipe program = pattern_program(from, kernels::off_diagonal);
    const buffer offsets = buffer::allocate(ctx, from.index(), from.rows + 1);
    map(ctx, program, "count_off_diagonal", from.rows, from.row_offsets, from.columns, offsets);
    const buffer columns = buffer::allocate(ctx, from.index(), scan_to_total(offsets));
    launch(ctx, program, "list_off_diagonal", groups_for_entries(ctx, from.nnz()), from,
           from.columns, offsets, columns);
    return {from.rows, from.cols, offsets, columns};
}

/// The diagonal's values follow the others in the same buffer.
class mcsr_storage final : public sparse_storage {
public:
    /// Only a matrix that was cleared is without its diagonal.
    mcsr_storage(const csr_pattern& from, type_tag value, bool with_diagonal = true)
        : sparse_storage(from), off_diagonal(off_diagonal_of(from)), with_diagonal_(with_diagonal),
          plan_(off_diagonal, value, with_diagonal) {
        allocate_values(value, off_diagonal.nnz() + from.rows);
        if (with_diagonal)
            pattern = stored_pattern(reader());
        else
            values.set_to_zero();
    }

    [[nodiscard]] strided diagonal_values() const {
        return {values, off_diagonal.nnz(), pattern.rows};
    }

    [[nodiscard]] row_reader reader() const override {
        if (!with_diagonal_) return row_reader::of_csr(pattern, values);
        return {
            kernels::mcsr_reader,    pattern, values, off_diagonal.columns, {off_diagonal.nnz(), 0},
            off_diagonal.row_offsets};
    }
    [[nodiscard]] footprint bytes() const override {
        return {off_diagonal.row_offsets.bytes() + off_diagonal.columns.bytes() + values.bytes(),
                plan_.bytes()};
    }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        return std::make_shared<mcsr_storage>(*this);
    }
    [[nodiscard]] std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override {
        return std::make_shared<mcsr_storage>(empty, values.type(), false);
    }

    csr_pattern off_diagonal;

private:
    std::size_t enqueue(const product& operands, const product_dots* dots) const override {
        return plan_.multiply(off_diagonal, values, operands, dots);
    }

    bool with_diagonal_;
    csr_spmv_plan plan_;
};

} // namespace detail

/// A whole diagonal, with zeros where the source had no entry, and the other entries in CSR.
template <numeric_value Value, index_value Index = std::int32_t>
class mcsr_matrix
    : public detail::matrix_base<mcsr_matrix<Value, Index>, detail::mcsr_storage, Value, Index> {
    using base = typename mcsr_matrix::matrix_base;

public:
    /// Throws dimension_error unless the matrix is square. Waits.
    template <detail::source_of<Value, Index> A>
    explicit mcsr_matrix(const A& a)
        : base(detail::convert<detail::mcsr_storage>(detail::arrays_of<Index>(a))) {}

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
