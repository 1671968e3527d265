// What algebraic multigrid is asked for, and what it tells of its levels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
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
std::string to_string(const amg_summary& summary);

namespace detail {

const amg_options& checked(const amg_options& options, std::size_t rows);

} // namespace detail
} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "options.ipp"
#endif
