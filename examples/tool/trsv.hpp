// The tool's triangular solve.
#pragma once

#include "commands.hpp"

namespace tool {

template <class Value>
int trsv(inputs& given, const arguments& args) {
    if (args.has("--lower") == args.has("--upper"))
        refuse({"trsv needs one of --lower and --upper"});
    const auto host = given.system<Value>();
    const device_context ctx;
    scl::csr_matrix a(ctx, host.a);
    const auto b = scl::vector(ctx, given.right_side(host));
    scl::vector<Value> x(ctx, a.rows());
    print_heading(a, given);

    // The flags name A's triangle, which is the other one of its transpose.
    scl::detail::require_square(a.rows(), a.cols(), "a triangular solve");
    if (args.has("--transpose")) a = scl::transpose(a);
    const bool is_lower = args.has("--lower") != args.has("--transpose");
    const scl::triangular_solver solver(a, is_lower ? scl::triangle::lower : scl::triangle::upper,
                                        args.has("--unit") ? scl::diagonal::unit
                                                           : scl::diagonal::stored);
    std::cout << "levels: " << solver.levels() << '\n'
              << "time: " << 1e6 * seconds_per_call(ctx, [&] { solver.solve(b, x); }) << " us\n";
    const auto norm = scl::norm2(x);
    std::cout << "norm: " << norm << '\n';
    write_if_asked(args, x, std::isfinite(norm));
    if (std::isfinite(norm)) return 0;
    std::cerr << "sparsecl: the solution is not finite: it overflowed, or the input holds NaN or "
                 "infinity\n";
    return 1;
}

} // namespace tool
