// The bodies of gather_map.hpp.
#pragma once

#include "gather_map.hpp"

#include "../../formats/pattern_steps.hpp"
#include "../../primitives/lists.hpp"
#include "../../primitives/map_reduce.hpp"
#include "../../primitives/scan.hpp"
#include "../../primitives/sort.hpp"

#include <bit>

#include SPARSECL_NESTED_KERNELS(operations/spgemm/gather_map.cl)

namespace sparsecl::detail::spgemm {

inline constexpr std::size_t steps_a_span = 64;
inline constexpr std::size_t longest_short_entry = 32;
inline constexpr std::size_t entries_a_window = 4096;
inline constexpr std::size_t classes_of_long_entries = 128;

inline program_key gather_program(const device_tuning& tuning, type_tag value, type_tag index) {
    program_key program{{kernels::spgemm_gather_map}, value, index};
    program.group_size = tuning.small_group();
    program.define("SPAN", steps_a_span).define("SHORT", longest_short_entry);
    program.define("WINDOW", entries_a_window);
    return program.define("LONG_CLASSES", classes_of_long_entries);
}

/// A sub-group for each unmerged row moves fewer bytes. It is slower only where the entries of C
/// have many products each, where the longest rows leave the device idle, or where many short ones
/// leave the lanes idle. The bounds are an H100's.
inline bool gathering_pays(const pattern_outline& a, const pattern_outline& b, const csr_pattern& c,
                           std::size_t unmerged_rows, std::size_t products) {
    const device_tuning& tuning = tuning_of(a.owner());
    const std::size_t longest = std::max(cached_longest_row(a), cached_longest_row(b));
    return products >= 8 * c.nnz() || products <= longest * (tuning.resident_items() / 8) ||
           products <= unmerged_rows * 6 * tuning.lanes;
}

SPARSECL_BODY std::optional<gather_map> gather_map::record(const row_reader& a, const row_reader& b,
                                                           const csr_pattern& c,
                                                           std::size_t unmerged_rows,
                                                           std::size_t most_bytes) {
    constexpr std::size_t most_in_a_word = largest_index<std::int32_t> / 2;
    const context& ctx = c.owner();
    const device_tuning& tuning = tuning_of(ctx);
    gather_map made;
    made.index_ = c.index();
    made.b_bits_ = static_cast<cl_uint>(std::bit_width(b.pattern.nnz()));
    if (made.b_bits_ + std::bit_width(cached_longest_row(a.pattern)) > 31 ||
        a.pattern.nnz() > most_in_a_word)
        return {};

    const program_key program = gather_program(tuning, a.values.type(), c.index());
    const auto list = [&](std::size_t size) { return buffer::scratch(ctx, c.index(), size); };
    const csr_pattern left = a.csr();
    const buffer firsts = list(left.nnz() + 1);
    map(ctx, program, "count_products", left.nnz(), left.columns, b.pattern.row_offsets, firsts);
    const std::size_t products = scan_to_total(firsts);
    // Recording takes a dozen indices a product, which must be a small share of the memory.
    const std::size_t most_products = ctx.device().memory_bytes / 512;
    const std::size_t most_words =
        std::min(std::min(most_bytes, ctx.device().max_buffer_bytes) / 4, most_in_a_word);
    if (products > most_products || products + c.nnz() > most_words ||
        !gathering_pays(a.pattern, b.pattern, c, unmerged_rows, products))
        return {};

    const csr_pattern right = b.csr();
    const buffer rows = list(left.nnz());
    list_rows(left.row_offsets, rows);
    const buffer of_a = list(products);
    const buffer of_b = list(products);
    const buffer of_c = list(products);
    launch(ctx, program, "expand_products",
           groups_for_entries(ctx, products) * (tuning.group_size / program.group_size_on(tuning)),
           size_pair{left.nnz(), products}, firsts, rows, left.columns, right.row_offsets,
           right.columns, c.row_offsets, c.columns, of_a, of_b, of_c);
    const sorted_keys sorted = sort(of_c, c.nnz());
    const buffer offsets = offsets_of_rows(sorted.keys, c.nnz());

    const buffer keys = list(c.nnz());
    map(ctx, program, "find_entry_keys", c.nnz(), offsets, keys);
    const std::size_t short_keys = divide_up(c.nnz(), entries_a_window) * longest_short_entry;
    const buffer entries = sort(keys, classes_of_long_entries + short_keys).order;
    const buffer bases = list(c.nnz());
    map(ctx, program, "find_bases", c.nnz(), entries, offsets, sorted.order, of_a, made.b_bits_,
        bases);

    const std::size_t slices = divide_up(c.nnz(), tuning.lanes);
    const buffer opens = list(slices);
    const buffer first_steps = list(slices + 1);
    map(ctx, program, "count_steps", slices, c.nnz(), entries, offsets, bases, opens, first_steps);
    const std::size_t steps = scan_to_total(first_steps);
    made.count_ = divide_up(steps, steps_a_span);
    if (steps * tuning.lanes + 2 * (made.count_ + 1) > most_words) return {};

    made.spans_ = buffer::recycled(ctx, tag_of<std::int32_t>, 2 * (made.count_ + 1));
    made.words_ = buffer::recycled(ctx, tag_of<std::int32_t>, steps * tuning.lanes);
    map(ctx, program, "cut_spans", made.count_ + 1, slices, first_steps, bases, made.spans_);
    map(ctx, program, "write_words", slices * tuning.lanes, c.nnz(), entries, offsets, bases, opens,
        first_steps, sorted.order, of_a, of_b, made.b_bits_, made.words_);
    return made;
}

SPARSECL_BODY void gather_map::multiply(const buffer& a, const buffer& b, const buffer& c) const {
    const device_tuning& tuning = tuning_of(c.owner());
    const program_key program = gather_program(tuning, c.type(), index_);
    launch(c.owner(), program, "sum_gathered", program.groups_on(tuning, count_ * tuning.lanes),
           static_cast<cl_uint>(count_), b_bits_, spans_, words_, a, b, c);
}

} // namespace sparsecl::detail::spgemm
