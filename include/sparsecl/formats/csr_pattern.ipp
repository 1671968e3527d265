// The bodies of csr_pattern.hpp.
#pragma once

#include "csr_pattern.hpp"

#include "../dense/strided_operations.hpp"

#include SPARSECL_KERNELS(formats/csr_statistics.cl)

namespace sparsecl::detail {

SPARSECL_BODY std::shared_ptr<pattern_cache>
pattern_cache::of(const std::shared_ptr<pattern_record>& record) {
    std::shared_ptr<pattern_cache> cache = record->cache.lock();
    if (!cache) {
        record->cache = cache = new_shared<pattern_cache>();
        cache->record = record;
    }
    return cache;
}

SPARSECL_BODY void csr_pattern::lend() const {
    record().row_offsets = weak_buffer(row_offsets);
    record().columns = weak_buffer(columns);
}

SPARSECL_BODY void csr_pattern::keep_given_order(std::shared_ptr<given_order> order) const {
    cache->given = std::move(order);
    record().was_rearranged = true;
}

SPARSECL_BODY void csr_pattern::pass_to(kernel_call& call) const {
    call.pass(size_pair{rows, nnz()});
    call.pass(row_offsets);
}

SPARSECL_BODY pattern_handle::pattern_handle(const context& ctx, type_tag index,
                                             std::size_t row_count, std::size_t col_count,
                                             std::size_t entries)
    : rows(row_count), cols(col_count), entries_(entries), owner_(ctx), index_(index),
      record_(new_shared<pattern_record>()) {}

SPARSECL_BODY pattern_handle::pattern_handle(const csr_pattern& whole)
    : rows(whole.rows), cols(whole.cols), entries_(whole.nnz()), owner_(whole.owner()),
      index_(whole.index()), record_(whole.cache->record) {}

SPARSECL_BODY csr_pattern pattern_handle::in_arrays(const buffer& row_offsets,
                                                    const buffer& columns) const {
    csr_pattern whole{rows, cols, row_offsets, columns, pattern_cache::of(record_)};
    whole.lend();
    return whole;
}

SPARSECL_BODY void pattern_outline::pass_to(kernel_call& call) const {
    call.pass(size_pair{rows, nnz()});
    call.pass(row_offsets);
}

SPARSECL_BODY program_key pattern_program(const csr_pattern& pattern, kernel_ref file) {
    return {{file}, pattern.index(), pattern.index()};
}

SPARSECL_BODY std::size_t groups_for_entries(const context& ctx, std::size_t entries) {
    const device_tuning& tuning = tuning_of(ctx);
    return divide_up(entries, tuning.has_gpu_shapes() ? 32 * tuning.group_size : 4096);
}

inline bool have_equal_sizes(const csr_pattern& a, const csr_pattern& b) {
    return a.rows == b.rows && a.cols == b.cols && a.nnz() == b.nnz();
}

SPARSECL_BODY bool are_equal(const csr_pattern& a, const csr_pattern& b) {
    return a.is_same_as(b) ||
           (have_equal_sizes(a, b) && equal_integers(a.row_offsets, b.row_offsets) &&
            equal_integers(a.columns, b.columns));
}

SPARSECL_BODY void require_equal_pattern(const csr_pattern& own, const csr_pattern& given) {
    require_same_context(own.owner(), given.owner());
    if (own.index() != given.index())
        fail<invalid_argument>({"new values need the same index type as before"});
    if (are_equal(own, given)) return;
    fail<invalid_argument>(
        {"new values need the same pattern as before, ", own.rows, " x ", own.cols, " with ",
         own.nnz(), " entries, and this one ",
         have_equal_sizes(own, given)
             ? "has them in other places"
             : join({"is ", given.rows, " x ", given.cols, " with ", given.nnz()})});
}

SPARSECL_BODY std::size_t longest_row(const pattern_outline& pattern) {
    const context& ctx = pattern.owner();
    const std::size_t groups = groups_for(ctx, pattern.rows);
    const buffer partials = make_partials(ctx, tag_of<std::int64_t>);
    launch(ctx, {{kernels::csr_statistics}, partials.type(), pattern.index()}, "longest_row",
           groups, pattern, partials);
    // Reading the few partial results costs less than a launch that would combine them.
    std::vector<std::size_t> lengths(groups);
    partials.read(0, groups * sizeof(std::int64_t), lengths.data());
    return *std::max_element(lengths.begin(), lengths.end());
}

SPARSECL_BODY std::size_t cached_longest_row(const pattern_outline& pattern) {
    std::size_t& longest = pattern.record().longest;
    if (longest == 0 && pattern.nnz() != 0) longest = longest_row(pattern);
    return longest;
}

} // namespace sparsecl::detail
