// Counts the programs that are being compiled, on a line of the terminal that other output erases.
#pragma once

#include "standard_streams.hpp"

#include <sparsecl/opencl/context.hpp>

#include <cstdio>
#include <iostream>

namespace tool {

class compile_progress : std::streambuf {
public:
    explicit compile_progress(const sparsecl::context& ctx) : ctx_(ctx) {
        if (!errors_go_to_terminal()) return;
        // A stream flushes the one that it is tied to before it writes.
        std::cout.tie(&eraser_);
        std::cerr.tie(&eraser_);
        ctx.on_compile([this] {
            shown_ =
                std::fprintf(stderr, "\rcompiling kernels, which are then cached: %d", ++count_);
        });
    }
    compile_progress(const compile_progress&) = delete;
    compile_progress& operator=(const compile_progress&) = delete;
    ~compile_progress() override {
        compile_progress::sync();
        ctx_.on_compile({});
        std::cout.tie(nullptr);
        std::cerr.tie(&std::cout);
    }

private:
    int sync() override {
        if (shown_ > 0) std::fprintf(stderr, "\r%*s\r", std::exchange(shown_, 0), "");
        return 0;
    }

    sparsecl::context ctx_;
    std::ostream eraser_{this};
    int count_ = 0;
    /// The characters on the line.
    int shown_ = 0;
};

} // namespace tool
