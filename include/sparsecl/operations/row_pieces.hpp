// Cuts a pattern's long rows into pieces, so that work done row by row stays balanced.
#pragma once

#include "../formats/pattern_steps.hpp"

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

/// The first call for a pattern waits.
inline const row_pieces& pieces_of(const csr_pattern& pattern) {
    if (!pattern.cache->pieces) {
        const context& ctx = pattern.owner();
        const std::size_t mean = pattern.nnz() / std::max<std::size_t>(pattern.rows, 1);
        row_pieces pieces{std::clamp<std::size_t>(2 * mean, tune("LIMIT", 64), 1024)};
        const buffer offsets = buffer::scratch(ctx, pattern.index(), pattern.rows + 1);
        map(ctx, row_reader::of_csr(pattern, offsets).program(kernels::pieces), "count_pieces",
            pattern.rows, pattern.row_offsets, pieces.limit, offsets);
        if (const std::size_t count = scan_to_total(offsets); count != 0) {
            pieces.offsets = offsets.clone();
            pieces.rows = buffer::allocate(ctx, pattern.index(), count);
            list_rows(offsets, pieces.rows);
        }
        pattern.cache->pieces = std::make_shared<row_pieces>(std::move(pieces));
    }
    return *pattern.cache->pieces;
}

} // namespace sparsecl::detail
