// The bodies of dirichlet.hpp.
#pragma once

#include "dirichlet.hpp"

#include "../formats/csr_matrix.hpp"
#include "../formats/pattern_steps.hpp"
#include "../primitives/lists.hpp"
#include "change_entries.hpp"

#include SPARSECL_KERNELS(operations/dirichlet.cl)

namespace sparsecl::detail {

SPARSECL_BODY fixed_unknowns::fixed_unknowns(sparse_storage& a, const strided& listed,
                                             dirichlet which)
    : a_(&a), rows_(a.reader()), program_(task_program(rows_, kernels::dirichlet)), which_(which) {
    a.require_writable();
    const context& ctx = rows_.owner();
    require_square(a.pattern.rows, a.pattern.cols, "apply_dirichlet");
    require_same_context(ctx, listed.owner());
    if (listed.size > UINT32_MAX)
        fail<overflow_error>({"fewer than 2^32 unknowns can be fixed at once, not ", listed.size});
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

SPARSECL_BODY void fixed_unknowns::change_right_side(const strided& given, const strided& b) const {
    const strided known = scratch_like(b);
    known.storage.set_to_zero();
    map(b.owner(), program_, "set_fixed", b.size, marks_, given, known);
    require_columns_for(known);
    if (which_ == dirichlet::rows_and_columns)
        csr_storage(fixed_columns())
            .multiply({scalar::of(b.type(), -1), known, scalar::of(b.type(), 1), b});
    map(b.owner(), program_, "set_fixed", b.size, marks_, given, b);
}

SPARSECL_BODY void fixed_unknowns::change_matrix() const {
    buffer& moved = moved_columns();
    if (which_ == dirichlet::rows_and_columns && moved.size() == 0) {
        const buffer none = buffer::allocate(rows_.owner(), marks_.type(), marks_.size());
        none.set_to_zero();
        moved = none;
    }
    change_stored(*a_, rows_, program_, "clear_fixed", marks_,
                  which_ == dirichlet::rows_and_columns ? moved : buffer());
}

SPARSECL_BODY buffer& fixed_unknowns::moved_columns() const {
    return a_->pattern.record().first().moved_columns;
}

SPARSECL_BODY void fixed_unknowns::require_columns_for(const strided& known) const {
    if (moved_columns().size() == 0) return;
    const context& ctx = rows_.owner();
    const buffer findings = buffer::scratch(ctx, marks_.type(), marks_.size());
    const buffer lost = buffer::scratch(ctx, marks_.type(), 1);
    findings.set_to_zero();
    lost.set_all_bits();
    for_each_stored(rows_, program_, "survey_moved", marks_, moved_columns(), known.storage,
                    findings);
    map(ctx, program_, "find_lost_column", findings.size(), findings, lost);
    if (const std::uint32_t place = lost.to_host<std::uint32_t>()[0]; place != UINT32_MAX)
        fail<invalid_argument>({"unknown ", place,
                                " (counted from 0) cannot take a value: an earlier "
                                "apply_dirichlet has cleared its column. Assemble the matrix "
                                "again, or fix a clone"});
}

SPARSECL_BODY csr_arrays fixed_unknowns::fixed_columns() const {
    const auto [pattern, all] = a_->arrays();
    const buffer kept = buffer::scratch(all.owner(), all.type(), all.size());
    map(all.owner(), program_, "keep_fixed_columns", all.size(), marks_, pattern.columns, all,
        kept);
    return {pattern, kept};
}

} // namespace sparsecl::detail
