// What the direct solvers say of matrices that they cannot factorise, and of the public ones.
#include "support/direct.hpp"
#include "support/files.hpp"
#include "support/grids.hpp"

#include <sparsecl/automatic/keys.hpp>

using test::context;
using test::on_device;
using test::sparse;

namespace {

template <class Call>
std::size_t failing_row(Call call) {
    try {
        call();
    } catch (const scl::pivot_error& failure) {
        return failure.row();
    }
    return SIZE_MAX;
}

template <class Value, class Index>
void check_public(const scl::host_csr<Value, Index>& host, const std::string& name) {
    // SciPy's splu refuses these too, but for the last, which is skew-symmetric of odd order.
    const bool is_singular =
        scl::detail::is_listed(name, "Erdos971, bcspwr10, ca-GrQc, rajat01, zenios, plsk1919");
    const auto a = on_device(host);
    if (name == "NotreDame_www" ||
        name == "ca-AstroPh") { // whose factors would take minutes on a CPU
        CHECK_REFUSED(scl::pivot_error, "singular by the places", scl::lu(a));
        return;
    }
    const std::vector b = test::to_std<Value>(
        test::eigen(host) * test::eigen(test::random(1).values<Value>(host.rows)));
    const auto chosen = test::solve(scl::solve, a, b, scl::settings("solver=direct"));
    CHECK(chosen.converged());
    CHECK(test::backward_error(host, b, chosen.x) < 1e-14);
    if (is_singular) {
        CHECK_REFUSED(scl::pivot_error, "singular", scl::lu(a));
        return;
    }
    const std::vector<Value> ones(host.rows, 1);
    scl::vector x(context(), ones);
    CHECK(scl::lu(a).solve(x, x).converged());
    CHECK(test::backward_error(host, ones, x.to_host()) < 1e-14);
}

} // namespace

TEST_CASE("a singular matrix is refused, even where rounding hides its zero pivot", "[direct]") {
    test::random random(1);
    const auto floating = on_device(test::neumann_grid(50, [&] {
                                        return 0.1 + static_cast<double>(random.below(100)) / 77;
                                    }).a);
    CHECK_REFUSED(scl::pivot_error, "singular", scl::cholesky(floating));
    CHECK_REFUSED(scl::pivot_error, "singular", scl::ldlt(floating));
    CHECK_REFUSED(scl::pivot_error, "singular", scl::lu(floating));
    CHECK_REFUSED(scl::pivot_error, "singular", scl::lu(floating, {.single_precision = true}));

    // A queue's generator, whose null vector decays so that no pivot need be small.
    test::entry_list<double> queue;
    for (std::size_t i = 0; i + 1 < 200; ++i)
        for (const auto& [from, to, rate] : {std::tuple(i, i + 1, 0.3), {i + 1, i, 0.7}})
            queue.add(to, from, rate), queue.add(from, from, -rate);
    CHECK_REFUSED(scl::pivot_error, "singular", scl::lu(on_device(queue.sum(200))));

    const auto with_empty_row = on_device(sparse<double>({{2, 0, 1}, {0, 0, 0}, {1, 0, 2}}));
    CHECK(failing_row([&] { return scl::cholesky(with_empty_row); }) == 1);
    CHECK(failing_row([&] { return scl::ldlt(with_empty_row); }) == 1);
    CHECK(failing_row([&] { return scl::lu(with_empty_row); }) == 1);
    const auto repeated = on_device(sparse<double>({{0, 0, 5}, {1, 2, 0}, {2, 4, 0}}));
    const std::size_t row = failing_row([&] { return scl::lu(repeated); });
    CHECK((row == 1 || row == 2));
    CHECK_REFUSED(scl::pivot_error, "singular",
                  scl::lu(on_device(sparse<double>({{0, 0}, {0, 0}}))));
}

TEST_CASE("a singular matrix that is accepted solves the systems that have solutions", "[direct]") {
    test::linear_problem s = test::neumann_grid(30);
    s.b.front() = 1;
    s.b.back() = -1;
    const scl::cholesky factors(on_device(s.a), {.accepts_singular = true});
    CHECK(factors.summary().singular_row.has_value());
    scl::vector<double> x(context(), s.b.size());
    CHECK(factors.solve(scl::vector(context(), s.b), x).converged());
    CHECK(test::relative_residual(s.a, s.b, x.to_host()) < 1e-13);
    CHECK(scl::norm_inf(x) < 10);

    s.b.back() = 0;
    const scl::solve_report report = factors.solve(scl::vector(context(), s.b), x);
    CHECK(!report.converged());
    test::check_contains(report.advice, "b seems not to be in its range");
    CHECK_REFUSED(scl::pivot_error, "singular", factors.log_determinant());
}

TEST_CASE("input that does not suit a direct solver is refused with its cause", "[direct]") {
    const auto of = [](const std::vector<std::vector<double>>& rows) {
        return on_device(sparse(rows));
    };
    const auto indefinite = of({{1, 0, 0}, {0, -1, 0}, {0, 0, 1}});
    CHECK_REFUSED(scl::pivot_error, "row 1 (counted from 0): the matrix is not positive",
                  scl::cholesky(indefinite));
    CHECK_REFUSED(scl::invalid_argument, "use lu", scl::ldlt(of({{1, 2}, {3, 1}})));
    CHECK_REFUSED(scl::invalid_argument, "store both", scl::cholesky(of({{2, 0}, {1, 2}})));
    CHECK_REFUSED(scl::dimension_error, "square", scl::lu(of({{1, 2}})));
    for (const double bad : {std::nan(""), HUGE_VAL}) {
        CHECK_REFUSED(scl::pivot_error, "row 1", scl::lu(of({{1, 0}, {2, bad}})));
        CHECK_REFUSED(scl::pivot_error, "not finite", scl::cholesky(of({{1, bad}, {bad, 1}})));
    }
    CHECK_REFUSED(scl::dimension_error, "not 2", scl::lu(indefinite, {.permutation = {0, 1}}));
    CHECK_REFUSED(scl::invalid_argument, "more than once",
                  scl::lu(indefinite, {.permutation = {0, 1, 1}}));
    CHECK_REFUSED(scl::invalid_argument, "does not exist",
                  scl::lu(indefinite, {.permutation = {0, -1, 1}}));

    const scl::ldlt factors(indefinite);
    scl::vector<double> x(context(), std::vector{7.0, 7.0});
    CHECK_REFUSED(scl::dimension_error, "3 equations", factors.solve(x, x));
    CHECK(x.to_host() == std::vector{7.0, 7.0});
    scl::vector<double> poisoned(context(), std::vector{1.0, std::nan(""), 1.0});
    CHECK(factors.solve(poisoned, poisoned).status == scl::solve_status::not_finite);

    const scl::lu empty(on_device(scl::host_csr<double>{}));
    scl::vector<double> none(context(), 0);
    CHECK(empty.solve(none, none).converged());
    CHECK(empty.log_determinant().log_magnitude == 0);
}

TEST_CASE("every public matrix is solved to a backward error of 1e-14", "[data][direct]") {
    std::size_t count = 0;
    for (const char* folder : {"matrices", "systems/public"})
        for (const auto& path : test::files_in(test::data_folder() / folder, ".gz")) {
            const std::string name = path.stem().stem().string();
            if (name.ends_with("_b")) continue;
            INFO(name);
            tool::input_stream stream(path.string());
            scl::detail::matrix_market::reader reader(stream, "");
            if (reader.is_complex())
                check_public(reader.read_csr<test::complex_double, std::int32_t>(), name);
            else if (const auto a = reader.read_csr<double, std::int32_t>(); a.rows == a.cols)
                check_public(a, name);
            ++count;
        }
    CHECK(count > 40);
}

TEST_CASE("a singular graph's x does not stray along null vectors, in any numbering",
          "[data][direct]") {
    const auto graph = on_device(test::read_gzipped<double>(test::real_matrix_path("ca-GrQc")));
    test::random random(1);
    std::vector<std::int32_t> order(graph.rows());
    std::iota(order.begin(), order.end(), 0);
    for (int trial = 0; trial < 40; ++trial) {
        for (std::size_t i = 1; i < order.size(); ++i)
            std::swap(order[i], order[random.below(i + 1)]);
        const auto a = scl::permute(graph, scl::vector(context(), order));
        const scl::vector known(context(), random.values<double>(a.rows()));
        const auto check = [&](const auto& factors) {
            scl::vector<double> x(context(), a.rows());
            scl::multiply(a, known, x);
            CHECK(factors.solve(x, x).converged());
            CHECK(scl::norm1(x) < 30 * scl::norm1(known));
        };
        CAPTURE(trial);
        check(scl::ldlt(a, {.accepts_singular = true}));
        if (trial % 4 == 0) check(scl::lu(a, {.accepts_singular = true}));
    }
}
