// The graph algorithms, and the SpMV that an iteration of PageRank is held against.
#include "known_graph.hpp"
#include "peers/graph_peer.hpp"

namespace bench {
namespace {

using scl::detail::join;
using shared_graph = std::shared_ptr<const known_graph>;

constexpr int pagerank_iterations = 20;

prepared_graph sparsecl_graph(const shared_graph& known) {
    using values = std::function<std::vector<double>()>;
    const auto latest = std::make_shared<values>();
    const auto keep = [latest](auto result) {
        result.context().finish();
        *latest = [kept = std::make_shared<decltype(result)>(std::move(result))] {
            return scl::map<double>({"length", "x < 0 ? INFINITY : (double)x"}, *kept).to_host();
        };
    };
    return {[=](std::size_t source) { keep(scl::bfs(known->a, source)); },
            [=](std::size_t source) { keep(scl::shortest_paths(known->a, source)); },
            [=](std::size_t iterations) {
                auto result =
                    scl::pagerank(known->a, {.tolerance = 0, .max_iterations = iterations});
                require(result.iterations == iterations, "PageRank stopped early");
                keep(std::move(result.ranks));
            },
            [=] { keep(scl::connected_components(known->a).labels); },
            [=] { return scl::count_triangles(known->a); },
            [=] { return (*latest)(); }};
}

timed_call searches(const shared_graph& known, const prepared_graph& graph, bool is_weighted) {
    const auto search = is_weighted ? graph.shortest_paths : graph.bfs;
    for (const std::size_t source : known->sources) {
        search(source);
        known->check_paths(graph.result(), source, is_weighted);
    }
    return {.enqueue =
                [=] {
                    for (const std::size_t source : known->sources) search(source);
                },
            .parts = static_cast<int>(known->sources.size())};
}

void add_algorithms(const scl::context& ctx, const named_matrix& a, const std::string& library,
                    prepared_graph (*prepare)(const shared_graph&)) {
    const auto add = [&](const char* operation, auto checked_call) {
        add_benchmark(join({operation, "/", a.name, "/", library}), a.set, [=]() -> timed_call {
            const shared_graph known = operands_for<known_graph>(ctx, a);
            return checked_call(known, prepare(known));
        });
    };
    add("bfs", [](const auto& known, const auto& graph) { return searches(known, graph, false); });
    add("sssp", [](const auto& known, const auto& graph) { return searches(known, graph, true); });
    add("pagerank", [](const auto& known, const auto& graph) -> timed_call {
        graph.pagerank(pagerank_iterations - 1);
        const std::vector<double> before = graph.result();
        graph.pagerank(pagerank_iterations);
        known->check_pagerank_step(before, graph.result());
        return {.enqueue = [=] { graph.pagerank(pagerank_iterations); },
                .parts = pagerank_iterations};
    });
    add("components", [](const auto& known, const auto& graph) -> timed_call {
        graph.components();
        require(graph.result() == known->labels, "wrong components");
        return {graph.components};
    });
    add("triangles", [](const auto& known, const auto& graph) -> timed_call {
        require(graph.triangles() == known->triangles(), "a wrong count");
        return {graph.triangles};
    });
}

} // namespace

void add_graph(const scl::context& ctx, const named_matrix& a) {
    add_algorithms(ctx, a, "sparsecl-csr", sparsecl_graph);
    add_benchmark("graph-transpose/" + a.name + "/sparsecl-csr", a.set, [=]() -> timed_call {
        return {[known = operands_for<known_graph>(ctx, a)] {
                    scl::detail::transpose_pattern(
                        scl::detail::storage_of(known->a).arrays().pattern);
                },
                [ctx] { ctx.finish(); }};
    });
#ifdef WITH_CUSPARSE
    for (const auto& peer : cusparse_spmv<double>(ctx.device().name, {}))
        add_benchmark(join({"pagerank/", a.name, "/", peer.name}), a.set, [=]() -> timed_call {
            const shared_graph known = operands_for<known_graph>(ctx, a);
            const prepared<double> product = peer.prepare(known->given);
            product.enqueue();
            require(relative_distance(product.result(), known->given.product()) < 1e-12,
                    "a wrong product");
            return {product.enqueue, product.wait};
        });
#endif
#ifdef WITH_GRAPHBLAS
    note_graphblas_version();
    add_algorithms(ctx, a, "graphblas",
                   [](const shared_graph& known) { return graphblas_graph(known->given); });
#endif
}

} // namespace bench
