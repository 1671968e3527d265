// The stream on which cuSPARSE and cuBLAS run, and its calls captured as a graph.
#pragma once

#include "cuda.hpp"

#include <chrono>

namespace bench::cuda {

/// The default stream cannot be captured. This one keeps its order with the copies on that.
inline cudaStream_t stream() {
    static cudaStream_t made = nullptr;
    if (made == nullptr) check(cudaStreamCreate(&made));
    return made;
}

/// Returns what replays the calls that `enqueue` makes. They must have run once before.
inline std::function<void()> captured(const std::function<void()>& enqueue) {
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed));
    std::string failure;
    try {
        enqueue();
    } catch (const std::runtime_error& reason) {
        failure = reason.what();
    }
    cudaGraph_t raw = nullptr;
    if (cudaStreamEndCapture(stream(), &raw) != cudaSuccess)
        throw refusal(std::string("no graph: ") + cudaGetErrorString(cudaGetLastError()));
    const std::shared_ptr<CUgraph_st> graph(raw, cudaGraphDestroy);
    if (!failure.empty()) throw refusal("no graph: " + failure);
    return [ready = owned(cudaGraphInstantiateWithFlags, cudaGraphExecDestroy, graph.get(), 0)] {
        check(cudaGraphLaunch(ready.get(), stream()));
    };
}

/// The time of some calls in a graph, by which to choose among ways to do one thing.
inline std::chrono::steady_clock::duration trial_time(const std::function<void()>& enqueue) {
    enqueue();
    const std::function<void()> replay = captured([&] {
        for (int call = 0; call < 20; ++call) enqueue();
    });
    const auto time = [&] {
        const auto start = std::chrono::steady_clock::now();
        replay();
        wait();
        return std::chrono::steady_clock::now() - start;
    };
    return std::min({time(), time(), time()});
}

} // namespace bench::cuda
