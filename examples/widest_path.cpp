// A graph algorithm of your own: how much can flow from one vertex to each other along one path?
#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace scl = sparsecl;

int main() try {
    const scl::context ctx;
    // Entry (i, j) is the capacity of the pipe from i to j.
    const scl::csr_matrix pipes(
        ctx, scl::host_csr<float>{4, 4, {0, 2, 4, 5, 5}, {1, 2, 2, 3, 3}, {5, 2, 4, 1, 3}});

    // A path is as wide as its narrowest pipe, and the widest path counts.
    const scl::semiring widest(scl::monoids::max(), {"narrower", "fmin(x, y)"});
    scl::sparse_vector<float> changed(ctx, pipes.rows(), {0}, {INFINITY});
    scl::sparse_vector<float> widths = changed.clone();
    while (changed.nnz() != 0)
        changed = scl::accumulate(scl::ops::max(), scl::multiply(widest, changed, pipes), widths);

    const scl::host_sparse_vector<float> found = widths.to_host();
    for (std::size_t k = 1; k < found.indices.size(); ++k)
        std::cout << "0 to " << found.indices[k] << ": " << found.values[k] << '\n';
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
