// Networks of conductances, in nodal analysis.
#pragma once

#include "factorisations.hpp"
#include "products.hpp"

namespace test {

class network {
public:
    explicit network(std::size_t nodes) : currents(nodes) {}

    /// With `drift`, so much more flows from i to j, and only the columns sum to zero.
    void link(std::size_t i, std::size_t j, double conductance, double drift = 0) {
        add(i, i, conductance * (1 + drift));
        add(j, i, -conductance * (1 + drift));
        add(j, j, conductance);
        add(i, j, -conductance);
    }

    /// From a source of that voltage.
    void feed(std::size_t i, double conductance, double volts) {
        add(i, i, conductance);
        currents[i] += conductance * volts;
    }

    [[nodiscard]] scl::host_csr<double> matrix() const {
        const auto size = static_cast<Eigen::Index>(currents.size());
        Eigen::SparseMatrix<double, Eigen::RowMajor> a(size, size);
        a.setFromTriplets(terms_.begin(), terms_.end());
        return from_eigen<double, std::int32_t>(a);
    }

    /// In volts, by Eigen's LU.
    [[nodiscard]] double largest_error(const std::vector<double>& x) const {
        return (eigen(x) - solve_by_lu(matrix(), eigen(currents))).lpNorm<Eigen::Infinity>();
    }

    std::vector<double> currents;

private:
    void add(std::size_t i, std::size_t j, double value) {
        terms_.emplace_back(static_cast<int>(i), static_cast<int>(j), value);
    }

    std::vector<Eigen::Triplet<double>> terms_;
};

/// A square grid with conductances from 1e-3 to 1, of which a third are only about `leak`. One node
/// in twenty is fed with 0 or 5 V. `spare` more nodes have no links yet.
inline network leaky_grid(std::size_t side, double leak, double drift, std::size_t seed,
                          std::size_t spare = 0) {
    random draw(seed);
    const auto decades = [&](std::size_t count) {
        return std::pow(10.0, static_cast<double>(draw.below(100 * count)) / 100);
    };
    network grid(side * side + spare);
    for (std::size_t i = 0; i < side * side; ++i) {
        for (const std::size_t j : {i % side + 1 < side ? i + 1 : side * side, i + side})
            if (j < side * side)
                grid.link(i, j, draw.below(3) == 0 ? leak * decades(1) : 1 / decades(3), drift);
        if (draw.below(20) == 0) grid.feed(i, 1, draw.below(2) == 0 ? 0 : 5);
    }
    return grid;
}

} // namespace test
