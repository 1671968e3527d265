// CG with many iterations in a launch: its shapes, its long rows, and a device without room for it.
#include "support/grids.hpp"
#include "support/systems.hpp"

namespace {

/// A chain in which each of the first `hubs` unknowns is also coupled to every other one.
scl::host_csr<double> chain_with_hubs(int n, int hubs) {
    std::vector<scl::detail::triplet<double, int>> entries;
    const auto connect = [&](int i, int j, double c) {
        entries.insert(entries.end(), {{i, i, c}, {j, j, c}, {i, j, -c}, {j, i, -c}});
    };
    for (int i = 0; i < n; ++i) {
        entries.push_back({i, i, 0.125 + i % 3});
        if (i != 0) connect(i, i - 1, 4);
        for (int hub = 0; hub < std::min(hubs, i); ++hub)
            connect(i, hub, 1.0 / (1 + (i + hub) % 7));
    }
    return scl::detail::assemble(static_cast<std::size_t>(n), static_cast<std::size_t>(n), entries);
}

/// Returns the launches of the resident kernel.
std::size_t check_finds_x(const scl::context& ctx, const scl::host_csr<double>& host) {
    const auto wanted = test::random(1).values<double>(host.rows);
    const Eigen::VectorXd product = test::eigen(host) * test::eigen(wanted);
    const std::vector<double> b(product.begin(), product.end());
    const scl::csr_matrix a(ctx, host);
    const scl::jacobi m(a);
    test::solution<double> found;
    const std::size_t launches = test::launches_of("cg_iterate", ctx, [&] {
        found = test::solve(scl::cg, a, b, m, scl::solve_options{.tolerance = 1e-12});
    });
    CHECK(found.converged());
    CHECK(test::error_of(found.x, test::eigen(wanted)) < 1e-7);

    // A monitor ends a launch after each iteration, which must change nothing.
    const auto watched =
        test::solve(scl::cg, a, b, m,
                    scl::solve_options{.tolerance = 1e-12,
                                       .monitor = [](std::size_t, double) { return true; }});
    CHECK((watched.x == found.x && watched.iterations == found.iterations));
    return launches;
}

} // namespace

TEST_CASE("a few rows iterate within one launch", "[solver][small][gpu-shapes]") {
    CHECK(check_finds_x(test::context(), chain_with_hubs(1, 0)) == 1);
    CHECK(check_finds_x(test::context(), chain_with_hubs(8, 1)) == 1);
}

TEST_CASE("rows of any length iterate within a launch", "[solver][gpu-shapes]") {
    const int most =
        test::tuning().groups_can_meet ? 4'000 : static_cast<int>(test::tuning().group_size);
    for (const int n : {most / 3 + 1, most})
        for (const int hubs : {0, 1, 3})
            CHECK(check_finds_x(test::context(), chain_with_hubs(n, hubs)) != 0);
    // So many long rows are left to the steps.
    CHECK(check_finds_x(test::context(), chain_with_hubs(most, 20)) == 0);
}

TEST_CASE("CG goes on in steps if the device has no room for all groups", "[solver][gpu-shapes]") {
    scl::device_info boastful = test::context().device();
    boastful.compute_units *= 8;
    const scl::context ctx = test::context_with(boastful, test::tuning());
    const std::size_t rows =
        test::tuning().groups_can_meet ? 3000 * test::context().device().compute_units : 1000;
    const std::size_t launches = check_finds_x(ctx, chain_with_hubs(static_cast<int>(rows), 0));
    CHECK(launches == (test::tuning().groups_can_meet ? 1 : 0));
}
