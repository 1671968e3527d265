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
    for (const auto& [rows, entries, ranks] : summary.levels)
        detail::append(text, {"level ", number++, ": ", rows, " rows, ", entries, " entries",
                              ranks > 1 ? detail::join({", on ", ranks, " ranks\n"}) : "\n"});
    const auto rounded = [](double value) {
        std::array<char, 32> digits{};
        char* const start = digits.data();
        return std::string(
            start,
            std::to_chars(start, start + digits.size(), value, std::chars_format::fixed, 2).ptr);
    };
    const amg_options& chosen = summary.chosen;
    return detail::join(
        {text, "operator complexity ", rounded(summary.operator_complexity), ", grid complexity ",
         rounded(summary.grid_complexity), "\ncoarsening ",
         detail::amg_coarsening_names.at(static_cast<std::size_t>(chosen.coarsening)),
         ", smoother ", detail::amg_smoother_names.at(static_cast<std::size_t>(chosen.smoother)),
         ", sweeps ", chosen.sweeps,
         chosen.precision == amg_precision::single ? ", in single precision" : "",
         summary.is_rescaled ? ", rescaled" : "", "\n"});
}

namespace detail {

SPARSECL_BODY void check_options(const amg_options& options, std::size_t rows, bool has_near_null) {
    if (options.block_size == 0 || rows % options.block_size != 0)
        fail<dimension_error>({"AMG's block size must divide the ", rows, " rows, and ",
                               options.block_size, " does not"});
    if (options.max_levels == 0) fail<invalid_argument>({"AMG needs at least one level"});
    if (options.coarsening > amg_coarsening::aggregation &&
        (options.block_size != 1 || has_near_null || options.aggregation == amg_aggregation::plain))
        fail<invalid_argument>(
            {"AMG's classical coarsening and AIR are for scalar problems; a "
             "block size, near-null vectors and plain aggregates need aggregation"});
    if (!(options.strength >= 0 && options.strength <= 1) &&
        options.strength != amg_options::automatic_strength)
        fail<invalid_argument>({"AMG's strength must be from 0 to 1"});
}

} // namespace detail

} // namespace sparsecl
