// Chooses the entries of a matrix that have the highest scores.
#pragma once

#include "../formats/row_lanes.hpp"
#include "index_space.hpp"
#include "selection.hpp"

#include SPARSECL_KERNELS(operations/largest.cl)
#include SPARSECL_KERNELS(operations/strongest.cl)

namespace sparsecl::detail {

/// Some of a matrix's entries.
struct chosen_entries {
    /// Waits.
    chosen_entries(const csr_arrays& from, const buffer& flags)
        : kept(keep_flagged(from, flags)), places(flags) {}

    csr_arrays kept;
    /// An exclusive scan of the flags, and so the place of each kept entry.
    buffer places;
};

enum class judged_by : cl_uint { own_row, both_ends };

/// The diagonal, and the scores that reach a share of the strongest beside it. Waits.
inline chosen_entries strong_entries(const csr_arrays& scores, double share, judged_by judge) {
    const buffer strongest =
        buffer::scratch(scores.pattern.owner(), tag_of<float>, scores.pattern.rows);
    const buffer flags = flags_for(scores.pattern);
    for_each_row(scores, kernels::strongest, "find_strongest", strongest);
    row_space(scores.pattern).share(strongest);
    for_each_row(scores, kernels::strongest, "flag_strong", scalar(static_cast<float>(share)),
                 static_cast<cl_uint>(judge), strongest, flags);
    return {scores, flags};
}

/// Up to `most` of each row, which is from 1 to 32.
inline buffer flag_largest(const csr_arrays& scores, std::size_t most) {
    const context& ctx = scores.pattern.owner();
    buffer flags = flags_for(scores.pattern);
    launch(ctx, scores.program(kernels::largest_entries), "flag_largest",
           groups_for_each(ctx, scores.pattern.rows), scores, static_cast<cl_uint>(most), flags);
    return flags;
}

/// The same with each row's own column, and as a matrix. `owners` has those columns, or
/// is empty for the diagonal. Waits.
inline csr_arrays largest_beside_own(const csr_arrays& scores, std::size_t most,
                                     const buffer& owners = {}) {
    const csr_arrays raised = scores_for(scores.pattern);
    for_each_row(scores, kernels::largest_entries, "favour_own", owners, raised.values);
    return keep_flagged(scores, flag_largest(raised, most));
}

} // namespace sparsecl::detail
