// A user's program over MPI, which needs no launcher for one rank.
#include <sparsecl/distributed/vector.hpp>

int main(int argc, char** argv) try {
    namespace dist = sparsecl::distributed;
    MPI_Init(&argc, &argv);
    const dist::vector x(dist::partition(dist::communicator(), 2), std::vector{3.F, 4.F});
    const float norm = dist::norm2(x);
    MPI_Finalize();
    return norm == 5 ? 0 : 1;
} catch (const std::exception&) {
    return 2;
}
