// Usage: at_exit global|static|leaked|exit|worker|late|dense
// Ends with objects alive and work still queued. Drivers tear themselves down at exit too.
#include <sparsecl/dense/dense_multiply.hpp>
#include <sparsecl/dense/vector_operations.hpp>

#include <dlfcn.h>

#include <future>
#include <optional>
#include <thread>

namespace scl = sparsecl;

namespace {

/// Constructed before the driver is loaded, and so destroyed after the driver's own statics.
std::optional<scl::vector<float>> global;
scl::vector<float>* leaked = nullptr;

bool is_driver_gone = false;

/// Work from a static's destructor is refused.
struct late_user {
    ~late_user() {
        is_driver_gone = true;
        if (!is_on) return;
        try {
            scl::fill(*global, 2);
        } catch (const std::exception& refusal) {
            if (std::string_view(refusal.what()).starts_with("the process is exiting")) return;
        }
        std::_Exit(3);
    }
    bool is_on = false;
} late;

void keep_busy(scl::vector<float>& x) {
    for (int step = 0; step < 20; ++step) scl::fill(x, 1);
    scl::axpby(2, x, 3, x);
}

} // namespace

/// Stands before the loader's, for CLBlast too. Most drivers survive a late call most of the time.
extern "C" cl_int clReleaseProgram(cl_program program) {
    if (is_driver_gone) std::_Exit(4);
    return reinterpret_cast<decltype(&clReleaseProgram)>(dlsym(RTLD_NEXT, __func__))(program);
}

int main(int argc, char** argv) try {
    constexpr std::size_t size = 1U << 22U;
    const std::string_view way = argc > 1 ? argv[1] : "";
    if (way == "global") {
        keep_busy(global.emplace(scl::context(), size));
    } else if (way == "static") {
        static scl::vector<float> x(scl::context(), size);
        keep_busy(x);
    } else if (way == "leaked") {
        leaked = new scl::vector<float>(scl::context(), size);
        keep_busy(*leaked);
    } else if (way == "exit") {
        scl::vector<float> x(scl::context(), size);
        keep_busy(x);
        std::exit(0);
    } else if (way == "worker") {
        global.emplace(scl::context(), size);
        static std::promise<void> queued;
        std::thread([] {
            keep_busy(*global);
            queued.set_value();
            std::this_thread::sleep_for(std::chrono::hours(1));
        }).detach();
        queued.get_future().wait();
    } else if (way == "late") {
        keep_busy(global.emplace(scl::context(), size));
        late.is_on = true;
    } else if (way == "dense") {
        const scl::context ctx;
        scl::vector<float> y(ctx, 8);
        scl::multiply(scl::dense_matrix<float>(ctx, 8, 8), scl::vector<float>(ctx, 8), y);
    } else {
        return 2;
    }
} catch (const std::exception&) {
    return 1;
}
