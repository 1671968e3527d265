// Usage: sparsecl_benchmarks [Google Benchmark's options] [SET]... [MODEL:N]... [FOLDER]...
// For SpMV, `large` is the large set and `blocks` the one with large dense cells. For sparse
// products, `product` is the product set and `memory` one much larger matrix. `solve` is for
// triangular solves, `krylov` for iterations, `amg` for multigrid and `graph` for graphs. A folder
// gives the real set: its matrices of over 50,000 entries.
#include "harness.hpp"

#include <tool/gzip_stream.hpp>

#include <future>
#include <iostream>
#include <set>

namespace bench {
namespace {

constexpr int repetitions = 7;
constexpr double batch_seconds = 0.01;

/// Only one benchmark's operands are on the device at a time.
struct current_benchmark {
    std::string name;
    timed_call call;
    int batch = 1;
    std::string failure;
};
current_benchmark current;
bool any_failed = false;

double seconds_per_call(const timed_call& call, int batch) {
    if (call.reset) call.reset();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < batch; ++i) call.enqueue();
    call.wait();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / batch;
}

void warm_up(const std::string& name, const std::function<timed_call()>& prepare) {
    current = {};
    current.name = name;
    current.call = prepare();
    // The first rounds also bring the clocks back up after the set-up.
    for (int round = 0; round < 3; ++round) {
        const double seconds = seconds_per_call(current.call, current.batch);
        if (!current.call.reset)
            current.batch = static_cast<int>(std::clamp(batch_seconds / seconds, 1.0, 1000.0));
        if (seconds > 10 * batch_seconds) break;
    }
}

using shared_matrix = std::shared_ptr<const scl::host_csr<double>>;

shared_matrix share(scl::host_csr<double> a) {
    return std::make_shared<const scl::host_csr<double>>(std::move(a));
}

void load_folder(const std::filesystem::path& folder, std::vector<named_matrix>& matrices) {
    const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
    for (const auto& path : files) {
        const std::string name = path.filename().string();
        if (!name.ends_with(".mtx") && !name.ends_with(".mtx.gz")) continue;
        tool::gzip_stream stream(path.string());
        scl::detail::matrix_market::reader reader(stream, path.string());
        if (reader.is_complex()) continue;
        const shared_matrix a = share(reader.read_csr<double, std::int32_t>());
        if (a->nnz() > 50'000) matrices.push_back({name.substr(0, name.rfind(".mtx")), "real", a});
    }
}

/// A 7-point stencil of dense cells, as in a discontinuous Galerkin code.
named_matrix dense_cells(std::size_t side, std::size_t nodes_an_edge) {
    auto a = scl::detail::models::stencil_pattern<double, std::int32_t>(
        {.corners = false, .unknowns = side}, nodes_an_edge, 1);
    a.values = random_vector<double>(a.nnz());
    return {scl::detail::join({"cells", side, ":", nodes_an_edge}), "blocks", share(std::move(a))};
}

std::vector<named_matrix> load(std::span<char* const> words) {
    std::vector<std::future<named_matrix>> models;
    const auto generate = [&](const std::string& name, const std::string& set) {
        models.push_back(std::async(std::launch::async, [=] {
            return named_matrix{name, set,
                                share(scl::model_problem<double>(
                                    name, {.symmetric_values = set.starts_with("krylov")}))};
        }));
    };
    std::vector<named_matrix> matrices;
    for (const std::string word : words) {
        if (word == "large")
            for (const char* name :
                 {"poisson3d:200", "box27:128", "fem3dof:64", "ragged27:150", "mesh3d:4000000",
                  "road:12000000", "circuit:6000000", "rmat:21"})
                generate(name, "large");
        else if (word == "product" || word == "solve")
            for (const char* name : {"poisson3d:128", "poisson2d:128", "box27:64", "fem3dof:32",
                                     "ragged27:64", "mesh3d:500000", "road:2000000", "rmat:15"})
                generate(name, word);
        else if (word == "krylov")
            for (const char* name : {"poisson3d:200", "box27:128", "fem3dof:64", "ragged27:150",
                                     "mesh3d:4000000", "poisson2d:128"})
                generate(name, word);
        else if (word == "graph")
            for (const char* name : {"rmat:22", "road:2000000", "poisson2d:1000"})
                generate(name, word);
        else if (word == "memory")
            generate("box27:128", "memory");
        else if (word == "blocks")
            for (const auto& [side, nodes] : {std::pair(2U, 120U), {8, 48}, {35, 18}, {64, 12}})
                models.push_back(std::async(std::launch::async, dense_cells, side, nodes));
        else if (std::filesystem::is_directory(word))
            load_folder(word, matrices);
        else if (word != "amg")
            generate(word, "other");
        if (word == "solve") generate("circuit:1000000", word);
        if (word == "krylov")
            for (const char* name : {"poisson3d:128", "poisson2d:128"})
                generate(name, "krylov-ic0");
    }
    for (auto& model : models) matrices.push_back(model.get());
    return matrices;
}

} // namespace

void add_benchmark(const std::string& name, const std::string& label,
                   std::function<timed_call()> prepare) {
    const auto measure = [name, label, prepare = std::move(prepare)](benchmark::State& state) {
        try {
            if (current.name != name) warm_up(name, prepare);
            while (current.failure.empty() && state.KeepRunning())
                state.SetIterationTime(seconds_per_call(current.call, current.batch) /
                                       current.call.parts);
            state.counters = current.call.counters;
        } catch (const refusal& reason) {
            current.failure = std::string("refused: ") + reason.what();
        } catch (const std::exception& failure) {
            any_failed = true;
            current.failure = failure.what();
        }
        state.SetLabel(label);
        if (!current.failure.empty()) state.SkipWithError(current.failure.c_str());
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns it
    benchmark::RegisterBenchmark(name.c_str(), measure)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(repetitions)
        ->ReportAggregatesOnly()
        ->Unit(benchmark::kMicrosecond);
}

} // namespace bench

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    const sparsecl::context ctx;
    benchmark::AddCustomContext("device", ctx.device().name);
    benchmark::AddCustomContext("driver", ctx.device().driver);

    bench::add_vector_operations(ctx);
    bench::add_operators(ctx);
    std::vector<bench::named_matrix> triangles;
    const auto words = std::span(argv, static_cast<std::size_t>(argc)).subspan(1);
    for (const auto& a : bench::load(words)) {
        const bool is_for_all = a.set == "real" || a.set == "other";
        if (is_for_all || a.set == "large" || a.set == "blocks") {
            bench::add_spmv(ctx, a);
            bench::add_semiring(ctx, a);
            bench::add_spmm(ctx, a);
        }
        if (is_for_all || a.set == "product" || a.set == "memory") bench::add_spgemm(ctx, a);
        if (is_for_all || a.set == "solve") triangles.push_back(a);
        if (a.set == "graph") bench::add_graph(ctx, a);
        if (a.set.starts_with("krylov")) bench::add_krylov(ctx, a);
    }
    bench::add_trsv(ctx, triangles);
    if (std::count(words.begin(), words.end(), std::string_view("amg")) != 0) bench::add_amg(ctx);
    bench::add_reader();
    benchmark::RunSpecifiedBenchmarks();
    bench::current = {};
    bench::latest_operands.reset();
    benchmark::ClearRegisteredBenchmarks();
    return bench::any_failed ? 1 : 0;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
