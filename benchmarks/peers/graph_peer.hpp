// What an implementation of the graph algorithms hands to the benchmarks.
#pragma once

#include "peers.hpp"

namespace bench {

/// On a symmetric matrix with positive values. Each call waits.
struct prepared_graph {
    std::function<void(std::size_t source)> bfs;
    std::function<void(std::size_t source)> shortest_paths;
    /// With a damping of 0.85.
    std::function<void(std::size_t iterations)> pagerank;
    std::function<void()> components;
    std::function<std::int64_t()> triangles;
    /// The latest call's value for each vertex: infinity if it was not reached, or the least vertex
    /// of its component.
    std::function<std::vector<double>()> result;
};

/// SuiteSparse:GraphBLAS, on all host cores.
prepared_graph graphblas_graph(const problem<double>& a);
void note_graphblas_version();

} // namespace bench
