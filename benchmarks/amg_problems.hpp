// The set `amg`: definite systems for CG with multigrid.
#pragma once

#include "harness.hpp"

#include <models/beam.hpp>
#include <models/diffusion.hpp>

namespace bench {

struct amg_problem : models::system {
    /// Empty, except for elasticity.
    scl::host_dense<double> coordinates{};

    [[nodiscard]] problem<double> given(const std::vector<double>& input) const {
        return {a.rows, a.cols, a.row_offsets, a.columns, a.values, input};
    }
    [[nodiscard]] double residual(const std::vector<double>& x) const {
        return relative_distance(given(x).product(), b);
    }
};

struct named_amg_problem {
    std::string name;
    std::function<amg_problem()> make;
};

/// Only the beam is made on the device.
inline std::vector<named_amg_problem> amg_problems(const scl::context& ctx) {
    const auto poisson = [](std::size_t n) -> named_amg_problem {
        const std::string name = "poisson3d:" + std::to_string(n);
        return {
            name, [=] {
                return amg_problem{{scl::model_problem<double>(name), std::vector(n * n * n, 1.0)}};
            }};
    };
    const auto beam = [ctx]() -> amg_problem {
        const models::beam body{192, 24};
        return {{body.stiffness(ctx).to_host(), body.own_weight()}, body.coordinates()};
    };
    return {poisson(50),
            poisson(150),
            poisson(300),
            {"mesh3d-laplacian:4000000",
             [] { return amg_problem{models::graph_laplacian("mesh3d:4000000")}; }},
            {"jumps:150", [] { return amg_problem{models::jumps(150)}; }},
            {"one-strong-axis:150", [] { return amg_problem{models::anisotropic(150, 1)}; }},
            {"two-strong-axes:150", [] { return amg_problem{models::anisotropic(150, 2)}; }},
            {"beam:24", beam}};
}

} // namespace bench
