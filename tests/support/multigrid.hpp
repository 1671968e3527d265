// What the tests of multigrid, and of the preconditioners that nest it, share.
#pragma once

#include "elements.hpp"
#include "systems.hpp"

namespace test {

/// Springs between the nodes of a jittered square grid, with both diagonals of each cell.
struct lattice {
    /// If it `is_held`, further springs tie its first line of nodes to the ground.
    explicit lattice(int side, bool is_held = true) {
        random numbers(5);
        for (int node = 0; node < side * side; ++node)
            for (const int steps : {node % side, node / side})
                places.push_back(steps + static_cast<double>(numbers.below(4001)) / 10'000);
        std::vector<scl::detail::triplet<double, int>> entries;
        for (int i = 0; i < side * side; ++i) {
            for (const auto& [right, up] : {std::pair(1, 0), {0, 1}, {1, 1}, {-1, 1}})
                if (i % side + right >= 0 && i % side + right < side && i / side + up < side)
                    add_spring(i, i + right + up * side, entries);
            if (is_held && i < side)
                entries.insert(entries.end(), {{2 * i, 2 * i, 1}, {2 * i + 1, 2 * i + 1, 1}});
        }
        problem = {scl::detail::assemble(places.size(), places.size(), entries),
                   numbers.values<double>(places.size())};
    }

    [[nodiscard]] scl::dense_matrix<double> coordinates() const {
        return {context(), places.size() / 2, 2, places};
    }

    std::vector<double> places;
    linear_problem problem;

private:
    void add_spring(int one, int other,
                    std::vector<scl::detail::triplet<double, int>>& entries) const {
        const auto along = [&](int axis) {
            return places[2 * static_cast<std::size_t>(one) + static_cast<std::size_t>(axis)] -
                   places[2 * static_cast<std::size_t>(other) + static_cast<std::size_t>(axis)];
        };
        for (const int i : {one, other})
            for (const int j : {one, other})
                for (int k = 0; k < 4; ++k)
                    entries.push_back({2 * i + k / 2, 2 * j + k % 2,
                                       (i == j ? 1 : -1) * along(k / 2) * along(k % 2)});
    }
};

/// Solves to 1e-8, checks x against a direct solve, and returns the iterations.
template <class Solver, class M>
std::size_t checked_iterations(const Solver& solver, const linear_problem& given, const M& m) {
    const auto found =
        solve(solver, on_device(given.a), given.b, m, scl::solve_options{.max_iterations = 300});
    CHECK(found.converged());
    CHECK(error_of(found.x, given.solution()) < 1e-5);
    return found.iterations;
}

template <class M, class Value>
std::vector<Value> applied(const M& m, const std::vector<Value>& r) {
    scl::vector z(context(), r);
    m(z, z);
    return z.to_host();
}

template <class M>
auto as_matrix(const M& m) {
    using value = typename M::value_type;
    const auto n = static_cast<Eigen::Index>(m.rows());
    eigen_matrix<value> all(n, n);
    for (Eigen::Index j = 0; j < n; ++j)
        all.col(j) = eigen(applied(m, to_std<value>(eigen_vector<value>::Unit(n, j))));
    return all;
}

/// After A is multiplied by 4, a refresh must divide the result by 4, and leave a copy alone.
template <class M, class A>
void check_refresh(M m, const A& given) {
    using value = typename M::value_type;
    const std::vector<value> r = random(2).values<value>(m.rows());
    const std::vector<value> before = applied(m, r);
    const M copy = m;
    auto a = given.clone();
    scl::scale_rows(scl::vector(context(), std::vector(a.rows(), value{4})), a);
    m.refresh(a);
    const double within = scl::detail::tag_of<value>.needs_fp64() ? 1e-6 : 1e-3;
    CHECK(distance<value>(applied(m, r), eigen(before) / value{4}) < within);
    CHECK(applied(copy, r) == before);
}

} // namespace test
