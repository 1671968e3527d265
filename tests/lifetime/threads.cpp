// Built with ThreadSanitizer. Threads work in contexts of their own, and then share one in turns.
// Then the library starts its own.
#include <sparsecl/sparsecl.hpp>

#include <future>
#include <iostream>

namespace scl = sparsecl;

namespace {

/// The matrix that maps 1 to b gives it back.
bool solves(const scl::csr_matrix<float>& a, float scale) {
    const scl::context& ctx = a.context();
    const scl::vector wanted(ctx, std::vector(a.rows(), scale));
    scl::vector<float> b(ctx, a.rows());
    scl::vector<float> x(ctx, a.rows());
    scl::multiply(a.to_dense(), wanted, b);
    scl::cg(scl::transposed(a), b, x, scl::ic0(a), {.tolerance = 1e-5});
    scl::axpby(-1, wanted, 1, x);
    return scl::norm2(x) < 1e-3F * scl::norm2(wanted);
}

template <class Work>
bool in_four_threads(Work work) {
    std::vector<std::future<bool>> threads;
    for (const float scale : {1.F, 2.F, 3.F, 4.F})
        threads.push_back(std::async(std::launch::async, work, scale));
    return std::ranges::count_if(threads, [](auto& thread) { return thread.get(); }) == 4;
}

} // namespace

// Drivers order their own threads in ways that the sanitizer cannot see.
extern "C" const char* __tsan_default_options() { // NOLINT(bugprone-reserved-identifier)
    return "ignore_noninstrumented_modules=1 halt_on_error=1";
}

int main() try {
    const auto host = scl::model_problem<float>("poisson2d:8");
    // These are the process's first calls to OpenCL.
    const bool apart = in_four_threads([&](float scale) {
        return solves({scl::context(), host}, scale);
    });

    const scl::csr_matrix shared(scl::context(), host);
    std::mutex turn;
    const bool together = in_four_threads([&](float scale) {
        const std::vector handles(2, shared.context()); // copying needs no turn
        const std::lock_guard lock(turn);
        return handles.back() == shared.context() && solves(shared, scale);
    });

    const scl::csr_matrix large(shared.context(), scl::model_problem<float>("poisson2d:160"));
    const bool analysed = scl::cholesky(large, {.threads = 4}).summary().entries > large.nnz();
    std::cout << "apart: " << apart << ", together: " << together << ", analysed: " << analysed
              << '\n';
    return apart && together && analysed ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
