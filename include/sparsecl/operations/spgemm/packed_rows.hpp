// The rows of B as the hash tables take them: in words of neighbouring columns where that pays.
#pragma once

#include "../../primitives/scan.hpp"
#include "shapes.hpp"

namespace sparsecl::detail::spgemm {

/// See kernels/spgemm/pack.cl.
class packed_rows {
public:
    /// Waits if the product is large.
    packed_rows(const csr_pattern& a, const csr_pattern& b) : rows_(b) {
        if (may_pay(a, b)) pack(a, b);
    }

    /// If they are packed, `columns` holds the words.
    [[nodiscard]] const csr_pattern& rows() const { return rows_; }
    [[nodiscard]] bool is_packed() const { return is_packed_; }

    [[nodiscard]] std::size_t chunk_width() const {
        if (!is_packed_) return spgemm::chunk_width(rows_);
        return std::min<std::size_t>(profile_of(rows_.owner()).lanes, 4);
    }

private:
    /// Each row must be used often, and none may keep its work-item for long.
    static bool may_pay(const csr_pattern& a, const csr_pattern& b) {
        constexpr std::size_t often = 10;
        if (b.rows == 0 || a.nnz() < often * b.rows || b.nnz() < often * b.rows) return false;
        const std::size_t products = saturating_product(a.nnz(), b.nnz() / b.rows);
        return products > 64 * profile_of(a.owner()).resident_items() &&
               known_longest_row(b) <= 512;
    }

    void pack(const csr_pattern& a, const csr_pattern& b) {
        const context& ctx = b.owner();
        const recipe program = pattern_kernels(b).add(kernels::spgemm_pack);
        const std::size_t groups = groups_for_each(ctx, b.rows);
        const buffer offsets = buffer::scratch(ctx, b.index(), b.rows + 1);
        launch(ctx, program, "count_words", groups, b.rows, bare{b}, offsets);
        const std::size_t words = scan_to_total(offsets);
        // A row of C is no shorter than one of B, so the words stay under half of C and a little.
        const std::size_t most = a.rows * (b.nnz() / b.rows) / 2 + (std::size_t{4} << 20U);
        if (words > std::min(most, b.nnz() / 3 * 2)) return;
        rows_ = {b.rows, b.cols, offsets, buffer::scratch(ctx, tag_of<std::int64_t>, words)};
        is_packed_ = true;
        launch(ctx, program, "pack_words", groups, b.rows, bare{b}, bare{rows_});
    }

    csr_pattern rows_;
    bool is_packed_ = false;
};

} // namespace sparsecl::detail::spgemm
