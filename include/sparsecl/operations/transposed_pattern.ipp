// The bodies of transposed_pattern.hpp.
#pragma once

#include "transposed_pattern.hpp"

#include "../dense/strided_operations.hpp"
#include "../formats/added_zeros.hpp"
#include "../formats/pattern_steps.hpp"
#include "../host/validation.hpp"
#include "../opencl/profiling.hpp"
#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"
#include "../primitives/sort.hpp"

#include SPARSECL_KERNELS(operations/transpose.cl)
#include SPARSECL_KERNELS(operations/transpose_pieces.cl)

namespace sparsecl::detail {

inline transposed_pattern transpose_by_sorting(const csr_pattern& from) {
    const context& ctx = from.owner();
    const sorted_keys by_column = sort(from.columns, from.cols);
    const buffer rows = buffer::scratch(ctx, from.index(), from.nnz());
    list_rows(from.row_offsets, rows);
    const buffer columns = buffer::recycled(ctx, from.index(), from.nnz());
    gather(by_column.order, strided::whole(rows), columns);
    const buffer order = by_column.order.recycled_clone();
    return {{from.cols, from.rows, offsets_of_rows(by_column.keys, from.cols), columns}, order};
}

/// Sorts a piece of the entries at a time, once to count and once to place them. That is slower,
/// but needs next to no memory beside the result.
inline transposed_pattern transpose_in_pieces(const csr_pattern& from, std::size_t piece) {
    const context& ctx = from.owner();
    const std::size_t n = from.nnz();
    const program_key program = pattern_program(from, kernels::transpose_pieces);
    const auto sorted = [&](std::size_t first) {
        return sort(scratch_copy({from.columns, first, std::min(piece, n - first)}).storage,
                    from.cols);
    };
    const auto count = [&](const buffer& keys, const buffer& counts) {
        map(ctx, program, "add_run_lengths", keys.size(), keys, counts);
    };

    const buffer offsets = buffer::recycled(ctx, from.index(), from.cols + 1);
    offsets.set_to_zero();
    for (std::size_t first = 0; first < n; first += piece) count(sorted(first).keys, offsets);
    scan(offsets);

    transposed_pattern turned{
        {from.cols, from.rows, offsets, buffer::recycled(ctx, from.index(), n)},
        buffer::recycled(ctx, from.index(), n)};
    const buffer next_places = offsets.recycled_clone();
    for (std::size_t first = 0; first < n; first += piece) {
        const auto [keys, order] = sorted(first);
        map(ctx, program, "place_piece", keys.size(), from, first, keys, order, next_places,
            turned.pattern.columns, turned.order);
        count(keys, next_places);
    }
    return turned;
}

/// So many entries share a hint at their row.
inline constexpr std::size_t row_hint_step = 16;

SPARSECL_BODY program_key counting_program(const context& ctx, type_tag index) {
    program_key program{{kernels::transpose}, tag_of<std::int64_t>, index};
    program.group_size = tuning_of(ctx).small_group();
    return program.define("HINT_STEP", row_hint_step);
}

/// The time to order a column grows with the square of its length, so this gives up where sorting
/// is quicker. Waits.
inline std::optional<transposed_pattern> transpose_by_counting(const csr_pattern& from) {
    constexpr std::size_t longest_column = 16'384;
    constexpr std::size_t usual_column = 256;
    const context& ctx = from.owner();
    const std::size_t n = from.nnz();
    if (!tuning_of(ctx).has_gpu_shapes() || n > largest_index<std::int32_t>) return {};
    const program_key program = counting_program(ctx, from.index());
    const std::size_t groups = divide_up(n, program.group_size);

    const buffer offsets = buffer::recycled(ctx, from.index(), from.cols + 1);
    const buffer tickets = buffer::scratch(ctx, tag_of<std::int32_t>, n);
    const buffer hints = buffer::scratch(ctx, from.index(), divide_up(n, row_hint_step));
    offsets.set_to_zero();
    launch(ctx, program, "draw_tickets", groups, from, hints, from.columns, offsets, tickets);
    const buffer partials = buffer::scratch(ctx, program.value, 2 * groups_for(ctx, from.cols));
    map(ctx, program, "survey_columns", from.cols, offsets, partials);
    scan(offsets);
    const std::vector<std::size_t> survey = partials.to_host<std::size_t>();
    std::size_t longest = 0;
    std::size_t squares = 0;
    for (std::size_t i = 0; i < survey.size(); i += 2) {
        longest = std::max(longest, survey[i]);
        squares += survey[i + 1];
    }
    if (longest > longest_column || squares > usual_column * n + longest_column * longest_column)
        return {};

    const buffer origins = buffer::scratch(ctx, from.index(), 2 * n);
    transposed_pattern turned{
        {from.cols, from.rows, offsets, buffer::recycled(ctx, from.index(), n)},
        buffer::recycled(ctx, from.index(), n)};
    turned.pattern.record().longest = longest;
    const buffer turned_hints = buffer::scratch(ctx, from.index(), hints.size());
    launch(ctx, program, "drop_entries", groups, from, hints, from.columns, tickets, turned.pattern,
           turned_hints, origins);
    launch(ctx, program, "order_entries", groups, turned.pattern, turned_hints, origins,
           turned.pattern.columns, turned.order);
    return turned;
}

SPARSECL_BODY transposed_pattern transpose_pattern(const csr_pattern& from) {
    // The other two ways take several indices an entry as workspace.
    const std::size_t most_at_once = from.owner().device().memory_bytes / 16 / from.index().bytes;
    if (from.nnz() > most_at_once) return transpose_in_pieces(from, divide_up(most_at_once, 16));
    if (std::optional<transposed_pattern> turned = transpose_by_counting(from)) return *turned;
    return transpose_by_sorting(from);
}

SPARSECL_BODY const transposed_pattern& transposed_pattern_of(const csr_pattern& from) {
    if (!from.cache->transposed) {
        const profile_scope scope(from.owner(), "transpose");
        const auto turned = new_shared<transposed_pattern>(transpose_pattern(from));
        turned->pattern.record().transpose_of = from.cache->record;
        turned->pattern.record().row_map = from.record().column_map;
        turned->pattern.record().column_map = from.record().row_map;
        turn_origin(from, *turned);
        from.cache->transposed = turned;
    }
    return *from.cache->transposed;
}

} // namespace sparsecl::detail
