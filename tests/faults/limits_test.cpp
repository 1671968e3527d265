// Devices that offer less than the one at hand.
#include "shim/shim.hpp"
#include "support/files.hpp"
#include "support/formats.hpp"
#include "support/systems.hpp"

// No kernel for float may so much as name the type double.
TEST_CASE("every kind of operation runs in float without fp64", "[faults]") {
    const scl::device_info& real = test::context().device();
    const shim::scoped_limits limits({.hidden_extensions = "cl_khr_fp64"});
    scl::device_info device;
    scl::detail::describe(real.id, device);
    const test::scoped_variable from_source("SPARSECL_CACHE", "off");
    const scl::context ctx(device);
    CHECK_REFUSED(scl::device_error, "Use float", scl::vector<double>(ctx, 1));

    const auto host = scl::model_problem<float>("poisson2d:12");
    const scl::csr_matrix a(ctx, host);
    const auto x = test::random(1).values<float>(host.rows);
    const auto b = test::to_std<float>(test::eigen(host) * test::eigen(x));
    const auto times = [&](const auto& matrix, const std::vector<float>& v) {
        scl::vector<float> y(ctx, host.rows);
        scl::multiply(matrix, scl::vector(ctx, v), y);
        return y.to_host();
    };
    test::for_each_format(a, [&](const auto&, auto& make) { CHECK(times(make(), x) == b); });
    CHECK(times(scl::multiply(scl::transposed(a), a), x) == times(a, b));

    const auto check = [&](const auto& solver, const auto& m) {
        const auto found = test::solve(solver, a, b, m, scl::solve_options{.tolerance = 1e-4});
        CHECK(test::relative_residual(host, b, found.x) < 2e-4);
    };
    test::for_each_solver([&](const auto& solver) { check(solver, scl::jacobi(a)); });
    check(scl::cg, scl::amg(a));
    check(scl::cg, scl::ldlt(a));
    check(scl::cg, scl::ic0(a, {.multicolour = true}));
    check(scl::cg, scl::block_jacobi(a, 3));

    CHECK(scl::bfs(a, 0).to_host().back() == 22);
    CHECK(scl::connected_components(a).count == 1);
    CHECK(scl::count_triangles(a) == 0);
    CHECK(scl::pagerank<float>(scl::multiply_elementwise(a, a), {.tolerance = 1e-4}).converged);
}

TEST_CASE("the widest types are multiplied within small groups and little local memory",
          "[faults]") {
    const auto [group_size, local_bytes] = GENERATE(
        table<std::size_t, std::size_t>({{1, 16'384}, {8, 4096}, {64, 16'384}, {256, 16'384}}));
    const shim::scoped_limits limits({.group_size = group_size, .local_bytes = local_bytes});
    const test::scoped_variable shapes("SPARSECL_PROFILE", "gpu");
    const auto host = test::hermitian<test::complex_double, std::int64_t>("poisson2d:7");
    const scl::csr_matrix a(scl::context(test::context().device()), host);
    const test::eigen_matrix<test::complex_double> dense = test::eigen(host);
    CHECK(test::eigen(scl::multiply(a, a).to_dense().to_host()).isApprox(dense * dense));
}
