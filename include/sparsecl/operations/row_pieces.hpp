// Cuts a pattern's long rows into pieces, so that work done row by row stays balanced.
#pragma once

#include "../formats/pattern_steps.hpp"
#include "../formats/storage.hpp"

namespace sparsecl::detail {

/// See kernels/operations/pieces.cl.
struct row_pieces {
    std::size_t limit = 0;
    buffer offsets{};
    buffer rows{};

    [[nodiscard]] std::size_t count() const { return rows.size(); }

    /// Fills PIECES.
    void pass_to(kernel_call& call) const {
        call.pass(size_pair{count(), limit});
        call.pass(offsets);
        call.pass(rows);
    }
};

/// Waits.
inline std::shared_ptr<const row_pieces> cut_rows(const csr_pattern& pattern, std::size_t limit) {
    const context& ctx = pattern.owner();
    row_pieces pieces{limit};
    const buffer offsets = buffer::scratch(ctx, pattern.index(), pattern.rows + 1);
    map(ctx, row_reader::of_csr(pattern, offsets).program(kernels::pieces), "count_pieces",
        pattern.rows, pattern.row_offsets, limit, offsets);
    if (const std::size_t count = scan_to_total(offsets); count != 0) {
        pieces.offsets = offsets.clone();
        pieces.rows = buffer::allocate(ctx, pattern.index(), count);
        list_rows(offsets, pieces.rows);
    }
    return std::make_shared<row_pieces>(std::move(pieces));
}

/// For a work-item each. The first call for a pattern waits.
inline const row_pieces& pieces_of(const csr_pattern& pattern) {
    const std::size_t mean = pattern.nnz() / std::max<std::size_t>(pattern.rows, 1);
    auto& known = pattern.cache->pieces;
    if (!known) known = cut_rows(pattern, std::clamp<std::size_t>(2 * mean, 64, 1024));
    return *known;
}

/// The same for a team each.
inline const row_pieces& team_pieces_of(const csr_pattern& pattern) {
    auto& known = pattern.cache->team_pieces;
    if (!known) known = cut_rows(pattern, 2048);
    return *known;
}

/// Neighbouring work-items should reach neighbouring slots.
inline std::size_t task_lanes(const row_reader& a) {
    return a.abreast != 0 || !profile_of(a.owner()).has_gpu_shapes() ? 1 : 8;
}

/// A program whose kernels work by tasks.
inline recipe task_program(const row_reader& a, const char* file) {
    return a.program(kernels::pieces).add(file).define("TASK_LANES", task_lanes(a));
}

/// Launches a kernel that starts with n, MATRIX and PIECES, and uses FOR_EACH_STORED.
template <class... Arguments>
void for_each_stored(const row_reader& a, const recipe& program, const char* name,
                     const Arguments&... others) {
    const row_pieces& pieces = pieces_of(a.pattern);
    const std::size_t n = (pieces.count() + a.pattern.rows) * task_lanes(a);
    launch(a.owner(), program, name, groups_for_each(a.owner(), n), n, a, pieces, others...);
}

/// The same for a kernel that changes the values of `a`, through `rows` from its reader().
template <class... Arguments>
void change_stored(sparse_storage& a, const row_reader& rows, const recipe& program,
                   const char* name, const Arguments&... others) {
    a.forget_derived();
    for_each_stored(rows, program, name, others...);
    a.keep_changes(rows);
}

} // namespace sparsecl::detail
