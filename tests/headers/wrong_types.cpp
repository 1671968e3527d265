// Compiles as it is, and with each MISTAKE gives a short error. One that is marked SAYS has
// those words, and any other names a concept at the mistake's own line.
#include <sparsecl/sparsecl.hpp>

namespace scl = sparsecl;

void use([[maybe_unused]] const scl::csr_matrix<int>& whole_numbers,
         [[maybe_unused]] const scl::csr_matrix<float>& a,
         [[maybe_unused]] scl::vector<double>& x) {
#if MISTAKE == 1
    using wrong = scl::vector<long double>;
#elif MISTAKE == 2
    using wrong = scl::csr_matrix<double, unsigned>;
#elif MISTAKE == 3
    (void)scl::read_matrix_market<bool>("a.mtx");
#elif MISTAKE == 4
    (void)scl::ilu0<int>(whole_numbers);
#elif MISTAKE == 5
    scl::cg(a, x, x); // 5 SAYS a must be a sparse matrix on the device
#elif MISTAKE == 6
    (void)scl::transpose(x);
#elif MISTAKE == 7
    std::vector<float> host;
    scl::cg(a, host, host); // 7 SAYS copies a std::vector to the device
#elif MISTAKE == 8
    std::vector<float> host;
    scl::solve(a, x, host); // 8 SAYS copies a std::vector to the device
#elif MISTAKE == 9
    scl::solve(scl::host_csr<double>{}, x, x); // 9 SAYS csr_matrix(ctx, host) copies one there
#elif MISTAKE == 10
    scl::cg(scl::cast<double>(a), x, x, "amg"); // 10 SAYS m must be a preconditioner
#endif
}
