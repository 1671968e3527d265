// The bodies of options.hpp.
#pragma once

#include "options.hpp"

#include "../core/error.hpp"
#include "../core/text.hpp"

#include <array>
#include <charconv>

namespace sparsecl {

SPARSECL_BODY std::string to_string(const amg_summary& summary) {
    std::string text;
    std::size_t number = 0;
    for (const auto& [rows, entries] : summary.levels)
        detail::append(text, {"level ", number++, ": ", rows, " rows, ", entries, " entries\n"});
    const auto rounded = [](double value) {
        std::array<char, 32> digits{};
        char* const start = digits.data();
        return std::string(
            start,
            std::to_chars(start, start + digits.size(), value, std::chars_format::fixed, 2).ptr);
    };
    return detail::join({text, "operator complexity ", rounded(summary.operator_complexity),
                         ", grid complexity ", rounded(summary.grid_complexity), "\n"});
}

namespace detail {

SPARSECL_BODY const amg_options& checked(const amg_options& options, std::size_t rows) {
    constexpr std::size_t most_coarsest_rows = 1000;
    if (options.block_size == 0 || rows % options.block_size != 0)
        fail<dimension_error>({"AMG's block size must divide the ", rows, " rows, and ",
                               options.block_size, " does not"});
    if (options.sweeps == 0 || options.max_levels == 0)
        fail<invalid_argument>({"AMG needs at least one sweep and one level"});
    if (!(options.strength >= 0 && options.strength <= 1))
        fail<invalid_argument>({"AMG's strength must be from 0 to 1"});
    if (options.coarsest_rows > most_coarsest_rows)
        fail<invalid_argument>({"AMG solves at most ", most_coarsest_rows, " rows exactly, not ",
                                options.coarsest_rows});
    return options;
}

} // namespace detail

} // namespace sparsecl
