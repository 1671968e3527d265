// Usage: at_exit global|static|leaked|exit
// Ends with objects alive and work still queued. Drivers tear themselves down at exit too.
#include <sparsecl/dense/vector_operations.hpp>

#include <optional>

namespace scl = sparsecl;

namespace {

/// Constructed before the driver is loaded, and so destroyed after the driver's own statics.
std::optional<scl::vector<float>> global;
scl::vector<float>* leaked = nullptr;

void keep_busy(scl::vector<float>& x) {
    for (int step = 0; step < 20; ++step) scl::fill(x, 1);
    scl::axpby(2, x, 3, x);
}

} // namespace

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
    } else {
        return 2;
    }
} catch (const std::exception&) {
    return 1;
}
