// The matching of greatest product, and the factorisations' options that permute.
#include "support/grids.hpp"
#include "support/systems.hpp"

#include <sparsecl/orderings/matching.hpp>

#include <numeric>

TEST_CASE("the matching has the greatest product of any permutation", "[host]") {
    constexpr std::size_t n = 6;
    test::random random(3);
    for (int trial = 0; trial < 200; ++trial) {
        std::vector rows(n, std::vector<double>(n));
        for (auto& row : rows)
            for (double& entry : row)
                entry = random.below(2) == 0 ? 0 : static_cast<double>(random.below(1000)) - 300;
        const auto product = [&](const std::vector<std::size_t>& row_of) {
            double all = 1;
            for (std::size_t j = 0; j < n; ++j) all *= std::abs(rows[row_of[j]][j]);
            return all;
        };
        std::vector<std::size_t> order(n);
        std::iota(order.begin(), order.end(), 0);
        double best = 0;
        do best = std::max(best, product(order));
        while (std::next_permutation(order.begin(), order.end()));

        const scl::detail::matching found(test::sparse<double, std::int64_t>(rows));
        REQUIRE(std::is_permutation(order.begin(), order.end(), found.row_of.begin()));
        CHECK(product(found.row_of) >= best * (1 - 1e-12));
        double largest = 0;
        for (std::size_t at = 0; at < n * n; ++at)
            largest = std::max(largest,
                               std::abs(rows[at / n][at % n]) *
                                   std::exp(found.row_price[at / n] + found.column_price[at % n]));
        CHECK((best == 0 || std::abs(largest - 1) < 1e-12));
    }
}

TEST_CASE("a chain does not make the matching quadratic, or its scaling overflow", "[host]") {
    constexpr int n = 100'000;
    std::vector<scl::detail::triplet<double, std::int64_t>> entries;
    for (int i = 0; i < n; ++i)
        for (int j = std::max(i - 1, 0); j < std::min(i + 2, n); ++j)
            entries.push_back({i, j, j < i ? -2.0 : 1.0});
    scl::detail::matching found(scl::detail::assemble(n, n, entries));
    found.drop_prices_beyond(200);
    CHECK(std::set(found.row_of.begin(), found.row_of.end()).size() == n);
    CHECK(test::eigen(found.column_price).cwiseAbs().maxCoeff() <= 200);
}

TEMPLATE_LIST_TEST_CASE("matched and reordered factors without dropping are the inverse",
                        "[triangles]", test::solver_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    // A grid with its rows rotated, so that the whole diagonal is zero, and scaled unevenly.
    const auto grid = test::on_device(test::hermitian<value, index>("box27:3"));
    const auto small = test::on_device(test::hermitian<value, index>("poisson2d:6"));
    std::vector<index> rotated(small.rows());
    std::iota(rotated.begin(), rotated.end(), 0);
    const scl::vector in_order(test::context(), rotated);
    std::rotate(rotated.begin(), rotated.begin() + 15, rotated.end());
    auto a = scl::permute(small, scl::vector(test::context(), rotated), in_order);
    std::vector<value> scales(a.rows());
    for (std::size_t i = 0; i < scales.size(); ++i) scales[i] = test::number<value>(1 << i % 9, 1);
    scl::scale_columns(scl::vector(test::context(), scales), a);

    const auto check_inverts = [](const auto& m, const auto& matrix) {
        const scl::vector wanted(test::context(), test::random(2).values<value>(matrix.rows()));
        scl::vector<value> x(test::context(), matrix.rows());
        scl::multiply(matrix, wanted, x);
        m(x, x);
        CHECK(test::distance(x.to_host(), test::eigen(wanted.to_host()).eval()) < 1e-3);
    };
    CHECK_THROWS_AS(scl::ilu0(a), scl::pivot_error);
    scl::ilut exact(a, {0, 40}, {.reorder = true, .match = true});
    check_inverts(exact, a);
    check_inverts(scl::iluk(a, 40, {.multicolour = true, .reorder = true, .match = true}), a);
    scl::scale_rows(scl::vector(test::context(), scales), a);
    exact.refresh(a);
    check_inverts(exact, a);
    check_inverts(scl::iluk(grid, 40, {.reorder = true}), grid);
    CHECK_REFUSED(scl::invalid_argument, "symmetry", scl::ic0(grid, {.match = true}));
    CHECK_REFUSED(scl::invalid_argument, "multicolour",
                  scl::block_ilu(grid, 9, {.multicolour = true}));
}

TEST_CASE("reordering gives a shuffled chain the exact factors of a band", "[triangles]") {
    std::vector<int> order(50);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    const auto a = scl::permute(test::on_device(test::laplacian<double>(50)),
                                scl::vector(test::context(), order));
    const std::vector b(50, 1.0);
    CHECK(test::solve(scl::cg, a, b, scl::ic0(a)).iterations > 5);
    CHECK(test::solve(scl::cg, a, b, scl::ic0(a, {.reorder = true})).iterations == 1);
    CHECK(test::solve(scl::gmres, a, b, scl::block_ilu(a, 50, {.reorder = true})).iterations == 1);
}
