// What algebraic multigrid is asked for, and what it tells of its levels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sparsecl {

enum class amg_aggregation : std::uint8_t { smoothed, plain };
enum class amg_cycle : std::uint8_t { v, w };
enum class amg_smoother : std::uint8_t { chebyshev, jacobi, gauss_seidel, ilu0, fsai, automatic };
enum class amg_coarsening : std::uint8_t { automatic, aggregation, classical, air };
enum class amg_precision : std::uint8_t { automatic, single, full };

/// What is left automatic is chosen from the matrix.
struct amg_options {
    static constexpr double automatic_strength = -1;

    /// The unknowns of a node, which lie next to each other and stay in one aggregate.
    std::size_t block_size = 1;
    amg_aggregation aggregation = amg_aggregation::smoothed;
    amg_cycle cycle = amg_cycle::v;
    amg_smoother smoother = amg_smoother::automatic;
    /// Before the coarse correction, and again after it. For Chebyshev, the degree. 0 is automatic.
    std::size_t sweeps = 0;
    /// A coupling is strong if it is at least this share of the strongest beside it.
    double strength = automatic_strength;
    /// A level of at most so many rows is the last, and is solved exactly. With a limit of up to
    /// 1000 the host inverts it, and with a larger one a direct solver factorises it.
    std::size_t coarsest_rows = 100;
    std::size_t max_levels = 30;
    amg_coarsening coarsening = amg_coarsening::automatic;
    /// Of the cycle, for a matrix in double precision.
    amg_precision precision = amg_precision::automatic;
    /// Across ranks: neighbours hand a coarse level's rows to one of them, up to so many.
    std::size_t gathered_rows = 8192;
};

struct amg_summary {
    struct level {
        std::size_t rows;
        std::size_t entries;
        /// Those that have some of its rows.
        std::size_t ranks = 1;
    };
    /// The finest comes first.
    std::vector<level> levels;
    /// The entries, and the rows, of all levels over those of the finest.
    double operator_complexity = 1;
    double grid_complexity = 1;
    /// The options with what was chosen. The smoother and its sweeps are the finest level's.
    amg_options chosen;
    /// Whether the unknowns or equations were found to have units of their own, which were undone.
    bool is_rescaled = false;
};

/// A line for each level, one for the complexities and one for the parts, meant for people.
std::string to_string(const amg_summary& summary);

namespace detail {

/// The names in settings, in the order of the enumerators.
inline constexpr std::array<std::string_view, 6> amg_smoother_names{
    "chebyshev", "jacobi", "gauss-seidel", "ilu0", "fsai", "another"};
inline constexpr std::array<std::string_view, 4> amg_coarsening_names{"automatic", "aggregation",
                                                                      "classical", "air"};
inline constexpr std::array<std::string_view, 3> amg_precision_names{"automatic", "single", "full"};

void check_options(const amg_options& options, std::size_t rows, bool has_near_null);

} // namespace detail
} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "options.ipp"
#endif
