// The bodies of row_order.hpp.
#pragma once

#include "row_order.hpp"

#include "../primitives/lists.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/sort.hpp"

#include SPARSECL_KERNELS(formats/row_order.cl)
#include SPARSECL_KERNELS(formats/samples.cl)

namespace sparsecl::detail {

SPARSECL_BODY const row_order& row_order::of(const csr_pattern& a) {
    std::shared_ptr<const row_order>& known = a.record().order;
    if (!known) known = new_shared<row_order>(if_it_pays(a));
    return *known;
}

SPARSECL_BODY const row_order& row_order::of(const row_reader& a) {
    std::shared_ptr<const row_order>& known = a.pattern.record().order;
    if (!known)
        known = new_shared<row_order>(may_pay(a.pattern) ? if_it_pays(a.csr()) : row_order());
    return *known;
}

SPARSECL_BODY row_order::row_order(const csr_pattern& a, std::size_t scattered) {
    const context& ctx = a.owner();
    const buffer firsts = buffer::scratch(ctx, a.index(), a.rows);
    const buffer middles = buffer::scratch(ctx, a.index(), a.rows);
    map(ctx, program(a), "find_row_keys", a.rows, a.row_offsets, a.columns, firsts, middles);
    const buffer by_first = sort(firsts, a.cols).order;
    rows =
        sort(gathered(by_first, strided::whole(middles)), a.cols, by_first).order.recycled_clone();
    places = buffer::recycled(ctx, a.index(), a.rows);
    map(ctx, program(a), "invert_order", a.rows, rows, places);
    gain = scattered - std::min(scattered, scattered_entries(a, rows, places));
}

SPARSECL_BODY bool row_order::may_pay(const pattern_outline& a) {
    // The first-level caches hold a shorter x, wherever it is read.
    const device_tuning& tuning = tuning_of(a.owner());
    return tuning.has_gpu_shapes() &&
           4 * std::min({a.rows, a.cols, a.nnz()}) >= tuning.resident_items();
}

SPARSECL_BODY row_order row_order::if_it_pays(const csr_pattern& a) {
    if (!may_pay(a)) return {};
    const std::size_t enough = a.rows + a.rows / 4;
    const std::size_t scattered = scattered_entries(a, {}, {});
    if (scattered < enough) return {};
    row_order sorted(a, scattered);
    return sorted.gain < std::max(enough, scattered / 2) ? row_order() : sorted;
}

SPARSECL_BODY program_key row_order::program(const csr_pattern& a) {
    return pattern_program(a, kernels::row_order);
}

SPARSECL_BODY std::size_t row_order::scattered_entries(const csr_pattern& a, const buffer& order,
                                                       const buffer& places) {
    const buffer sample = buffer::scratch(a.owner(), tag_of<std::int32_t>, 1024);
    map(a.owner(), pattern_program(a, kernels::pattern_samples), "sample_scatter", sample.size(), a,
        a.columns, order, places, sample);
    return a.nnz() * count_set(sample) / sample.size();
}

} // namespace sparsecl::detail
