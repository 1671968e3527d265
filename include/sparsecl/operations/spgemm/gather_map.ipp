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

/// With the rest of its last entry, a span is mostly two rounds.
inline std::size_t products_a_span(const device_tuning& tuning) {
    return 7 * tuning.lanes;
}

inline program_key gather_program(const device_tuning& tuning, type_tag value, type_tag index) {
    program_key program{{kernels::spgemm_gather_map}, value, index};
    program.group_size = tuning.small_group();
    program.define("STEPS", tuning.compiles_barriers_slowly ? 1 : 4);
    return program.define("SPAN", products_a_span(tuning)).apart();
}

/// A sub-group for each unmerged row moves fewer bytes. It is slower only where the longest rows
/// leave the device idle, or where many short ones leave the lanes idle. Both bounds are an H100's.
inline bool evens_the_work(const pattern_outline& a, const pattern_outline& b,
                           std::size_t unmerged_rows, std::size_t products) {
    const device_tuning& tuning = tuning_of(a.owner());
    const std::size_t longest = std::max(cached_longest_row(a), cached_longest_row(b));
    return products <=
           std::max(longest * (tuning.resident_items() / 8), unmerged_rows * 6 * tuning.lanes);
}

SPARSECL_BODY std::optional<gather_map> gather_map::record(const row_reader& a, const row_reader& b,
                                                           const csr_pattern& c,
                                                           std::size_t unmerged_rows,
                                                           std::size_t most_bytes) {
    constexpr std::size_t fewest_bits_for_a = 8;
    const context& ctx = c.owner();
    const device_tuning& tuning = tuning_of(ctx);
    gather_map made;
    made.index_ = c.index();
    made.b_bits_ = static_cast<cl_uint>(std::bit_width(b.pattern.nnz()));
    if (made.b_bits_ + fewest_bits_for_a > 31 || a.pattern.nnz() > largest_index<std::int32_t>)
        return {};

    const program_key program = gather_program(tuning, a.values.type(), c.index());
    const auto list = [&](std::size_t size) { return buffer::scratch(ctx, c.index(), size); };
    const csr_pattern left = a.csr();
    const buffer firsts = list(left.nnz() + 1);
    map(ctx, program, "count_products", left.nnz(), left.columns, b.pattern.row_offsets, firsts);
    const std::size_t products = scan_to_total(firsts);
    made.count_ = divide_up(products, products_a_span(tuning));
    // Recording takes several indices a product, which must be a small share of the memory.
    const std::size_t most_products =
        std::min<std::size_t>(ctx.device().memory_bytes / 512, largest_index<std::int32_t> / 2);
    if (products > most_products || 4 * products + 16 * (made.count_ + 1) > most_bytes) return {};
    if (!evens_the_work(a.pattern, b.pattern, unmerged_rows, products)) return {};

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

    made.spans_ = buffer::recycled(ctx, tag_of<std::int32_t>, 4 * (made.count_ + 1));
    made.words_ = buffer::recycled(ctx, tag_of<std::int32_t>, products);
    const buffer is_too_wide = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
    is_too_wide.set_to_zero();
    launch(ctx, program, "pack_products",
           program.groups_on(tuning, (made.count_ + 1) * tuning.lanes), made.count_, products,
           sorted.keys, sorted.order, of_a, of_b, made.b_bits_, made.spans_, made.words_,
           is_too_wide);
    if (count_set(is_too_wide) != 0) return {};
    return made;
}

SPARSECL_BODY void gather_map::multiply(const buffer& a, const buffer& b, const buffer& c) const {
    const device_tuning& tuning = tuning_of(c.owner());
    const program_key program = gather_program(tuning, c.type(), index_);
    launch(c.owner(), program, "sum_gathered", program.groups_on(tuning, count_ * tuning.lanes),
           static_cast<cl_uint>(count_), b_bits_, spans_, words_, a, b, c);
}

} // namespace sparsecl::detail::spgemm
