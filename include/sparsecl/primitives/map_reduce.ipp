// The bodies of map_reduce.hpp.
#pragma once

#include "map_reduce.hpp"

#include "../opencl/context_state.hpp"

#include SPARSECL_KERNELS(primitives/totals.cl)

namespace sparsecl::detail {

SPARSECL_BODY std::size_t groups_for(const context& ctx, std::size_t n) {
    return tuning_of(ctx).groups_for(n);
}

SPARSECL_BODY std::size_t groups_for_each(const context& ctx, std::size_t n) {
    const device_tuning& tuning = tuning_of(ctx);
    return tuning.has_gpu_shapes() ? divide_up(n, tuning.group_size) : tuning.groups_for(n);
}

SPARSECL_BODY std::size_t few_keys(const context& ctx) {
    const device_tuning& tuning = tuning_of(ctx);
    return std::min<std::size_t>(tuning.resident_items() / tuning.lanes, 8192);
}

SPARSECL_BODY std::size_t channel_start(const context& ctx, std::size_t number) {
    return number * tuning_of(ctx).max_groups;
}

SPARSECL_BODY buffer make_partials(const context& ctx, type_tag type, std::size_t channels) {
    return buffer::scratch(ctx, type, channel_start(ctx, channels));
}

SPARSECL_BODY cl_mem last_group_words(const context& ctx) {
    context_state& state = state_of(ctx);
    if (!state.last_group_words.memory) {
        memory_block block = state.pool.allocate(4 + 20 * state.tuning.max_groups);
        fill_words(state, block.memory.get(), block.bytes, 0);
        state.last_group_words = std::move(block);
    }
    return state.last_group_words.memory.get();
}

SPARSECL_BODY buffer totals_of(const buffer& partials, std::size_t count, reduction how) {
    const context& ctx = partials.owner();
    const std::size_t channels = partials.size() / channel_start(ctx, 1);
    buffer results = buffer::scratch(ctx, partials.type(), channels);
    launch(ctx, {{kernels::totals}, partials.type()}, "totals", channels, partials,
           static_cast<cl_uint>(count), static_cast<cl_uint>(how), results);
    return results;
}

SPARSECL_BODY void read_totals(const buffer& partials, std::size_t count, reduction how,
                               void* totals) {
    const buffer results = totals_of(partials, count, how);
    results.read(0, results.bytes(), totals);
}

SPARSECL_BODY real_totals read_real_totals(const buffer& partials, std::size_t count,
                                           reduction how) {
    const std::size_t step = partials.type().is_complex() ? 2 : 1;
    constexpr std::size_t most_parts = 2 * std::tuple_size_v<real_totals>;
    const auto read_as = [&]<class Real>(std::array<Real, most_parts> totals) {
        read_totals(partials, count, how, totals.data());
        real_totals reals{};
        for (std::size_t k = 0; k < reals.size(); ++k) reals[k] = totals[k * step];
        return reals;
    };
    return partials.type().needs_fp64() ? read_as(std::array<double, most_parts>{})
                                        : read_as(std::array<float, most_parts>{});
}

SPARSECL_BODY bool any_flag(const buffer& partials, std::size_t count) {
    size_pair total{};
    read_totals(partials, count, reduction::maximum, total.data());
    return total != size_pair{};
}

SPARSECL_BODY std::size_t condense(const buffer& terms, const buffer& partials) {
    const std::size_t count = terms.size() / 2;
    map(terms.owner(), {{kernels::totals}, partials.type()}, "condense", count, terms, partials);
    return groups_for(terms.owner(), count);
}

} // namespace sparsecl::detail
