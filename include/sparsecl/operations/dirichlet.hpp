// Fixes unknowns of a system, without changing the matrix's pattern.
#pragma once

#include "../formats/format.hpp"
#include "../formats/storage.hpp"

namespace sparsecl {

/// Clearing the columns too keeps a symmetric matrix symmetric.
enum class dirichlet : std::uint8_t { rows, rows_and_columns };

namespace detail {

/// All checks come before the first change, so that a refusal changes nothing.
class fixed_unknowns {
public:
    fixed_unknowns(sparse_storage& a, const strided& listed, dirichlet which);

    /// Comes before change_matrix(), since it needs the columns that are to be cleared.
    void change_right_side(const strided& given, const strided& b) const;

    void change_matrix() const;

private:
    /// Clones and conversions share these with the pattern, so they only say where to look.
    [[nodiscard]] buffer& moved_columns() const;

    /// A value that is not zero needs its column, which an earlier call may have cleared. Waits if
    /// there was one.
    void require_columns_for(const strided& known) const;

    /// A with zeros in the free columns, since infinity there times a zero would be NaN.
    [[nodiscard]] csr_arrays fixed_columns() const;

    sparse_storage* a_;
    row_reader rows_;
    program_key program_;
    dirichlet which_;
    buffer marks_;
};

} // namespace detail

/// Makes the `fixed` rows those of the identity, with stored zeros. Each must have a diagonal
/// entry, or pivot_error is thrown. Waits.
template <detail::writable_format A>
void apply_dirichlet(const vector_view<const detail::index_of<A>>& fixed, A& a,
                     dirichlet which = dirichlet::rows) {
    detail::fixed_unknowns(detail::storage_of(a), detail::range_of(fixed), which).change_matrix();
}

/// The same, and changes b so that A x = b gives x[fixed[i]] = values[i]. An unknown that is listed
/// twice takes its last value. A value other than zero is refused for an unknown whose column an
/// earlier call has cleared.
template <detail::writable_format A>
void apply_dirichlet(const vector_view<const detail::index_of<A>>& fixed,
                     const detail::input_like<A>& values, A& a, const detail::output_like<A>& b,
                     dirichlet which = dirichlet::rows) {
    using namespace detail;
    require_alike(range_of(fixed), range_of(values));
    require_same_context(a.context(), b.context());
    if (b.size() != a.rows())
        fail<dimension_error>(
            {"a system of ", a.rows(), " equations needs b of that size, not ", b.size()});
    const fixed_unknowns unknowns(storage_of(a), range_of(fixed), which);
    unknowns.change_right_side(apart_from(range_of(values), range_of(b)), range_of(b));
    unknowns.change_matrix();
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "dirichlet.ipp"
#endif
