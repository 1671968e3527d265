// Faults that users have met in other libraries' solvers, each in every type, and with every
// solver or in every format.
#include "support/formats.hpp"
#include "support/systems.hpp"

using scl::solve_options;
using test::format_rules;
using test::in_each_format;
using test::on_device;
using test::solve;

namespace {

const solve_options loose{.tolerance = 1e-5};

template <class Types>
struct systems {
    using value = typename Types::value;
    using index = typename Types::index;
    using host = scl::host_csr<value, index>;

    /// `entry(i, j)` is 0 where none is stored.
    template <class Entry>
    static host square(int n, Entry entry) {
        std::vector<scl::detail::triplet<value, index>> entries;
        for (int i = 0; i < n; ++i)
            for (int j = 0; j < n; ++j)
                if (const int number = entry(i, j); number != 0)
                    entries.push_back({i, j, test::number<value>(number)});
        const auto size = static_cast<std::size_t>(n);
        return scl::detail::assemble(size, size, entries);
    }
    static host band(int n, int middle, int beside) {
        return square(n, [&](int i, int j) {
            return i == j ? middle : std::abs(i - j) == 1 ? beside : 0;
        });
    }
    static std::vector<value> seeded(std::size_t n) { return test::random(1).values<value>(n); }
    static std::vector<value> pair(int first, int second) {
        return {test::number<value>(first), test::number<value>(second)};
    }
};

template <class Value>
bool are_near(const std::vector<Value>& x, const std::vector<Value>& expected) {
    return test::distance<Value>(x, test::eigen(expected)) < 1e-4;
}

} // namespace

TEMPLATE_LIST_TEST_CASE("no solver trips over luck, limits, scale or a null space",
                        "[solver][pitfalls]", test::solver_types) {
    using make = systems<TestType>;
    using value = typename make::value;
    const auto identity = on_device(make::band(2, 1, 0));
    const auto singular = on_device(make::band(2, 1, -1));
    const auto rod = make::band(200, 2, -1);
    const auto b = make::seeded(200);
    test::for_each_solver([&](const auto& solver) {
        scl::vector x(test::context(), make::pair(3, 4));
        CHECK(solver(identity, x.clone(), x, loose).iterations == 0);
        CHECK(solve(solver, identity, make::pair(3, 4), loose).iterations == 1);
        CHECK(solver(identity, scl::vector<value>(test::context(), 2), x).converged());
        CHECK(x.to_host() == make::pair(0, 0));

        const auto cut =
            solve(solver, on_device(rod), b, solve_options{.max_iterations = 25, .restart = 30});
        CHECK(cut.status == scl::solve_status::iteration_limit);
        CHECK(test::eigen(cut.x).allFinite());
        CHECK(std::abs(cut.residual / test::relative_residual(rod, b, cut.x) - 1) < 1e-2);

        const solve_options constants{.tolerance = 1e-5,
                                      .null_space = scl::null_space::constants()};
        CHECK(are_near(solve(solver, singular, make::pair(2, -2), constants).x, make::pair(1, -1)));
        const auto hopeless = solve(solver, singular, make::pair(1, 1), constants);
        CHECK((!hopeless.converged() && test::eigen(hopeless.x).allFinite()));

        const auto easy = make::band(200, 4, -1);
        const std::size_t usual = solve(solver, on_device(easy), b, loose).iterations;
        for (const float factor : {0x1p80F, 0x1p-80F}) {
            auto scaled = easy;
            scaled.values = test::to_std<value>(test::eigen(easy.values) * value(factor));
            const auto scaled_b = test::to_std<value>(test::eigen(b) * value(factor));
            CHECK(solve(solver, on_device(scaled), b, loose).iterations == usual);
            CHECK(solve(solver, on_device(easy), scaled_b, loose).iterations == usual);
        }
    });
}

TEMPLATE_LIST_TEST_CASE("no format hides a pivot, an approximation or a stale value",
                        "[triangles][pitfalls]", test::solver_types) {
    using make = systems<TestType>;
    using value = typename make::value;
    in_each_format(make::band(2, 0, 1), [](const format_rules&, const auto& a) {
        CHECK_REFUSED(scl::pivot_error, "row 0", scl::ilu0(a));
        CHECK_REFUSED(scl::pivot_error, "row 0", scl::jacobi(a));
        CHECK_REFUSED(scl::pivot_error, "row 0", scl::triangular_solver(a, scl::triangle::lower));
    });
    in_each_format(make::band(50, 4, -1), [](const format_rules&, const auto& a) {
        CHECK(solve(scl::cg, a, make::seeded(50), scl::ilu0(a), loose).iterations == 1);
    });
    in_each_format(make::band(2, 2, 0), [](const format_rules&, auto& a) {
        scl::ilu0 m(a);
        scl::scale_rows(scl::vector(test::context(), make::pair(2, 2)), a);
        CHECK(are_near(solve(scl::cg, a, make::pair(4, 4), m, loose).x, make::pair(1, 1)));
        m.refresh(a);
        scl::vector<value> z(test::context(), make::pair(4, 4));
        m(z, z);
        CHECK(z.to_host() == make::pair(1, 1));
    });
}

TEMPLATE_LIST_TEST_CASE("factorisations take an arrow, and duplicates in reversed columns",
                        "[triangles][pitfalls]", test::solver_types) {
    using make = systems<TestType>;
    using value = typename make::value;
    // With the long row last there is no fill, so IC(0) is exact.
    const auto arrow = on_device(make::square(600, [](int i, int j) {
        return i == j ? (i == 599 ? 600 : 2) : i == 599 || j == 599 ? 1 : 0;
    }));
    CHECK(
        solve(scl::cg, arrow, make::seeded(600), scl::ic0(arrow), solve_options{.tolerance = 1e-4})
            .iterations == 1);

    const auto untidy = on_device(typename make::host{
        2, 2, {0, 3, 5}, {1, 0, 0, 1, 0}, {value(1), value(1), value(3), value(4), value(1)}});
    CHECK((untidy.to_host() == make::band(2, 4, 1)));
    scl::vector z(test::context(), make::pair(6, 9));
    const scl::ilu0 exact(untidy);
    exact(z, z);
    CHECK(are_near(z.to_host(), make::pair(1, 2)));
}

TEMPLATE_LIST_TEST_CASE("coarsening does not stall on rows of the identity", "[amg][pitfalls]",
                        test::solver_types) {
    using make = systems<TestType>;
    const auto fixed_ends = make::square(400, [](int i, int j) {
        if (i % 20 == 0 || j % 20 == 0) return i == j ? 1 : 0;
        return i == j ? 2 : std::abs(i - j) == 1 ? -1 : 0;
    });
    for (const auto& given : {fixed_ends, make::band(400, 3, 0)}) {
        const auto a = on_device(given);
        const auto found = solve(scl::cg, a, make::seeded(400), scl::amg(a), loose);
        CHECK((found.converged() && found.iterations < 15));
    }
}

TEST_CASE("no operation takes operands from two contexts", "[solver][pitfalls]") {
    const auto host = test::laplacian<double>(3);
    const scl::context other(test::context().device());
    const scl::csr_matrix foreign(other, host);
    scl::vector<double> here(test::context(), {1, 2, 3}), there(other, {1, 2, 3});
    scl::dense_matrix<double> block_here(test::context(), 3, 2), block_there(other, 3, 2);
    const auto check = [](const std::function<void()>& mixed) {
        CHECK_REFUSED(scl::invalid_argument, "different contexts", mixed());
    };
    in_each_format(host, [&](const format_rules&, auto& a) {
        check([&] { scl::multiply(a, there, here); });
        check([&] { scl::multiply(scl::transposed(a), here, there); });
        check([&] { scl::multiply(a, block_there, block_here); });
        check([&] { a.refresh(foreign); });
    });
    const auto a = on_device(host);
    test::for_each_solver([&](const auto& solver) {
        check([&] { solver(a, there, here); });
        check([&] { solver(foreign, here.clone(), here); });
        check([&] { solver(a, here.clone(), here, scl::jacobi(foreign)); });
    });
    check([&] { scl::multiply(scl::semirings::min_plus(), a, there, here); });
    check([&] { scl::amg(a).refresh(foreign); });
    check([&] { scl::ilu0(a).refresh(foreign); });
    CHECK((here.to_host() == std::vector{1., 2., 3.} && there.to_host() == here.to_host()));
}
