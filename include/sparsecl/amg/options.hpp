// What algebraic multigrid is asked for, and what it tells of its levels.
#pragma once

#include "../core/error.hpp"
#include "../core/text.hpp"

#include <vector>

namespace sparsecl {

enum class amg_aggregation : std::uint8_t { smoothed, plain };
enum class amg_cycle : std::uint8_t { v, w };
enum class amg_smoother : std::uint8_t { chebyshev, jacobi, gauss_seidel, ilu0 };

struct amg_options {
    /// The unknowns of a node, which lie next to each other and stay in one aggregate.
    std::size_t block_size = 1;
    amg_aggregation aggregation = amg_aggregation::smoothed;
    amg_cycle cycle = amg_cycle::v;
    amg_smoother smoother = amg_smoother::chebyshev;
    /// Before the coarse correction, and again after it. For Chebyshev, the degree.
    std::size_t sweeps = 2;
    /// A coupling is strong if it is at least this share of the strongest that either node has.
    double strength = 0.25;
    /// A level of at most so many rows is the last, and is solved exactly. Up to 1000.
    std::size_t coarsest_rows = 100;
    std::size_t max_levels = 30;
};

struct amg_summary {
    struct level {
        std::size_t rows;
        std::size_t entries;
    };
    /// The finest comes first.
    std::vector<level> levels;
    /// The entries, and the rows, of all levels over those of the finest.
    double operator_complexity = 1;
    double grid_complexity = 1;
};

/// A line for each level and one for the complexities, meant for people.
inline std::string to_string(const amg_summary& summary) {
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

inline const amg_options& checked(const amg_options& options, std::size_t rows) {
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
