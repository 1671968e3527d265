// The graph algorithms on graphs whose answers are known. against_scipy.py has the public ones.
#include "support/sparse_vectors.hpp"

using test::context;

namespace {

using edge = scl::detail::triplet<double, std::int32_t>;

scl::csr_matrix<double> graph_of(std::size_t vertices, const std::vector<edge>& edges) {
    return {context(), scl::detail::assemble(vertices, vertices, edges)};
}

/// 0 -> 1 -> ... -> n - 1
std::vector<edge> path(std::int32_t n, double weight) {
    return test::tabulated(static_cast<std::size_t>(n - 1), [&](std::size_t i) {
        return edge{static_cast<std::int32_t>(i), static_cast<std::int32_t>(i + 1), weight};
    });
}

} // namespace

TEST_CASE("the algorithms follow the direction of the edges", "[graph][small]") {
    // A triangle with a shortcut, an edge of weight zero, a self-loop, and a vertex on its own.
    const auto a = graph_of(6, {{0, 1, 1}, {1, 2, 2}, {0, 2, 7}, {2, 3, 0}, {4, 0, 1}, {3, 3, 1}});
    CHECK(scl::bfs(a, 0).to_host() == std::vector{0, 1, 1, 2, -1, -1});
    CHECK(scl::bfs(scl::transposed(a), 1).to_host() == std::vector{1, 0, -1, -1, 2, -1});
    CHECK(scl::shortest_paths(a, 0).to_host() == std::vector{0., 1., 3., 3., HUGE_VAL, HUGE_VAL});
    CHECK(scl::count_triangles(a) == 1);
    const auto components = scl::connected_components(a);
    CHECK(components.count == 2);
    CHECK(components.labels.to_host() == std::vector{0, 0, 0, 0, 0, 5});
}

TEST_CASE("a grid has its closed forms, in other types and formats too", "[graph]") {
    constexpr std::size_t side = 23;
    const scl::ell_matrix a(
        scl::csr_matrix(context(), scl::model_problem<std::int32_t, std::int64_t>("poisson2d:23")));
    const auto steps = [](std::size_t i) { return static_cast<std::int64_t>(i / side + i % side); };
    CHECK(scl::bfs(a, 0).to_host() == test::tabulated(side * side, steps));
    CHECK(scl::shortest_paths(scl::map({"three", "3"}, a), 0).to_host() ==
          test::tabulated(side * side,
                          [&](std::size_t i) { return 3 * static_cast<double>(steps(i)); }));
    CHECK(scl::connected_components(a).count == 1);
}

TEST_CASE("cliques have their triangles", "[graph]") {
    std::vector<edge> edges;
    for (std::int32_t i = 0; i < 70; ++i)
        for (std::int32_t j = i < 60 ? 0 : 60; j <= i; ++j)
            edges.push_back((i + j) % 3 == 0 ? edge{i, j, 0} : edge{j, i, -1});
    const auto a = graph_of(71, edges);
    CHECK(scl::count_triangles(a) == 60 * 59 * 58 / 6 + 10 * 9 * 8 / 6);
    CHECK(scl::count_triangles_by_vertex(a).to_host() ==
          test::tabulated(71, [](std::size_t i) -> std::int64_t {
              return i < 60 ? 59 * 58 / 2 : i < 70 ? 9 * 8 / 2 : 0;
          }));
}

TEST_CASE("the components of long, shuffled paths take few rounds", "[graph]") {
    constexpr std::int32_t n = 30'000;
    std::vector<edge> edges = path(n, 1);
    edges.erase(edges.begin() + 1000);
    const auto shuffled = [](std::int32_t i) { return (i * 7919 + 5) % n; };
    for (edge& each : edges) each = {shuffled(each.row), shuffled(each.column), 1};
    const auto a = graph_of(n, edges);
    scl::start_profiling(context());
    const auto components = scl::connected_components(a);
    std::size_t rounds = 0;
    for (const auto& kernel : scl::stop_profiling(context()).kernels)
        if (kernel.name.ends_with("min, second")) rounds = kernel.count;
    CHECK((rounds > 1 && rounds < 30));

    std::array<std::int32_t, 2> least{n, n};
    for (std::int32_t i = 0; i < n; ++i)
        least[i > 1000 ? 1 : 0] = std::min(least[i > 1000 ? 1 : 0], shuffled(i));
    std::vector<std::int32_t> labels(n);
    for (std::int32_t i = 0; i < n; ++i)
        labels[static_cast<std::size_t>(shuffled(i))] = least[i > 1000 ? 1 : 0];
    CHECK(components.count == 2);
    CHECK(test::difference(components.labels.to_host(), labels).empty());
}

TEST_CASE("PageRank spreads what reaches a vertex without edges", "[graph]") {
    // r0 = (1 - d r0) / 2 for the single edge 0 -> 1.
    const auto a = graph_of(2, {{0, 1, -5}});
    const auto result = scl::pagerank(a, {.damping = 0.5});
    CHECK(result.converged);
    CHECK(std::abs(result.ranks.to_host()[0] - 0.4) < 1e-9);
    CHECK(std::abs(scl::pagerank<float>(a).ranks.to_host()[1] - 1.85 / 2.85) < 1e-5);
    const auto cut = scl::pagerank(a, {.max_iterations = 2});
    CHECK((!cut.converged && cut.iterations == 2));
    CHECK_REFUSED(scl::invalid_argument, "damping", scl::pagerank(a, {.damping = 1.5}));
    CHECK_REFUSED(scl::invalid_argument, "tolerance", scl::pagerank(a, {.tolerance = NAN}));
}

TEST_CASE("only a negative cycle that the source reaches is an error", "[graph][small]") {
    std::vector<edge> edges = path(12, -1);
    edges.insert(edges.end(), {{5, 2, 3}, {7, 7, 0}, {12, 13, -1}, {13, 12, -1}, {13, 0, 1}});
    const auto a = graph_of(14, edges);
    CHECK(scl::shortest_paths(a, 0).to_host() == test::tabulated(14, [](std::size_t i) {
              return i < 12 ? -static_cast<double>(i) : HUGE_VAL;
          }));
    CHECK_REFUSED(scl::negative_cycle_error, "negative cycle", scl::shortest_paths(a, 12));
    CHECK_REFUSED(scl::negative_cycle_error, "negative cycle",
                  scl::shortest_paths(graph_of(1, {{0, 0, -1}}), 0));
}

TEST_CASE("rounding makes no cycle negative", "[graph]") {
    test::random random(1);
    std::vector<edge> edges;
    double length = 0;
    for (std::int32_t i = 0; i < 60; ++i) {
        const double weight = 0.1 * static_cast<double>(random.below(99) + 1);
        edges.insert(edges.end(), {{i, i + 1, weight}, {i + 1, i, -weight}});
        length += weight;
    }
    CHECK(std::abs(scl::shortest_paths(graph_of(61, edges), 0).to_host().back() - length) < 1e-11);
    const auto far =
        graph_of(5, {{0, 1, 1e7}, {1, 2, 0.4}, {2, 3, 0.4}, {3, 4, 0.4}, {4, 1, -0.6}});
    CHECK(scl::shortest_paths(scl::cast<float>(far), 0).to_host()[1] == 1e7F);
}

TEST_CASE("PageRank in float converges at a hub", "[graph]") {
    constexpr std::int32_t n = 200'000;
    std::vector<edge> edges;
    for (std::int32_t i = 1; i < n; ++i) edges.insert(edges.end(), {{0, i, 1}, {i, 0, 1}});
    const auto result = scl::pagerank<float>(graph_of(n, edges));
    CHECK(result.converged);
    CHECK(std::abs(result.ranks.to_host()[0] - (0.85 + 0.15 / n) / 1.85) < 1e-4);
}

TEST_CASE("a negative cycle in a large graph is found in few rounds", "[graph]") {
    std::vector<edge> edges = path(20, 1);
    edges.insert(edges.end(),
                 {{19, 3, -16.5}, {4, 4, 0}, {5, 20, 0}, {20, 5, 0}, {0, 21, 0}, {21, 0, 0}});
    for (std::int32_t i = 1; i < 20; ++i)
        edges.insert(edges.end(), {{i, 30 + i, 0}, {30 + i, i, 0}});
    for (const bool is_reversed : {false, true}) {
        constexpr std::int32_t last = 4999;
        for (edge& each : edges)
            if (is_reversed) each = {last - each.row, last - each.column, each.value};
        const auto a = graph_of(last + 1, edges);
        scl::start_profiling(context());
        CHECK_REFUSED(scl::negative_cycle_error, "negative cycle",
                      scl::shortest_paths(a, is_reversed ? last : 0));
        std::size_t launches = 0;
        for (const auto& kernel : scl::stop_profiling(context()).kernels) launches += kernel.count;
        CHECK(launches < 2000);
    }
}

TEST_CASE("the algorithms refuse what is no graph, and take an empty one", "[graph]") {
    const scl::csr_matrix wide(context(), test::sparse<double>({{1, 2}}));
    CHECK_REFUSED(scl::dimension_error, "square", scl::bfs(wide, 0));
    CHECK_REFUSED(scl::dimension_error, "square", scl::shortest_paths(wide, 0));
    CHECK_REFUSED(scl::dimension_error, "square", scl::pagerank(wide));
    CHECK_REFUSED(scl::dimension_error, "square", scl::count_triangles(wide));
    CHECK_REFUSED(scl::dimension_error, "square", scl::connected_components(wide));
    for (const double weight : {std::nan(""), -HUGE_VAL})
        CHECK_REFUSED(scl::invalid_argument, "NaN or minus infinity",
                      scl::shortest_paths(graph_of(2, {{0, 0, 1}, {0, 1, weight}, {1, 0, 1}}), 0));

    const auto none = graph_of(0, {});
    CHECK_REFUSED(scl::invalid_argument, "outside a graph of 0", scl::bfs(none, 0));
    CHECK(scl::count_triangles(none) == 0);
    CHECK(scl::connected_components(none).count == 0);
    CHECK(scl::pagerank(none).converged);
    CHECK(scl::bfs(graph_of(2, {}), 1).to_host() == std::vector{-1, 0});
}

TEST_CASE("the zeros that a format adds are no edges", "[graph]") {
    // 0 -> 1 -> 2, and an edge of weight zero from 4 to 3.
    const scl::csr_matrix given(
        test::context(), scl::host_csr<double>{5, 5, {0, 1, 2, 2, 2, 3}, {1, 2, 3}, {5, 7, 0}});
    const auto check = [&](const auto& a) {
        CHECK(scl::without_added_zeros(a).to_host() == given.to_host());
        CHECK(scl::shortest_paths(a, 0).to_host() == std::vector{0., 5., 12., HUGE_VAL, HUGE_VAL});
        CHECK(scl::bfs(a, 4).to_host() == std::vector{-1, -1, -1, 1, 0});
        CHECK(scl::connected_components(a).count == 2);
        CHECK(scl::count_triangles(a) == 0);
        CHECK(scl::count_triangles_by_vertex(a).to_host() == std::vector<std::int64_t>(5));
        CHECK(scl::pagerank(a).ranks.to_host() == scl::pagerank(given).ranks.to_host());
    };
    const scl::bsr_matrix blocks(given, 3);
    const scl::bsr_matrix turned(scl::transposed(given), 2);
    check(blocks);
    check(scl::mcsr_matrix(given));
    check(scl::transposed(turned));
    check(scl::csr_matrix(scl::block_ell_matrix(scl::transpose(turned), 3)));
    check(scl::transpose(scl::transpose(blocks)));
}
