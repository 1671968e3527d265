// The bodies of row_pieces.hpp.
#pragma once

#include "row_pieces.hpp"

#include "../primitives/scan.hpp"
#include "pattern_steps.hpp"

#include SPARSECL_KERNELS(formats/pieces.cl)
#include SPARSECL_KERNELS(formats/readers/csr.cl)

namespace sparsecl::detail {

SPARSECL_BODY void row_pieces::pass_to(kernel_call& call) const {
    call.pass(size_pair{count(), limit});
    call.pass(offsets);
    call.pass(rows);
}

/// Waits.
inline std::shared_ptr<const row_pieces> cut_rows(const pattern_outline& pattern,
                                                  std::size_t limit) {
    const context& ctx = pattern.owner();
    row_pieces pieces{limit};
    if (cached_longest_row(pattern) <= limit) return new_shared<row_pieces>(pieces);
    const buffer offsets = buffer::scratch(ctx, pattern.index(), pattern.rows + 1);
    map(ctx, {{kernels::csr_reader, kernels::pieces}, pattern.index(), pattern.index()},
        "count_pieces", pattern.rows, pattern.row_offsets, limit, offsets);
    pieces.rows = buffer::allocate(ctx, pattern.index(), scan_to_total(offsets));
    pieces.offsets = offsets.clone();
    list_rows(offsets, pieces.rows);
    return new_shared<row_pieces>(std::move(pieces));
}

SPARSECL_BODY const row_pieces& pieces_of(const pattern_outline& pattern) {
    const std::size_t mean = pattern.nnz() / std::max<std::size_t>(pattern.rows, 1);
    auto& known = pattern.record().pieces;
    if (!known) known = cut_rows(pattern, std::clamp<std::size_t>(2 * mean, 64, 1024));
    return *known;
}

SPARSECL_BODY const row_pieces& sub_group_pieces_of(const pattern_outline& pattern) {
    auto& known = pattern.record().sub_group_pieces;
    if (!known) known = cut_rows(pattern, 2048);
    return *known;
}

SPARSECL_BODY std::size_t task_lanes(const row_reader& a) {
    return a.abreast != 0 || !tuning_of(a.owner()).has_gpu_shapes() ? 1 : 8;
}

SPARSECL_BODY program_key task_program(const row_reader& a, kernel_ref file) {
    return a.program(file).define("TASK_LANES", task_lanes(a));
}

} // namespace sparsecl::detail
