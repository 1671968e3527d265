// The Jacobian of a fully implicit step in which water pushes oil through layered rock.
#pragma once

#include "diffusion.hpp"
#include "triplets.hpp"

namespace models {

/// A cell's unknowns are its pressure and its water saturation, and its equations the balances of
/// water and of oil. The flow runs along x, to wells at the far side.
inline sparsecl::csr_matrix<double> waterflood(const sparsecl::context& ctx, int side, int layers) {
    constexpr double storage = 0.01;
    const int cells = side * side * layers;
    const std::vector<double> rock = noise(static_cast<std::size_t>(cells));
    const auto permeability = [&](int cell) {
        return std::pow(10, rock[static_cast<std::size_t>(cell)] + cell / side / side % 3);
    };
    triplets<double> terms;
    for (int cell = 0; cell < cells; ++cell) {
        const double water = 0.8 - 0.6 * (cell % side) / side;
        for (const int phase : {0, 1}) {
            const double mobility = phase == 0 ? water * water : 0.2 * (1 - water) * (1 - water);
            const double slope = phase == 0 ? 2 * water : -0.4 * (1 - water);
            const int balance = 2 * cell + phase;
            const bool has_well = cell % side == side - 1;
            terms.add(balance, 2 * cell, has_well ? mobility * permeability(cell) : 1e-3 * storage);
            terms.add(balance, 2 * cell + 1,
                      (phase == 0 ? storage : -storage) + (has_well ? slope : 0));
            for (const int step : {1, side, side * side}) {
                const int other = cell + step;
                if (other >= cells || (step != side * side && other / step % side == 0)) continue;
                const double by_pressure =
                    2 * mobility / (1 / permeability(cell) + 1 / permeability(other));
                // What leaves this cell enters the other. It is upwind, so its mobility counts.
                for (const auto& [row, sign] : {std::pair(balance, 1), {2 * other + phase, -1}}) {
                    terms.add(row, 2 * cell, sign * by_pressure);
                    terms.add(row, 2 * other, -sign * by_pressure);
                    terms.add(row, 2 * cell + 1, step == 1 ? sign * slope : 0);
                }
            }
        }
    }
    return terms.sum(ctx, 2 * static_cast<std::size_t>(cells));
}

} // namespace models
