// Runs the manual's fragments, each over a fresh prelude: a struct with the objects that it uses.
#pragma once

#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace scl = sparsecl;

// A fragment may declare a name that its prelude has for another, and need not use its results.
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-variable"
#endif

namespace manual {

struct fragment {
    const char* place;
    void (*run)();
};

template <class Fragment>
void run() {
    Fragment().run();
}

/// Returns whether none threw.
inline bool run_each(std::initializer_list<fragment> fragments) {
    bool passed = true;
    for (const fragment& each : fragments) {
        std::cout << each.place << std::endl; // so that a crash shows its place
        try {
            each.run();
        } catch (const std::exception& failure) {
            std::cerr << each.place << ": " << failure.what() << '\n';
            passed = false;
        }
    }
    return passed;
}

} // namespace manual
