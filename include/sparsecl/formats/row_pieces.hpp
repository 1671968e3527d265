// Cuts a pattern's long rows into pieces, so that work done row by row stays balanced.
#pragma once

#include "../primitives/map_reduce.hpp"
#include "row_reader.hpp"

namespace sparsecl::detail {

/// See kernels/formats/pieces.cl.
struct row_pieces {
    std::size_t limit = 0;
    buffer offsets{};
    buffer rows{};

    [[nodiscard]] std::size_t count() const { return rows.size(); }

    /// Fills PIECES.
    void pass_to(kernel_call& call) const;
};

/// For a work-item each. The first call for a pattern waits.
const row_pieces& pieces_of(const pattern_outline& pattern);

/// The same for a sub-group each.
const row_pieces& sub_group_pieces_of(const pattern_outline& pattern);

/// Neighbouring work-items should reach neighbouring slots.
std::size_t task_lanes(const row_reader& a);

/// A program whose kernels work by tasks.
program_key task_program(const row_reader& a, kernel_ref file);

/// Launches a kernel that starts with n, MATRIX and PIECES, and uses FOR_EACH_STORED.
template <class... Arguments>
void for_each_stored(const row_reader& a, const program_key& program, const char* name,
                     const Arguments&... others) {
    const row_pieces& pieces = pieces_of(a.pattern);
    const std::size_t n = (pieces.count() + a.pattern.rows) * task_lanes(a);
    launch(a.owner(), program, name, groups_for_each(a.owner(), n), n, a, pieces, others...);
}

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "row_pieces.ipp"
#endif
