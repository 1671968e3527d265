// Systems on the 5-point grid whose equations have unlike units, and a direct solve to judge x by.
#pragma once

#include "factorisations.hpp"

#include <sparsecl/host/assembly.hpp>

#include <utility>

namespace test {

struct linear_problem {
    scl::host_csr<double> a;
    std::vector<double> b;

    /// Calls visit(i, j, value) for each entry, which it may change.
    template <class Visit>
    void for_each_entry(Visit visit) {
        for (std::size_t i = 0, k = 0; i < a.rows; ++i)
            for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
                visit(i, static_cast<std::size_t>(a.columns[k]), a.values[k]);
    }

    /// By LU, with the rows scaled to a largest magnitude of 1.
    [[nodiscard]] Eigen::VectorXd solution() const {
        linear_problem scaled = *this;
        std::vector<double> largest(a.rows);
        scaled.for_each_entry([&](std::size_t i, std::size_t, double value) {
            largest[i] = std::max(largest[i], std::abs(value));
        });
        scaled.for_each_entry(
            [&](std::size_t i, std::size_t, double& value) { value /= largest[i]; });
        return solve_by_lu(scaled.a, eigen(b).cwiseQuotient(eigen(largest)));
    }
};

/// The largest error, over the largest element.
inline double error_of(const std::vector<double>& x, const Eigen::VectorXd& exact) {
    return (eigen(x) - exact).lpNorm<Eigen::Infinity>() / exact.lpNorm<Eigen::Infinity>();
}

/// With nothing fixed and no load. `conductance()` gives each edge's.
template <class Conductance>
linear_problem neumann_grid(int side, Conductance conductance) {
    std::vector<scl::detail::triplet<double, int>> entries;
    const auto connect = [&](int i, int j) {
        const double c = conductance();
        entries.insert(entries.end(), {{i, i, c}, {j, j, c}, {i, j, -c}, {j, i, -c}});
    };
    for (int i = 0; i < side * side; ++i) {
        if (i % side != 0) connect(i, i - 1);
        if (i >= side) connect(i, i - side);
    }
    const auto n = static_cast<std::size_t>(side) * static_cast<std::size_t>(side);
    return {scl::detail::assemble(n, n, entries), std::vector<double>(n)};
}

inline linear_problem neumann_grid(int side) {
    return neumann_grid(side, [] { return 1.0; });
}

/// The outermost unknowns are held at values from 1 to 2 by a large number on the diagonal.
inline linear_problem penalty_grid(int side, double penalty) {
    linear_problem s = neumann_grid(side);
    const auto width = static_cast<std::size_t>(side);
    const auto n = static_cast<double>(s.b.size());
    s.for_each_entry([&](std::size_t i, std::size_t j, double& value) {
        if (i != j) return;
        const bool is_rim = (i % width + 1) % width < 2 || (i / width + 1) % width < 2;
        if (is_rim) value += penalty;
        s.b[i] = 10 / n + (is_rim ? penalty * (1 + static_cast<double>(i) / n) : 0);
    });
    return s;
}

/// Conductances of 1e-16 to 1e-13, with two sides fixed at 1 and 2 by rows of the identity.
inline linear_problem reservoir_grid(int side, bool moves_columns) {
    random numbers(1);
    linear_problem s = neumann_grid(
        side, [&] { return std::pow(10, -16 + static_cast<double>(numbers.below(3000)) / 1000); });
    const auto width = static_cast<std::size_t>(side);
    const auto fixed_at = [&](std::size_t i) {
        return i % width == 0 ? 1 : i % width + 1 == width ? 2 : 0;
    };
    s.for_each_entry([&](std::size_t i, std::size_t j, double& value) {
        if (fixed_at(i) != 0) {
            value = i == j ? 1 : 0;
            s.b[i] = fixed_at(i);
        } else if (moves_columns && fixed_at(j) != 0) {
            s.b[i] -= std::exchange(value, 0) * fixed_at(j);
        }
    });
    return s;
}

/// Evenly strewn over so many decades, around 1.
inline std::vector<double> factors_over(double decades, std::size_t count, std::size_t seed) {
    random numbers(seed);
    std::vector<double> factors(count);
    for (double& factor : factors)
        factor =
            std::pow(10, decades * (static_cast<double>(numbers.below(10'001)) / 10'000 - 0.5));
    return factors;
}

} // namespace test
