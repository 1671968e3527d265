// Runs kernels that loop over n elements, and finishes their reductions.
// The device half is kernels/common/map_reduce.cl.
#pragma once

#include "../opencl/launch.hpp"

namespace sparsecl::detail {

enum class reduction : cl_uint { sum, maximum };

SPARSECL_NOINLINE inline std::size_t groups_for(const context& ctx, std::size_t n) {
    return profile_of(ctx).groups_for(n);
}

/// For long tasks, a GPU does better with a work-item for each than with a loop.
inline std::size_t groups_for_each(const context& ctx, std::size_t n) {
    const device_profile& profile = profile_of(ctx);
    return profile.has_gpu_shapes() ? divide_up(n, profile.group_size) : profile.groups_for(n);
}

/// While each of some keys can have a team, going through all pairs costs less than more launches.
inline std::size_t few_keys(const context& ctx) {
    const device_profile& profile = profile_of(ctx);
    return std::min<std::size_t>(profile.resident_items() / profile.lanes, 8192);
}

/// Launches a kernel whose first parameter is the number of elements.
template <class... Arguments>
void map(const context& ctx, const recipe& program, const char* name, std::size_t n,
         const Arguments&... arguments) {
    launch(ctx, program, name, groups_for(ctx, n), n, arguments...);
}

/// Where channel `number` starts in a buffer of partial results, counted in values.
inline std::size_t channel_start(const context& ctx, std::size_t number) {
    return number * profile_of(ctx).max_groups;
}

SPARSECL_NOINLINE inline buffer make_partials(const context& ctx, type_tag type,
                                              std::size_t channels = 1) {
    return buffer::scratch(ctx, type, channel_start(ctx, channels));
}

/// The context's zeros for kernels/common/mail.cl: a counter, and room for a value from each group.
SPARSECL_NOINLINE inline cl_mem mail_of(const context& ctx) {
    context_state& state = state_of(ctx);
    if (!state.mail.memory) {
        memory_block block = state.pool.allocate(4 + 16 * state.profile.max_groups);
        fill_words(state, block.memory.get(), block.bytes, 0);
        state.mail = std::move(block);
    }
    return state.mail.memory.get();
}

/// Combines the first `count` partial results of each channel, waits, and stores one value per
/// channel at `totals`.
SPARSECL_NOINLINE inline void read_totals(const buffer& partials, std::size_t count, reduction how,
                                          void* totals) {
    const context& ctx = partials.owner();
    const std::size_t channels = partials.size() / channel_start(ctx, 1);
    const buffer results = buffer::scratch(ctx, partials.type(), channels);
    launch(ctx, {{kernels::totals}, partials.type()}, "totals", channels, partials,
           static_cast<cl_uint>(count), static_cast<cl_uint>(how), results);
    results.read(0, results.bytes(), totals);
}

/// The real parts of up to nine channels' totals, for floating-point types.
inline std::array<double, 9> read_real_totals(const buffer& partials, std::size_t count,
                                              reduction how) {
    const std::size_t step = partials.type().kind == type_tag::family::complex ? 2 : 1;
    const auto read_as = [&]<class Real>(std::array<Real, 18> totals) {
        read_totals(partials, count, how, totals.data());
        std::array<double, 9> reals{};
        for (std::size_t k = 0; k < reals.size(); ++k) reals[k] = totals[k * step];
        return reals;
    };
    return partials.type().needs_fp64() ? read_as(std::array<double, 18>{})
                                        : read_as(std::array<float, 18>{});
}

/// Whether a maximum over flags found one set. Waits.
inline bool any_flag(const buffer& partials, std::size_t count) {
    size_pair total{};
    read_totals(partials, count, reduction::maximum, total.data());
    return total != size_pair{};
}

/// Lets a kernel of any number of groups leave two partial sums each: `produce` launches it on the
/// buffer it is given. Returns how many the first two channels of `partials` then hold.
template <class Produce>
std::size_t sum_from_groups(std::size_t groups, const buffer& partials, Produce produce) {
    const context& ctx = partials.owner();
    if (groups <= channel_start(ctx, 1)) {
        produce(partials);
        return groups;
    }
    const buffer terms = buffer::scratch(ctx, partials.type(), 2 * groups);
    produce(terms);
    map(ctx, {{kernels::totals}, partials.type()}, "condense", groups, terms, partials);
    return groups_for(ctx, groups);
}

} // namespace sparsecl::detail
