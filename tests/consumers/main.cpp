// A user's program. Exits with 0 if it gets the right answer.
#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace scl = sparsecl;

#ifdef WITH_SECOND_UNIT
bool solves_on_own_queue();
#endif

int main() try {
    const scl::context ctx;
    const scl::csr_matrix a(ctx, scl::model_problem<float>("poisson2d:2"));
    const scl::vector<float> x(ctx, {1, 2, 3, 4});
    scl::vector<float> y(ctx, 4);
    scl::multiply(a, x, y);
    bool right = y.to_host() == std::vector<float>{-1, 3, 7, 11};
    // Links CLBlast, without the time that its kernels take to build.
    scl::multiply(scl::dense_matrix<float>(ctx, 4, x.size() - 4), x.view(0, 0), y);
    right = right && scl::norm1(y) == 0;
#ifdef WITH_SECOND_UNIT
    right = right && solves_on_own_queue();
#endif
    return right ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
