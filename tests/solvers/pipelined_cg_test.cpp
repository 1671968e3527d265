// Pipelined CG takes the steps of CG, and reaches its accuracy.
#include "support/multigrid.hpp"

using test::on_device;

TEMPLATE_LIST_TEST_CASE("pipelined CG solves a small system, with and without a preconditioner",
                        "[solver][small]", test::solver_types) {
    using value = typename TestType::value;
    const auto host = test::hermitian<value, typename TestType::index>("poisson2d:5");
    const auto a = on_device(host);
    const std::vector<value> b = test::random(1).values<value>(host.rows);
    const test::eigen_vector<value> exact = test::inverse(test::eigen(host)) * test::eigen(b);
    const scl::solve_options options{.tolerance = 1e-5};
    for (const auto& found : {test::solve(scl::pipelined_cg, a, b, options),
                              test::solve(scl::pipelined_cg, a, b, scl::jacobi(a), options)})
        CHECK((found.converged() && test::distance(found.x, exact) < 1e-4));
}

TEST_CASE("pipelined CG gets as far as CG, in about as many iterations", "[solver]") {
    for (test::linear_problem given :
         {test::transport{60, 1}.by_elements(), test::penalty_grid(30, 1e20)})
        for (const double unit : {1.0, -1e100}) {
            given.for_each_entry([&](std::size_t, std::size_t, double& value) { value *= unit; });
            const auto a = on_device(given.a);
            const auto compare = [&](const auto&... m) {
                // Near rounding, it needs a second cycle.
                for (const auto& [tolerance, share] : {std::pair(1e-7, 1.1), {1e-12, 2.0}}) {
                    const scl::solve_options options{.tolerance = tolerance};
                    const auto plain = test::solve(scl::cg, a, given.b, m..., options);
                    const auto found = test::solve(scl::pipelined_cg, a, given.b, m..., options);
                    CHECK((found.converged() &&
                           test::error_of(found.x, given.solution()) < 1e3 * tolerance));
                    CHECK(static_cast<double>(found.iterations) <=
                          share * static_cast<double>(plain.iterations) + 2);
                }
            };
            compare();
            compare(scl::jacobi(a));
            compare(scl::amg(a, {.precision = unit > 0 ? scl::amg_precision::single
                                                       : scl::amg_precision::full}));
        }

    const auto a = on_device(test::transport{30, 1}.by_elements().a);
    const auto beyond = test::solve(scl::pipelined_cg, a, std::vector(a.rows(), 1.0),
                                    scl::solve_options{.tolerance = 0});
    CHECK((beyond.status == scl::solve_status::stagnation && beyond.residual < 1e-12));
}
