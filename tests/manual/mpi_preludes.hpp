// The objects that the page on MPI uses without declaring them. See preludes.hpp.
#pragma once

#include "fragments.hpp"

#include <models/slab.hpp>
#include <sparsecl/distributed/distributed.hpp>

namespace manual {

struct mpi_md {
    static constexpr std::size_t side = 8;
    scl::distributed::partition parts =
        scl::distributed::partition::even(scl::distributed::communicator(), side* side* side);
    std::size_t my_row_count = parts.count();
    scl::host_csr<double, std::int64_t> my_rows = models::laplacian_rows(side, parts);
    std::vector<double> my_values = std::vector(my_row_count, 1.0);
};

inline int run_all(std::initializer_list<fragment> fragments) {
    MPI_Init(nullptr, nullptr);
    if (!run_each(fragments)) MPI_Abort(MPI_COMM_WORLD, 1);
    return MPI_Finalize();
}

} // namespace manual
