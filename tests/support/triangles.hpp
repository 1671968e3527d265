// Matrices that triangular solves and factorisations are stable on, and the schedules to try them
// in.
#pragma once

#include "factorisations.hpp"
#include "files.hpp"
#include "formats.hpp"
#include "products.hpp"

namespace test {

/// Calls `run` in the device's own schedule, and then in the others that it can take.
template <class Run>
void in_each_schedule(Run run) {
    scl::detail::device_tuning& shapes = scl::detail::state_of(context()).tuning;
    const scl::detail::device_tuning own = shapes;
    const std::shared_ptr<void> restore(nullptr, [&](void*) { shapes = own; });
    const auto run_with = [&](const char* name, bool may_wait, std::size_t patience,
                              std::size_t narrow_level) {
        INFO(name);
        shapes.groups_may_wait = may_wait;
        shapes.patience = patience;
        shapes.narrow_level = narrow_level;
        run();
    };
    run();
    if (!own.has_gpu_shapes()) return;
    run_with("by levels", false, 0, 0);
    if (own.groups_may_wait || own.patience != 0) run_with("giving up at once", false, 1, 0);
    run_with("in batches", false, 0, 1'000'000);
    // PoCL's threads run a group to its end, so there groups may wait too.
    const bool is_pocl = context().device().name.starts_with("pthread");
    if (is_pocl || own.groups_may_wait) run_with("waiting, without tiles", true, 0, 0);
    if (is_pocl) run_with("waiting, in tiles", true, 0, 1);
}

/// `a` with a full diagonal that dominates its rows and its columns, and values that round.
template <class Value, class Index>
scl::host_csr<Value, Index> dominant(const scl::host_csr<Value, Index>& a) {
    using real = scl::detail::real_of<Value>;
    std::vector<scl::detail::triplet<Value, Index>> entries;
    std::vector<real> sums(a.rows, 1);
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (const Index j : columns_of(a, i)) {
            const Value value = a.values[k++] / real{7};
            if (static_cast<std::size_t>(j) != i)
                entries.push_back({static_cast<Index>(i), j, value});
            for (const std::size_t end : {i, static_cast<std::size_t>(j)})
                sums[end] += std::abs(value);
        }
    for (std::size_t i = 0; i < a.rows; ++i)
        entries.push_back({static_cast<Index>(i), static_cast<Index>(i),
                           sums[i] * number<Value>(i % 3 == 0 ? -1 : 1, 1)});
    return scl::detail::assemble(a.rows, a.cols, entries);
}

/// The entries (i, j) that `positions` lists through its argument, and the same turned round.
template <class Positions>
scl::host_csr<double> symmetric_pattern(std::size_t n, Positions positions) {
    std::vector<scl::detail::triplet<double, std::int32_t>> entries;
    positions([&](std::size_t i, std::size_t j) {
        entries.push_back({static_cast<std::int32_t>(i), static_cast<std::int32_t>(j), 0});
        entries.push_back({static_cast<std::int32_t>(j), static_cast<std::int32_t>(i), 0});
    });
    return dominant(with_new_values(scl::detail::assemble(n, n, entries), 1));
}

/// Hermitian and positive definite.
template <class Value, class Index = std::int32_t>
scl::host_csr<Value, Index> definite(std::size_t n) {
    const auto a = dominant(uneven<Value, Index>(n));
    eigen_matrix<Value> sum = eigen(a);
    sum += sum.adjoint().eval();
    sum.diagonal() = sum.diagonal().cwiseAbs().template cast<Value>();
    return from_eigen<Value, Index>(sum.sparseView());
}

template <class Value>
double rounding() {
    return std::numeric_limits<scl::detail::real_of<Value>>::epsilon();
}

/// Checks that m(r, z) is `inverse` r, also in place and on strided views.
template <class Value, class Preconditioner>
void check_applies(const Preconditioner& m, const eigen_matrix<Value>& inverse) {
    const auto n = static_cast<std::size_t>(inverse.rows());
    const std::vector<Value> r = random(5).values<Value>(n);
    const eigen_vector<Value> expected = inverse * eigen(r);
    scl::vector<Value> z(context(), std::vector(n, poison<Value>()));
    m(scl::vector(context(), r), z);
    CHECK((eigen(z.to_host()) - expected).norm() <= 100 * rounding<Value>() * expected.norm());

    const auto apart = scl::vector<Value>(context(), 2 * n + 1).view(1, n, 2);
    apart.set_values(r);
    m(apart, apart);
    CHECK(apart.to_host() == z.to_host());
}

/// Calls visit(a) for each public matrix that is square and has no zero on its diagonal.
template <class Visit>
void for_each_full_diagonal(Visit visit) {
    std::size_t visited = 0;
    for_each_public_matrix([&](const auto& a) {
        if (a.rows != a.cols) return;
        for (Eigen::Index i = 0; i < eigen(a).rows(); ++i)
            if (std::abs(eigen(a).coeff(i, i)) == 0) return;
        visit(a);
        ++visited;
    });
    CHECK(visited > 20);
}

} // namespace test
