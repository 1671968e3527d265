// Compiles as it is, and with each MISTAKE gives a short concept error.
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
    scl::cg(a, x, x);
#elif MISTAKE == 6
    (void)scl::transpose(x);
#endif
}
