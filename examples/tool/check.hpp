// The tool's check: the library's self-test, as a report to paste into a bug report.
#pragma once

#include "commands.hpp"

#include <sparsecl/check/check_device.hpp>

#include <iomanip>

namespace tool {

inline void print_result(const scl::check_result& result) {
    std::cout << (result.is_right() ? "right" : "WRONG") << std::fixed << std::setprecision(1)
              << std::setw(9) << (result.seconds > 0 ? result.bytes / result.seconds / 1e9 : 0)
              << std::setprecision(3) << std::setw(10) << 1e3 * result.seconds << "  "
              << result.operation << (result.is_right() ? "" : ": ") << result.fault << std::endl;
}

inline int check(const arguments& args) {
    const device_context ctx;
    std::cout << scl::describe_device(ctx) << "\n          GB/s        ms  operation" << std::endl;
    const auto results =
        scl::check_device(ctx, {args.amount<std::size_t>("--entries", 0), print_result});
    const auto wrong = std::count_if(results.begin(), results.end(),
                                     [](const auto& result) { return !result.is_right(); });
    if (wrong == 0) {
        std::cout << "\nAll " << results.size() << " results are right.\n";
        return 0;
    }
    std::cout << '\n'
              << wrong << " of " << results.size()
              << " results are wrong. Please paste all of this into a bug report, and add the same "
                 "with SPARSECL_BACK_END=portable.\n";
    return 1;
}

} // namespace tool
