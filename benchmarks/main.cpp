// Usage: sparsecl_benchmarks [Google Benchmark's options] [--matrices=REGEX]
//                            [SET]... [MODEL:N]... [FOLDER]...
// docs/performance.md describes the sets.
#include "harness.hpp"

#include <iostream>
#include <set>

int main(int argc, char** argv) try {
    const sparsecl::context ctx = bench::start_run(argc, argv);

    bench::add_vector_operations(ctx);
    bench::add_operators(ctx);
    std::vector<bench::named_matrix> triangles;
    std::vector<bench::named_matrix> graphs;
    const std::vector<std::string> words(argv + 1, argv + argc);
    std::set<std::string> described;
    for (const auto& a : bench::load(words)) {
        if (described.insert(a.name).second)
            benchmark::AddCustomContext("size of " + a.name,
                                        sparsecl::detail::join({a.matrix->rows, " ", a.matrix->cols,
                                                                " ", a.matrix->nnz()}));
        const bool is_for_all = a.set == "real" || a.set == "other" || a.set == "mesh";
        if (is_for_all || a.set.starts_with("large") || a.set == "blocks") {
            bench::add_spmv(ctx, a);
            if (!a.is_brief()) bench::add_semiring(ctx, a);
            bench::add_spmm(ctx, a);
        }
        if (is_for_all || a.set.starts_with("product") || a.set == "memory")
            bench::add_spgemm(ctx, a);
        if (is_for_all || a.set.starts_with("solve")) triangles.push_back(a);
        if (a.set.starts_with("krylov")) bench::add_krylov(ctx, a);
        if (is_for_all || a.set == "numbering") bench::add_jacobi(ctx, a);
        if (a.set == "graph") graphs.push_back(a);
    }
    bench::add_trsv(ctx, triangles);
    if (std::count(words.begin(), words.end(), "amg") != 0) bench::add_amg(ctx);
    for (const auto& a : graphs) bench::add_graph(ctx, a);
    bench::add_reader();
    return bench::finish_run();
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
