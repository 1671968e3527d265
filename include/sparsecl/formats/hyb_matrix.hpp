// A sparse matrix on the device as an ELL part and a COO part (Bell and Garland, "Implementing
// sparse matrix-vector multiplication on throughput-oriented processors", 2009).
#pragma once

#include "coo_part.hpp"
#include "ell_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

/// The COO part's columns and values follow the ELL part's in the same buffers.
class hyb_storage final : public sparse_storage {
public:
    hyb_storage(const csr_pattern& from, type_tag value, std::optional<std::size_t> width = {});
    hyb_storage(const csr_pattern& from, type_tag value, const ell_part& layout);
    /// Takes the arrays over.
    hyb_storage(pattern_handle own, const ell_part& layout, coo_part rest, buffer own_columns,
                buffer own_values);

    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    ell_part head;
    coo_part tail;
    buffer columns;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;
    [[nodiscard]] SPARSECL_INLINE buffer find_row_offsets() const override;

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;

    SPARSECL_INLINE void store(const buffer& by_row) override;
};

} // namespace detail

/// The first width() entries of each row in ELL, and the rest in COO.
template <numeric_value Value, index_value Index = std::int32_t>
class hyb_matrix
    : public detail::matrix_base<hyb_matrix<Value, Index>, detail::hyb_storage, Value, Index> {
    using base = typename hyb_matrix::matrix_base;
    using arrays = detail::format_arrays<Value, Index>;

public:
    /// From the arrays of an ell_matrix and of a coo_matrix, whose sum it is. Waits.
    hyb_matrix(const sparsecl::context& ctx, std::size_t rows, std::size_t cols, std::size_t width,
               std::span<const Index> ell_columns, std::span<const Value> ell_values,
               std::span<const Index> coo_rows, std::span<const Index> coo_columns,
               std::span<const Value> coo_values)
        : base(detail::convert<detail::hyb_storage>(
              detail::uploaded(ctx, arrays(rows, cols)
                                        .add_ell(width, ell_columns, ell_values)
                                        .add_coo(coo_rows, coo_columns, coo_values)),
              detail::ell_part(rows, std::min(width, cols)))) {}
    /// The width comes from the lengths of the rows unless it is given, and is at most the longest
    /// row's. Waits.
    template <detail::source_of<Value, Index> A>
    explicit hyb_matrix(const A& a, std::optional<std::size_t> width = {})
        : base(detail::convert<detail::hyb_storage>(detail::arrays_of<Index>(a), width)) {}

    [[nodiscard]] std::size_t width() const { return detail::storage_of(*this).head.width; }
    /// The distance between the slots of a row in the ELL part.
    [[nodiscard]] std::size_t pitch() const { return detail::storage_of(*this).head.pitch; }
    [[nodiscard]] std::size_t coo_entries() const {
        return detail::storage_of(*this).tail.entries();
    }

private:
    friend detail::access;
    explicit hyb_matrix(std::shared_ptr<detail::hyb_storage> inside) : base(std::move(inside)) {}
};

template <detail::any_matrix A>
hyb_matrix(const A&, std::optional<std::size_t> = {})
    -> hyb_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "hyb_matrix.ipp"
#endif
