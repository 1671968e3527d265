// Runs kernels that loop over n elements, and finishes their reductions.
// The device half is kernels/opencl/map_reduce.cl.
#pragma once

#include "../opencl/launch.hpp"

namespace sparsecl::detail {

enum class reduction : cl_uint { sum, maximum };

std::size_t groups_for(const context& ctx, std::size_t n);

/// For long tasks, a GPU does better with a work-item for each than with a loop.
std::size_t groups_for_each(const context& ctx, std::size_t n);

/// While each of some keys can have a sub-group, going through all pairs costs less than more
/// launches.
std::size_t few_keys(const context& ctx);

/// Launches a kernel whose first parameter is the number of elements.
template <class... Arguments>
void map(const context& ctx, const program_key& program, const char* name, std::size_t n,
         const Arguments&... arguments) {
    launch(ctx, program, name, groups_for(ctx, n), n, arguments...);
}

/// Where channel `number` starts in a buffer of partial results, counted in values.
std::size_t channel_start(const context& ctx, std::size_t number);

buffer make_partials(const context& ctx, type_tag type, std::size_t channels = 1);

/// The context's zeros for kernels/primitives/last_group.cl: a counter, and room for a value from
/// each group.
cl_mem last_group_words(const context& ctx);

/// Combines the first `count` partial results of each channel into one value.
buffer totals_of(const buffer& partials, std::size_t count, reduction how);

/// Waits, and stores those at `totals`.
void read_totals(const buffer& partials, std::size_t count, reduction how, void* totals);

using real_totals = std::array<double, 12>;

/// The real parts of up to so many channels' totals, for floating-point types.
real_totals read_real_totals(const buffer& partials, std::size_t count, reduction how);

/// Whether a maximum over flags found one set. Waits.
bool any_flag(const buffer& partials, std::size_t count);

/// Runs a kernel that checks `n` items of some `indices`, and returns how far from the end it found
/// the first fault, or 0. Waits.
template <class... Arguments>
std::size_t fault_from_end(kernel_ref file, const buffer& indices, const char* name, std::size_t n,
                           const Arguments&... arguments) {
    const context& ctx = indices.owner();
    const buffer partials = make_partials(ctx, tag_of<std::int64_t>);
    map(ctx, {{file}, partials.type(), indices.type()}, name, n, arguments..., partials);
    std::uint64_t from_end = 0;
    read_totals(partials, groups_for(ctx, n), reduction::maximum, &from_end);
    return from_end;
}

/// Sums the two halves of `terms` into the first two channels. Returns how many sums each then
/// holds.
std::size_t condense(const buffer& terms, const buffer& partials);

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
    return condense(terms, partials);
}

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "map_reduce.ipp"
#endif
