// Assembles a matrix on the device from triplets in any order, summing duplicates.
#pragma once

#include "../formats/csr_matrix.hpp"

namespace sparsecl {
namespace detail {

/// Which triplets make each entry.
class triplet_order {
public:
    triplet_order(std::size_t rows, std::size_t cols, const strided& given_rows,
                  const strided& given_columns);

    csr_pattern pattern;
    assembly_map terms;

private:
    /// Waits.
    [[nodiscard]] bool has_moved_any() const;
};

} // namespace detail

/// The positions of the triplets once, and then their values as often as needed. Duplicates are
/// summed in the order they were given. A vector of values of any type may be assembled.
template <index_value Index = std::int32_t>
class assembly_plan {
public:
    /// Triplet k lies at (row_indices[k], column_indices[k]). Waits.
    assembly_plan(std::size_t rows, std::size_t cols, const vector_view<const Index>& row_indices,
                  const vector_view<const Index>& column_indices)
        : inside_(rows, cols, detail::range_of(row_indices), detail::range_of(column_indices)) {}

    /// A new matrix. Waits.
    template <detail::any_vector Vector>
    [[nodiscard]] auto assemble(const Vector& values) const {
        using value = detail::value_of<Vector>;
        auto a = new_shared<detail::csr_storage>(inside_.pattern, detail::tag_of<value>);
        inside_.terms.sum_into(detail::range_of(values), inside_.pattern, *a);
        return detail::access::wrap<csr_matrix<value, Index>>(std::move(a));
    }

    /// New values for a matrix, in any format, that has this plan's pattern. Enqueued, but
    /// integers with duplicates wait, and throw overflow_error if a sum does not fit.
    template <detail::writable_format A>
    requires std::same_as<detail::index_of<A>, Index>
    void assemble(const detail::input_like<A>& values, A& a) const {
        detail::require_same_pattern(detail::storage_of(a), inside_.pattern);
        inside_.terms.sum_into(detail::range_of(values), inside_.pattern, detail::storage_of(a));
    }

private:
    detail::triplet_order inside_;
};

template <detail::any_vector Rows, detail::any_vector Columns>
assembly_plan(std::size_t, std::size_t, const Rows&, const Columns&)
    -> assembly_plan<detail::value_of<Rows>>;

/// A matrix from triplets on the device, when no plan is to be kept. Waits.
template <detail::any_vector Rows, detail::any_vector Columns, detail::any_vector Values>
auto assemble(std::size_t rows, std::size_t cols, const Rows& row_indices,
              const Columns& column_indices, const Values& values) {
    return assembly_plan(rows, cols, row_indices, column_indices).assemble(values);
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "assembly_plan.ipp"
#endif
