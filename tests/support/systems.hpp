// Small linear systems for the solvers, and every solver by name.
#pragma once

#include "catch.hpp"
#include "device.hpp"
#include "eigen.hpp"

#include <sparsecl/sparsecl.hpp>

namespace test {

/// Definite, with an uneven diagonal, and for complex types Hermitian but not real.
template <class Value, class Index = std::int32_t>
scl::host_csr<Value, Index> hermitian(const char* name) {
    auto a = scl::model_problem<Value, Index>(name);
    if constexpr (scl::detail::is_complex<Value>)
        for (std::size_t i = 0, k = 0; i < a.rows; ++i)
            for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
                if (const auto j = static_cast<std::size_t>(a.columns[k]); j != i)
                    a.values[k] *= number<Value>(3, j < i ? 4 : -4) / number<Value>(5);
    return a;
}

/// Tridiagonal (-1, 2, -1), or with `ends` in the corners.
template <class Value>
scl::host_csr<Value> laplacian(int n, int ends = 2) {
    std::vector<scl::detail::triplet<Value, int>> entries;
    for (int i = 0; i < n; ++i)
        for (int j = std::max(i - 1, 0); j < std::min(i + 2, n); ++j)
            entries.push_back({i, j, number<Value>(i != j ? -1 : i == 0 || i == n - 1 ? ends : 2)});
    return scl::detail::assemble(static_cast<std::size_t>(n), static_cast<std::size_t>(n), entries);
}

template <class Value>
struct solution : scl::solve_report {
    std::vector<Value> x;
};

/// From x = 0, into a strided view. `rest` is a preconditioner, options, or both.
template <class Solver, class A, class Value, class... Rest>
solution<Value> solve(const Solver& solver, const A& a, const std::vector<Value>& b,
                      const Rest&... rest) {
    scl::vector<Value> store(a.context(), 2 * a.cols() + 1);
    const auto x = store.view(1, a.cols(), 2);
    return {solver(a, scl::vector(a.context(), b), x, rest...), x.to_host()};
}

template <class Value, class Index>
scl::csr_matrix<Value, Index> on_device(const scl::host_csr<Value, Index>& a) {
    return {context(), a};
}

/// Those that take an unsymmetric matrix, and a preconditioner for A itself.
template <class Visit>
void for_each_general_solver(Visit visit) {
    const auto named = [&](const char* name, const auto& solver) {
        INFO(name);
        visit(solver);
    };
    named("bicgstab", scl::bicgstab);
    named("gmres", scl::gmres);
    named("fgmres", scl::fgmres);
    named("idr", scl::idr);
}

template <class Visit>
void for_each_square_solver(Visit visit) {
    for_each_general_solver(visit);
    INFO("cg");
    visit(scl::cg);
    INFO("and then minres");
    visit(scl::minres);
}

template <class Visit>
void for_each_solver(Visit visit) {
    for_each_square_solver(visit);
    INFO("lsqr");
    visit(scl::lsqr);
}

template <class Value>
double distance(const std::vector<Value>& x, const eigen_vector<Value>& from) {
    return static_cast<double>((eigen(x) - from).norm() / from.norm());
}

} // namespace test
