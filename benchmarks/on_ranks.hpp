// The start and end of a benchmark that runs under mpiexec.
#pragma once

#include <mpi.h>

#include <exception>
#include <iostream>

namespace bench {

/// Calls work() between MPI's start and end. An exception on one rank ends all, with status 2.
template <class Work>
void run_on_ranks(int& argc, char**& argv, Work work) {
    int thread_level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
    try {
        work();
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    MPI_Finalize();
}

} // namespace bench
