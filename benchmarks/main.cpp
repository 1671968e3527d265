// Usage: sparsecl_benchmarks [Google Benchmark's options] [SET]... [MODEL:N]... [FOLDER]...
// docs/performance.md describes the sets.
#include "harness.hpp"

#include <iostream>
#include <set>

namespace bench {
namespace {

constexpr int repetitions = 5;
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
    std::vector<bench::named_matrix> graphs;
    const std::vector<std::string> words(argv + 1, argv + argc);
    std::set<std::string> described;
    for (const auto& a : bench::load(words)) {
        if (described.insert(a.name).second)
            benchmark::AddCustomContext("size of " + a.name,
                                        sparsecl::detail::join({a.matrix->rows, " ", a.matrix->cols,
                                                                " ", a.matrix->nnz()}));
        const bool is_for_all = a.set == "real" || a.set == "other";
        if (is_for_all || a.set.starts_with("large") || a.set == "blocks") {
            bench::add_spmv(ctx, a);
            if (!a.is_varied()) bench::add_semiring(ctx, a);
            bench::add_spmm(ctx, a);
        }
        if (is_for_all || a.set.starts_with("product") || a.set == "memory")
            bench::add_spgemm(ctx, a);
        if (is_for_all || a.set.starts_with("solve")) triangles.push_back(a);
        if (a.set.starts_with("krylov")) bench::add_krylov(ctx, a);
        if (a.set == "graph") graphs.push_back(a);
    }
    bench::add_trsv(ctx, triangles);
    if (std::count(words.begin(), words.end(), "amg") != 0) bench::add_amg(ctx);
    for (const auto& a : graphs) bench::add_graph(ctx, a);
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
