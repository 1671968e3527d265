// The method by which everything is timed.
#include "harness.hpp"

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

void register_runs(const std::string& name, const std::string& label, int runs,
                   std::function<void(benchmark::State&)> body) {
    const auto measure = [label, body = std::move(body)](benchmark::State& state) {
        try {
            body(state);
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
        ->Repetitions(runs)
        ->ReportAggregatesOnly()
        ->Unit(benchmark::kMicrosecond);
}

} // namespace

void add_benchmark(const std::string& name, const std::string& label,
                   std::function<timed_call()> prepare) {
    register_runs(name, label, repetitions,
                  [name, prepare = std::move(prepare)](benchmark::State& state) {
                      if (current.name != name) warm_up(name, prepare);
                      while (current.failure.empty() && state.KeepRunning())
                          state.SetIterationTime(seconds_per_call(current.call, current.batch) /
                                                 current.call.parts);
                      state.counters = current.call.counters;
                  });
}

void add_single_run(const std::string& name, const std::string& label,
                    std::function<benchmark::UserCounters(const stopwatch&)> run) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns it
    register_runs(name, label, 1, [run = std::move(run)](benchmark::State& state) {
        current = {};
        state.counters = run([&](const std::function<void()>& call) {
            while (state.KeepRunning()) state.SetIterationTime(seconds_per_call({call}, 1));
        });
    });
}

scl::context start_run(int& argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    scl::context ctx;
    benchmark::AddCustomContext("device", ctx.device().name);
    benchmark::AddCustomContext("driver", ctx.device().driver);
    return ctx;
}

int finish_run() {
    for (const auto& [peer, version] : peer_versions)
        benchmark::AddCustomContext("version of " + peer, version);
    benchmark::RunSpecifiedBenchmarks();
    current = {};
    latest_operands.reset();
    benchmark::ClearRegisteredBenchmarks();
    return any_failed ? 1 : 0;
}

} // namespace bench
