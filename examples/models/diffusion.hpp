// Diffusion problems that are hard for multigrid, each with a right side that it can meet.
#pragma once

#include <sparsecl/host/model_problems.hpp>

#include <numeric>

namespace models {

struct system {
    sparsecl::host_csr<double> a;
    std::vector<double> b;
};

/// Seeded, between -1 and 1.
inline std::vector<double> noise(std::size_t size) {
    sparsecl::detail::models::random_stream random(11);
    std::vector<double> values(size);
    for (double& value : values) value = 2 * random.uniform() - 1;
    return values;
}

/// Gives a pattern the entries -conductance(i, j), and a diagonal of their sum and leak(i).
template <class Conductance, class Leak>
system network(sparsecl::host_csr<double> a, Conductance conductance, Leak leak) {
    for (std::size_t i = 0, k = 0; i < a.rows; ++i) {
        double sum = leak(i);
        std::size_t diagonal = k;
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k) {
            const auto j = static_cast<std::size_t>(a.columns[k]);
            if (j == i)
                diagonal = k;
            else
                sum -= a.values[k] = -conductance(i, j);
        }
        a.values[diagonal] = sum;
    }
    std::vector<double> b = noise(a.rows);
    return {std::move(a), std::move(b)};
}

/// Finite volumes on a cube of n^3 cells that is held at zero outside. `coefficient` takes a cell's
/// three indices and an axis.
template <class Coefficient>
system diffusion(std::size_t n, Coefficient coefficient) {
    const auto indices = [n](std::size_t cell) {
        return std::array{cell % n, cell / n % n, cell / n / n};
    };
    const auto between = [&](std::size_t i, std::size_t j) {
        const std::size_t step = std::max(i, j) - std::min(i, j);
        const std::size_t axis = step == 1 ? 0 : step == n ? 1 : 2;
        return 2 / (1 / coefficient(indices(i), axis) + 1 / coefficient(indices(j), axis));
    };
    const auto to_outside = [&](std::size_t i) {
        double sum = 0;
        for (std::size_t axis = 0; axis < 3; ++axis)
            if (indices(i)[axis] == 0 || indices(i)[axis] + 1 == n)
                sum += 2 * coefficient(indices(i), axis);
        return sum;
    };
    return network(sparsecl::model_problem<double>("poisson3d:" + std::to_string(n)), between,
                   to_outside);
}

/// 10 x 10 x 10 blocks, of which a random third conduct 10^6 times as well as the rest.
inline system jumps(std::size_t n) {
    return diffusion(n, [n](const std::array<std::size_t, 3>& at, std::size_t /*axis*/) {
        const std::size_t block = (10 * at[0] / n * 10 + 10 * at[1] / n) * 10 + 10 * at[2] / n;
        return sparsecl::detail::models::uniform_at(1, block, 0) < 1.0 / 3 ? 1e6 : 1.0;
    });
}

/// The first `strong_axes` conduct 100 times as well as the others.
inline system anisotropic(std::size_t n, std::size_t strong_axes) {
    return diffusion(
        n, [=](const auto& /*at*/, std::size_t axis) { return axis < strong_axes ? 100.0 : 1.0; });
}

/// That of a model problem's graph. It is singular, so b sums to zero on each connected part.
inline system graph_laplacian(const std::string& name) {
    sparsecl::host_csr<double> graph = sparsecl::model_problem<double>(name);
    std::vector<std::size_t> leaders(graph.rows);
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto part_of = [&](std::size_t i) {
        while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
        return i;
    };
    const auto connect = [&](std::size_t i, std::size_t j) {
        leaders[part_of(i)] = part_of(j);
        return 1.0;
    };
    system made = network(std::move(graph), connect, [](std::size_t) { return 0.0; });

    std::vector<double> sums(leaders.size());
    std::vector<double> sizes(leaders.size());
    for (std::size_t i = 0; i < leaders.size(); ++i)
        sums[part_of(i)] += made.b[i], ++sizes[part_of(i)];
    for (std::size_t i = 0; i < leaders.size(); ++i)
        made.b[i] -= sums[part_of(i)] / sizes[part_of(i)];
    return made;
}

} // namespace models
