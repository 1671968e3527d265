// Solves Poisson's equation on a cube over all ranks. Usage: mpiexec -n RANKS mpi_poisson [SIDE]
#include "models/slab.hpp"

#include <sparsecl/distributed/distributed.hpp>

#include <iostream>

namespace scl = sparsecl;
namespace dist = sparsecl::distributed;

namespace {

bool solve(std::size_t side) {
    const dist::communicator comm; // MPI_COMM_WORLD, and a device for each rank
    const auto rows = dist::partition::even(comm, side * side * side);
    dist::matrix a(rows, rows, models::laplacian_rows(static_cast<std::int64_t>(side), rows));
    a.optimize();
    const dist::vector b(rows, std::vector(rows.count(), 1.0));
    dist::vector<double> x(rows);

    const dist::amg m(a);
    const scl::solve_report report = scl::cg(a, b, x, m);
    if (comm.rank() == 0)
        std::cout << "device: " << comm.context().device().name << "\nranks: " << comm.size()
                  << '\n'
                  << to_string(m.summary()) << "iterations: " << report.iterations
                  << "\nresidual: " << report.residual << '\n';
    return report.converged();
}

} // namespace

int main(int argc, char** argv) {
    int thread_level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
    int status = 2;
    try {
        status = solve(argc > 1 ? std::stoul(argv[1]) : 48) ? 0 : 1;
    } catch (const std::exception& failure) { // every rank gets here, or none
        std::cerr << failure.what() << '\n';
    }
    MPI_Finalize();
    return status;
}
