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

    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    ell_part head;

private:
    [[nodiscard]] SPARSECL_INLINE row_reader reader_in(const pattern_outline& rows) const override;
    [[nodiscard]] SPARSECL_INLINE buffer find_row_offsets() const override;

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;

    SPARSECL_INLINE void store(const buffer& by_row) override;

    [[nodiscard]] std::size_t tail_start() const { return round_up(head.slots(), 4); }

    coo_part tail_;
    buffer columns_;
};

} // namespace detail

/// The first width() entries of each row in ELL, and the rest in COO.
template <numeric_value Value, index_value Index = std::int32_t>
class hyb_matrix
    : public detail::matrix_base<hyb_matrix<Value, Index>, detail::hyb_storage, Value, Index> {
    using base = typename hyb_matrix::matrix_base;

public:
    /// The width comes from the lengths of the rows unless it is given, and is at most the longest
    /// row's. Waits.
    template <detail::source_of<Value, Index> A>
    explicit hyb_matrix(const A& a, std::optional<std::size_t> width = {})
        : base(detail::convert<detail::hyb_storage>(detail::arrays_of<Index>(a), width)) {}

    [[nodiscard]] std::size_t width() const { return detail::storage_of(*this).head.width; }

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
