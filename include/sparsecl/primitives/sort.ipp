// The bodies of sort.hpp.
#pragma once

#include "sort.hpp"

#include "map_reduce.hpp"
#include "scan.hpp"

#include <bit>

#include SPARSECL_KERNELS(primitives/ranks.cl)
#include SPARSECL_KERNELS(primitives/sort.cl)

namespace sparsecl::detail {

SPARSECL_BODY sorted_keys sort(const buffer& keys, std::size_t bound, const buffer& order) {
    const device_tuning& tuning = tuning_of(keys.owner());
    const auto fresh = [&] { return buffer::varying(keys.owner(), keys.type(), keys.size()); };
    if (keys.size() <= few_keys(keys.owner())) {
        sorted_keys sorted{fresh(), fresh()};
        launch(keys.owner(), {{kernels::ranks}, keys.type(), keys.type()}, "move_to_rank",
               divide_up(keys.size() * tuning.lanes, tuning.group_size), keys.size(), keys, order,
               sorted.keys, sorted.order);
        return sorted;
    }

    // With more digits, a tile has too few keys of each to write whole cache lines.
    constexpr std::size_t digit_bits = 6;
    constexpr std::size_t digits = std::size_t{1} << digit_bits;
    const context& ctx = keys.owner();
    program_key program{{kernels::sort}, keys.type(), keys.type()};
    program.define("DIGITS", digits);

    const std::size_t n = keys.size();
    const std::size_t tile = 8 * tuning.group_size;
    const std::size_t groups = groups_for(ctx, divide_up(n, 8));
    const std::size_t run = round_up(divide_up(n, groups), tile);
    const buffer places = buffer::varying(ctx, keys.type(), digits * groups + 1);

    sorted_keys from{keys, order};
    const std::size_t bits = std::bit_width(std::max<std::size_t>(bound, 2) - 1);
    for (cl_uint shift = 0; shift < bits; shift += digit_bits) {
        sorted_keys to{fresh(), fresh()};
        launch(ctx, program, "count_digits", groups, n, run, shift, from.keys, places);
        scan(places);
        launch(ctx, program, "move_by_digit", groups, n, run, shift, from.keys, places, from.order,
               to.keys, to.order);
        from = std::move(to);
    }
    return from;
}

} // namespace sparsecl::detail
