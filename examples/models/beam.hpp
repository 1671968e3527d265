// A box of linear elastic material in trilinear cubes, clamped at x = 0 or free.
#pragma once

#include "triplets.hpp"

#include <bit>

namespace models {

/// One unit wide and high. Young's modulus is 1.
struct beam {
    std::size_t cells_along;
    std::size_t cells_across;
    double poisson_ratio = 0.3;
    bool is_clamped = true;

    [[nodiscard]] double spacing() const { return 1 / static_cast<double>(cells_across); }
    [[nodiscard]] std::size_t nodes_across() const { return cells_across + 1; }
    /// The clamped ones have no unknowns, and do not count.
    [[nodiscard]] std::size_t nodes() const {
        return (cells_along + (is_clamped ? 0 : 1)) * nodes_across() * nodes_across();
    }

    /// Counted in cells.
    [[nodiscard]] std::array<std::size_t, 3> position(std::size_t node) const {
        const std::size_t side = nodes_across();
        return {node / side / side + (is_clamped ? 1 : 0), node / side % side, node % side};
    }

    [[nodiscard]] sparsecl::host_dense<double> coordinates() const {
        sparsecl::host_dense<double> all{nodes(), 3, {}, sparsecl::layout::row_major};
        for (std::size_t node = 0; node < nodes(); ++node)
            for (const std::size_t steps : position(node))
                all.values.push_back(spacing() * static_cast<double>(steps));
        return all;
    }

    /// The load of a weight of 1 per volume, along -z.
    [[nodiscard]] std::vector<double> own_weight() const {
        std::vector<double> load(3 * nodes());
        for_each_cell([&](const corners& cell) {
            for (const int node : cell)
                if (node >= 0)
                    load[3 * static_cast<std::size_t>(node) + 2] -= std::pow(spacing(), 3) / 8;
        });
        return load;
    }

    /// These two are summed on the device. The density is 1.
    [[nodiscard]] sparsecl::csr_matrix<double> stiffness(const sparsecl::context& ctx) const {
        return assembled(ctx, cell_stiffness());
    }
    [[nodiscard]] sparsecl::csr_matrix<double> mass(const sparsecl::context& ctx) const {
        return assembled(ctx, cell_mass());
    }

private:
    /// Bit d of a corner's number says on which side along axis d it lies. Clamped ones are
    /// negative.
    using corners = std::array<int, 8>;

    template <class Visit>
    void for_each_cell(Visit visit) const {
        const auto side = static_cast<int>(nodes_across());
        for (std::size_t node = 0; node < nodes(); ++node) { // as the cell's last corner
            if (const auto at = position(node); at[0] == 0 || at[1] == 0 || at[2] == 0) continue;
            corners cell{};
            for (int c = 0; c < 8; ++c)
                cell[static_cast<std::size_t>(c)] = static_cast<int>(node) -
                                                    ((1 - c % 2) * side + 1 - c / 2 % 2) * side -
                                                    (1 - c / 4);
            visit(cell);
        }
    }

    [[nodiscard]] sparsecl::csr_matrix<double> assembled(const sparsecl::context& ctx,
                                                         const std::vector<double>& of_cell) const {
        triplets<double> terms;
        for_each_cell([&](const corners& cell) {
            for (std::size_t at = 0; at < of_cell.size(); ++at) {
                const std::size_t i = at / 24;
                const std::size_t j = at % 24;
                if (cell[i / 3] < 0 || cell[j / 3] < 0) continue;
                terms.add(3 * cell[i / 3] + static_cast<int>(i % 3),
                          3 * cell[j / 3] + static_cast<int>(j % 3), of_cell[at]);
            }
        });
        return terms.sum(ctx, 3 * nodes());
    }

    /// Along each axis, two shapes overlap by a third of the spacing on one side, and else by a
    /// sixth.
    [[nodiscard]] std::vector<double> cell_mass() const {
        std::vector<double> entries;
        for (std::size_t at = 0; at < std::size_t{24} * 24; ++at) {
            const auto [p, i, q, j] = std::array{at / 72, at / 24 % 3, at % 24 / 3, at % 3};
            entries.push_back(i != j ? 0
                                     : std::pow(spacing() / 3, 3) / (1 << std::popcount(p ^ q)));
        }
        return entries;
    }

    /// The integral over a cell of (d shape[p] / d axis i) (d shape[q] / d axis j).
    [[nodiscard]] double slopes(std::size_t p, std::size_t i, std::size_t q, std::size_t j) const {
        double product = spacing();
        for (std::size_t d = 0; d < 3; ++d) {
            const double p_slope = (p >> d) % 2 == 1 ? 1 : -1;
            const double q_slope = (q >> d) % 2 == 1 ? 1 : -1;
            product *= d == i && d == j ? p_slope * q_slope
                       : d == i         ? p_slope / 2
                       : d == j         ? q_slope / 2
                                        : (3 + p_slope * q_slope) / 12;
        }
        return product;
    }

    [[nodiscard]] std::vector<double> cell_stiffness() const {
        const double mu = 1 / (2 + 2 * poisson_ratio);
        const double lambda = 2 * mu * poisson_ratio / (1 - 2 * poisson_ratio);
        std::vector<double> entries;
        for (std::size_t at = 0; at < std::size_t{24} * 24; ++at) {
            const auto [p, i, q, j] = std::array{at / 72, at / 24 % 3, at % 24 / 3, at % 3};
            double entry = lambda * slopes(p, i, q, j) + mu * slopes(p, j, q, i);
            for (std::size_t d = 0; d < 3 && i == j; ++d) entry += mu * slopes(p, d, q, d);
            entries.push_back(entry);
        }
        return entries;
    }
};

} // namespace models
