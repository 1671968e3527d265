// Minimum degree and nested dissection: their fill, their time on awkward graphs, and their
// sameness.
#include "support/direct.hpp"

#include <Eigen/SparseCholesky>

using test::on_device;

namespace {

/// Definite, with an edge from each vertex i to neighbour(i), if that is another vertex.
template <class Neighbour>
scl::host_csr<double> graph_of(std::size_t n, Neighbour neighbour) {
    test::entry_list<double> entries;
    for (std::size_t i = 0; i < n; ++i) {
        entries.add(i, i, 1);
        for (const std::size_t j : neighbour(i)) {
            if (j >= n || j == i) continue;
            entries.add_both(i, j, -1);
            entries.add(i, i, 1);
            entries.add(j, j, 1);
        }
    }
    return entries.sum(n);
}

template <class Ordering>
std::size_t eigen_fill(const scl::host_csr<double>& a) {
    using matrix = Eigen::SparseMatrix<double>;
    const Eigen::SimplicialLLT<matrix, Eigen::Lower, Ordering> factors(matrix(test::eigen(a)));
    return static_cast<std::size_t>(factors.matrixL().nestedExpression().nonZeros());
}

} // namespace

TEST_CASE("the orderings have the fill that they say, and no more than Eigen's", "[direct]") {
    const auto host = scl::model_problem<double>("poisson3d:18");
    const auto a = on_device(host);
    const auto fill_of = [&](const scl::vector<std::int32_t>& order) {
        const std::vector rows = order.to_host();
        const scl::cholesky factors(a, {.permutation = {rows.begin(), rows.end()}});
        test::check_factors(factors, host, 1e-13);
        const std::size_t entries = factors.summary().entries;
        CHECK(entries == eigen_fill<Eigen::NaturalOrdering<int>>(scl::permute(a, order).to_host()));
        return entries;
    };
    const std::size_t eigens = eigen_fill<Eigen::AMDOrdering<int>>(host);
    const std::size_t greedy = fill_of(scl::minimum_degree(a));
    const std::size_t dissected = fill_of(scl::nested_dissection(a));
    CHECK(greedy < eigens / 10 * 11);
    CHECK(dissected < eigens);
    CHECK(scl::cholesky(a).summary().entries == dissected);
    CHECK(scl::cholesky(a, {.ordering = scl::fill_ordering::minimum_degree}).summary().entries ==
          greedy);
    CHECK(scl::nested_dissection(on_device(scl::host_csr<double>{})).size() == 0);
}

TEST_CASE("nested dissection orders the middle of a chain last", "[direct][small]") {
    constexpr int n = 301; // so long that the device coarsens it
    const auto chain = graph_of(n, [](std::size_t i) { return std::array{i + 1}; });
    std::vector order = scl::nested_dissection(on_device(chain)).to_host();
    CHECK(std::abs(order.back() - n / 2) < n / 5);
    std::sort(order.begin(), order.end());
    CHECK((order.front() == 0 && order.back() == n - 1 &&
           std::unique(order.begin(), order.end()) == order.end()));
}

TEST_CASE("the number of threads changes no bit", "[direct]") {
    const auto host = scl::model_problem<double>("poisson2d:200");
    const auto with = [&](std::size_t threads) {
        return test::check_factors(scl::cholesky(on_device(host), {.threads = threads}), host,
                                   1e-11);
    };
    CHECK(with(1) == with(7));
}

TEST_CASE("chains, stars, dense rows and scattered graphs take no quadratic time or fill",
          "[direct]") {
    constexpr std::size_t n = 200'000; // at which that would be many minutes
    using list = std::vector<std::size_t>;
    const auto [name, neighbour] = GENERATE(table<std::string, std::function<list(std::size_t)>>(
        {{"chain", [](std::size_t i) { return list{i + 1}; }},
         {"star", [](std::size_t) { return list{0}; }},
         {"stars of 400", [](std::size_t i) { return list{i % 500, i < 500 ? i + 1 : i}; }},
         {"hubs on a chain", [](std::size_t i) { return list{i + 1, i % 50}; }},
         {"dense rows", [](std::size_t i) { return list{i + 1, 0, n / 2, n - 1}; }},
         {"pairs", [](std::size_t i) { return list{i ^ 1U}; }},
         {"tree", [](std::size_t i) { return list{i / 2}; }},
         {"no edges", [](std::size_t) { return list{}; }}}));
    INFO(name);
    const auto host = graph_of(n, neighbour);
    for (const auto ordering :
         {scl::fill_ordering::automatic, scl::fill_ordering::minimum_degree}) {
        const scl::cholesky factors(on_device(host), {.ordering = ordering});
        CHECK(factors.summary().entries < (name == "hubs on a chain" ? 55 : 7) * n);
        test::check_factors(factors, host, 1e-9);
    }
}
