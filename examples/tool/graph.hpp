// The tool's graph algorithms. Vertices are numbered from 1, as in the file.
#pragma once

#include "commands.hpp"

namespace tool {

inline arguments graph_arguments(std::string_view algorithm, std::span<char* const> words) {
    if (algorithm == "bfs") return {words, 1, 1, {"--type", "-o", "--source"}};
    if (algorithm == "sssp") return {words, 1, 1, {"--type", "-o", "--source"}, {"--abs"}};
    if (algorithm == "pagerank")
        return {words, 1, 1, {"--type", "-o", "--damping", "--tol", "--max-iterations"}};
    if (algorithm == "triangles" || algorithm == "components")
        return {words, 1, 1, {"--type", "-o"}};
    refuse({"graph needs one of bfs, sssp, pagerank, triangles and components before the matrix",
            algorithm.empty() ? "" : ", not ", algorithm});
}

/// Counted from 0.
inline std::size_t source_among(std::size_t vertices, const arguments& args) {
    const auto source = args.amount<std::size_t>("--source", 1);
    if (source == 0 || source > vertices)
        refuse({"the source cannot be ", source, ": the graph has ", vertices,
                " vertices, numbered from 1"});
    return source - 1;
}

template <class Value>
void report_paths(const scl::vector<Value>& lengths, const char* is_reached, const char* longest,
                  const arguments& args) {
    const auto reached =
        scl::select({"reached", is_reached}, lengths, std::numeric_limits<Value>::max());
    std::cout.precision(std::max(std::numeric_limits<Value>::digits10, 7));
    std::cout << "reached: " << reached.nnz() << '\n'
              << longest << ": " << scl::reduce(scl::monoids::max(), reached) << '\n';
    write_if_asked(args, lengths);
}

template <class Value>
void sssp(const scl::csr_matrix<Value>& a, const arguments& args) {
    using real = scl::detail::real_of<Value>;
    const std::size_t source = source_among(a.rows(), args);
    const auto search = [&](const scl::csr_matrix<real>& weights) {
        report_paths(scl::shortest_paths(weights, source), "isfinite(x)", "farthest", args);
    };
    constexpr bool is_real = std::same_as<Value, real>;
    if (args.has("--abs"))
        search(scl::map<real>({"magnitude", is_real ? "fabs(x)" : "hypot(x.x, x.y)"}, a));
    else if constexpr (is_real)
        search(a);
    else
        refuse({"shortest paths need real weights; --abs takes the magnitudes"});
}

template <class Value>
int pagerank(const scl::csr_matrix<Value>& a, const arguments& args) {
    scl::pagerank_options options;
    options.damping = args.amount("--damping", options.damping);
    options.max_iterations = args.amount("--max-iterations", options.max_iterations);
    if (args.has("--tol")) options.tolerance = args.amount("--tol", 0.0);
    const auto result = scl::pagerank<scl::detail::real_of<Value>>(a, options);
    std::cout << "iterations: " << result.iterations << "\nchange: " << result.change << '\n';
    write_if_asked(args, result.ranks, result.converged);
    if (result.converged) return 0;
    std::cerr << "sparsecl: PageRank did not converge within the iteration limit\n";
    return 1;
}

template <class Value>
int graph(std::string_view algorithm, inputs& given, const arguments& args) {
    // Of parallel edges, a path takes the lightest.
    const bool by_magnitude = args.has("--abs") || scl::detail::is_complex<Value>;
    using enum scl::duplicates;
    auto host = given.matrix<Value>(0, algorithm != "sssp" ? sum
                                       : by_magnitude      ? least_magnitude
                                                           : least);
    const device_context ctx;
    const scl::csr_matrix a(ctx, std::exchange(host, {}));
    scl::detail::require_square(a.rows(), a.cols(), "a graph");
    print_heading(a, given);
    if (algorithm == "pagerank") return pagerank(a, args);
    if (algorithm == "bfs") {
        report_paths(scl::bfs(a, source_among(a.rows(), args)), "x >= 0", "deepest", args);
    } else if (algorithm == "sssp") {
        sssp(a, args);
    } else if (algorithm == "triangles") {
        const std::int64_t triangles = scl::count_triangles(a);
        std::cout << "triangles: " << triangles << '\n';
        if (args.has("-o")) write_if_asked(args, scl::count_triangles_by_vertex(a));
    } else {
        const auto components = scl::connected_components(a);
        std::cout << "components: " << components.count << '\n';
        write_if_asked(args, scl::map({"from one", "x + 1"}, components.labels));
    }
    return 0;
}

} // namespace tool
