// The bodies of compressed_rows.hpp.
#pragma once

#include "compressed_rows.hpp"

#include "../../host/validation.hpp"
#include "../../primitives/map_reduce.hpp"
#include "../../primitives/scan.hpp"
#include "shapes.hpp"

#include SPARSECL_NESTED_KERNELS(operations/spgemm/compress.cl)

namespace sparsecl::detail::spgemm {

SPARSECL_BODY compressed_rows::compressed_rows(const pattern_handle& a, const row_reader& b)
    : rows_(b) {
    if (may_pay(a, b.pattern)) compress(a);
}

SPARSECL_BODY std::size_t compressed_rows::chunk_width() const {
    if (!is_compressed_) return spgemm::chunk_width(rows_.pattern);
    return std::min<std::size_t>(tuning_of(rows_.owner()).lanes, 4);
}

SPARSECL_BODY bool compressed_rows::may_pay(const pattern_handle& a, const pattern_outline& b) {
    constexpr std::size_t often = 10;
    constexpr std::size_t longest_row = 512;
    // With fewer, the two launches and the wait cost more than they save.
    constexpr std::size_t least_products_per_item = 64;
    if (b.rows == 0 || a.nnz() < often * b.rows || b.nnz() < often * b.rows) return false;
    const std::size_t products = saturating_product(a.nnz(), b.nnz() / b.rows);
    return products > least_products_per_item * tuning_of(a.owner()).resident_items() &&
           cached_longest_row(b) <= longest_row;
}

SPARSECL_BODY void compressed_rows::compress(const pattern_handle& a) {
    const pattern_outline& b = rows_.pattern;
    const context& ctx = b.owner();
    const operand_indices twice{rows_, rows_};
    const program_key program = twice.program().add(kernels::spgemm_compress);
    const auto run = [&](const char* name, const auto& result) {
        kernel_call call(ctx, program, name);
        call.pass(b.rows);
        twice.pass_one(call, rows_);
        call.pass(result);
        call.enqueue(groups_for_each(ctx, b.rows));
    };
    const buffer offsets = buffer::scratch(ctx, b.index(), b.rows + 1);
    run("count_sets", offsets);
    const std::size_t sets = scan_to_total(offsets);
    // This bounds the workspace. A's rows times B's mean row is a low estimate of C's entries, and
    // the sets may number half of that, plus 4 Mi. They must also save a third of B's entries.
    const std::size_t most = a.rows * (b.nnz() / b.rows) / 2 + (std::size_t{4} << 20U);
    if (sets > std::min(most, b.nnz() / 3 * 2)) return;
    const csr_pattern compressed{b.rows, b.cols, offsets,
                                 buffer::scratch(ctx, b.index(), sets * 8 / b.index().bytes)};
    run("compress_rows", pattern_argument{compressed});
    rows_ = row_reader::of_pattern(compressed);
    is_compressed_ = true;
}

} // namespace sparsecl::detail::spgemm
