// Fixes unknowns of a system, without changing the matrix's pattern.
#pragma once

#include "../formats/format.hpp"
#include "row_pieces.hpp"

namespace sparsecl {

/// Clearing the columns too keeps a symmetric matrix symmetric.
enum class dirichlet : std::uint8_t { rows, rows_and_columns };

namespace detail {

/// The constructor makes every check, so that a refusal changes nothing.
class fixed_unknowns {
public:
    fixed_unknowns(sparse_storage& a, const strided& listed, dirichlet which)
        : a_(&a), rows_(a.reader()), program_(task_program(rows_, kernels::dirichlet)),
          which_(which) {
        a.require_writable();
        const context& ctx = rows_.owner();
        require_square(a.pattern.rows, a.pattern.cols, "apply_dirichlet");
        require_same_context(ctx, listed.owner());
        if (listed.size > UINT32_MAX)
            fail<overflow_error>(
                {"fewer than 2^32 unknowns can be fixed at once, not ", listed.size});
        const buffer fixed = checked_copy(listed, a.pattern.rows, "row");

        marks_ = buffer::scratch(ctx, tag_of<std::int32_t>, a.pattern.rows);
        const buffer lacking = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
        marks_.set_to_zero();
        lacking.set_to_zero();
        map(ctx, program_, "mark_fixed", fixed.size(), rows_, fixed, marks_, lacking);
        if (const std::uint32_t from_end = lacking.to_host<std::uint32_t>()[0]; from_end != 0) {
            const auto row = static_cast<std::size_t>(index_at(fixed, fixed.size() - from_end));
            throw pivot_error(join({"row ", row,
                                    " (counted from 0) cannot be fixed: it has no "
                                    "diagonal entry. Store a zero there"}),
                              row);
        }
    }

    /// Comes before change_matrix(), since it needs the columns that are to be cleared.
    void change_right_side(const strided& given, const strided& b) const {
        if (which_ == dirichlet::rows_and_columns) {
            const strided known = scratch_like(b);
            known.storage.set_to_zero();
            map(b.owner(), program_, "set_fixed", b.size, marks_, given, known);
            a_->multiply({scalar::of(b.type(), -1), known, scalar::of(b.type(), 1), b});
        }
        map(b.owner(), program_, "set_fixed", b.size, marks_, given, b);
    }

    void change_matrix() const {
        change_stored(*a_, rows_, program_, "clear_fixed", marks_,
                      static_cast<cl_uint>(which_ == dirichlet::rows_and_columns));
    }

private:
    sparse_storage* a_;
    row_reader rows_;
    recipe program_;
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
/// twice takes its last value.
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
