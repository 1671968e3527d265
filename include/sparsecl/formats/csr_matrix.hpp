// A sparse matrix on the device in compressed sparse rows.
#pragma once

#include "../host/assembly.hpp"
#include "assembly_map.hpp"
#include "csr_spmv.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

class csr_storage final : public sparse_storage {
public:
    SPARSECL_NOINLINE csr_storage(const csr_pattern& from, type_tag value)
        : csr_storage({from, buffer::allocate(from.owner(), value, from.nnz())}) {}
    /// Takes the values over.
    explicit csr_storage(const csr_arrays& own);

    [[nodiscard]] bool is_by_row() const override { return true; }
    [[nodiscard]] bool can_relax() const override { return true; }
    [[nodiscard]] SPARSECL_INLINE footprint bytes() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage> clone() const override;
    [[nodiscard]] SPARSECL_INLINE std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override;

    csr_spmv_plan plan;

private:
    [[nodiscard]] row_reader reader_in(const pattern_outline& /*rows*/) const override {
        return row_reader::of_csr(kept_pattern(), values);
    }

    SPARSECL_INLINE std::size_t enqueue(const product& operands,
                                        const product_dots* dots) const override;
};

} // namespace detail

/// The order of the values for set_values().
enum class value_order : std::uint8_t {
    stored, ///< as to_host() shows them
    given,  ///< as the entries were given when the matrix was made, with any duplicates
};

/// Columns are sorted within each row and never repeat. Stored zeros stay stored.
template <numeric_value Value, index_value Index = std::int32_t>
class csr_matrix
    : public detail::matrix_base<csr_matrix<Value, Index>, detail::csr_storage, Value, Index> {
    using base = typename csr_matrix::matrix_base;
    using storage = std::shared_ptr<detail::csr_storage>;

public:
    /// Validates the arrays, sorts each row and sums duplicates. Waits.
    csr_matrix(const sparsecl::context& ctx, std::size_t rows, std::size_t cols,
               std::span<const Index> row_offsets, std::span<const Index> columns,
               std::span<const Value> values)
        : base(validated(ctx, rows, cols, row_offsets, columns, values)) {}
    csr_matrix(const sparsecl::context& ctx, const host_csr<Value, Index>& a)
        : csr_matrix(ctx, a.rows, a.cols, a.row_offsets, a.columns, a.values) {
        const detail::csr_pattern& pattern = detail::storage_of(*this).kept_pattern();
        if (!pattern.cache->given) keep_order(pattern, a.given_places);
    }
    /// From another format, or from the elements of a dense matrix that are not zero. Waits.
    template <detail::source_of<Value, Index> A>
    explicit csr_matrix(const A& a)
        : base(detail::convert<detail::csr_storage>(detail::arrays_of<Index>(a))) {}

    /// New values for the same pattern. Their order has to be named if the entries were not given
    /// in the stored one. Waits.
    void set_values(std::span<const Value> values, std::optional<value_order> order = {}) {
        if (map_for(order) == nullptr)
            return detail::upload(values.data(), values.size(), values_to_change());
        const detail::buffer terms =
            detail::buffer::scratch(this->context(), detail::tag_of<Value>, values.size());
        terms.write(0, terms.bytes(), values.data());
        set_values(detail::access::wrap<vector<Value>>(terms), order);
    }
    /// The same from the device. Only integers with duplicates wait.
    void set_values(const vector_view<const Value>& values, std::optional<value_order> order = {}) {
        detail::csr_storage& own = detail::storage_of(*this);
        if (const detail::assembly_map* const map = map_for(order))
            return map->sum_into(detail::range_of(values), own.kept_pattern(), own);
        detail::copy_range(detail::range_of(values), values_to_change());
    }

private:
    friend detail::access;
    explicit csr_matrix(storage inside) : base(std::move(inside)) {}

    /// Null if the values are in the stored order.
    [[nodiscard]] const detail::assembly_map* map_for(std::optional<value_order> order) const {
        const detail::csr_pattern& pattern = detail::storage_of(*this).kept_pattern();
        if (!pattern.record().was_rearranged || order == value_order::stored) return nullptr;
        if (!order)
            detail::fail<invalid_argument>(
                {"the matrix's entries were sorted or summed when it was made, so set_values needs "
                 "the order of the values: value_order::given or value_order::stored"});
        if (!pattern.cache->given)
            detail::fail<invalid_argument>(
                {"the order in which the entries were given was lost with the csr_matrix that was "
                 "made from them, since other formats do not keep it; use value_order::stored"});
        return &pattern.cache->given->map_into(pattern);
    }

    detail::strided values_to_change() {
        detail::csr_storage& own = detail::storage_of(*this);
        own.require_writable();
        own.forget_derived();
        return detail::strided::whole(own.values);
    }

    static storage upload(const sparsecl::context& ctx, const detail::host_pattern& pattern,
                          std::span<const Value> values) {
        return detail::new_shared<detail::csr_storage>(
            pattern.uploaded(ctx, detail::tag_of<Value>, values.data()));
    }

    static storage validated(const sparsecl::context& ctx, std::size_t rows, std::size_t cols,
                             std::span<const Index> row_offsets, std::span<const Index> columns,
                             std::span<const Value> values) {
        if (detail::validate_csr(rows, cols, row_offsets, columns, values.size()))
            return upload(ctx, {rows, cols, row_offsets, columns}, values);
        const host_csr<Value, Index> a =
            detail::sorted_copy(rows, cols, row_offsets, columns, values);
        std::vector<Index> places(columns.size());
        for (std::size_t i = 0, k = 0; i < rows; ++i)
            for (; k < static_cast<std::size_t>(row_offsets[i + 1]); ++k)
                places[k] = detail::place_of(a, i, columns[k]);
        storage result = upload(ctx, detail::host_pattern(a), a.values);
        keep_order(result->kept_pattern(), places);
        return result;
    }

    /// Places that do not name each entry are left from before a change to the host's arrays.
    static void keep_order(const detail::csr_pattern& pattern, const std::vector<Index>& places) {
        if (places.empty()) return;
        std::vector<bool> is_named(pattern.nnz());
        for (const Index place : places) {
            if (static_cast<std::size_t>(place) >= is_named.size()) return;
            is_named[static_cast<std::size_t>(place)] = true;
        }
        if (std::find(is_named.begin(), is_named.end(), false) != is_named.end()) return;
        pattern.keep_given_order(new_shared<detail::given_order>(detail::buffer::from_host(
            pattern.owner(), detail::tag_of<Index>, places.size(), places.data())));
    }
};

template <detail::any_matrix A>
csr_matrix(const A&) -> csr_matrix<detail::value_of<A>, detail::index_of<A>>;

namespace detail {

/// The result of an operation on a `Matrix`.
template <class Matrix>
using csr_like = csr_matrix<value_of<Matrix>, index_of<Matrix>>;

template <class Matrix>
csr_like<Matrix> result_like(const csr_arrays& own) {
    return access::wrap<csr_like<Matrix>>(new_shared<csr_storage>(own));
}

} // namespace detail
} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "csr_matrix.ipp"
#endif
