// The tool's commands. Each returns the exit status.
#pragma once

#include "inputs.hpp"
#include "structure.hpp"

#include <sparsecl/sparsecl.hpp>

#include <unistd.h>

#include <iostream>

namespace tool {

namespace scl = sparsecl;

template <class Work>
double seconds_for(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Value>
void print_heading(const scl::csr_matrix<Value>& a, const inputs& given) {
    std::cout << "device: " << a.context().device().name << '\n'
              << "matrix: " << a.rows() << " x " << a.cols() << ", " << a.nnz() << " entries, "
              << given.type() << '\n';
}

/// Leaves A x in y.
template <class Value>
void print_product_time(const scl::csr_matrix<Value>& a, const scl::vector<Value>& x,
                        scl::vector<Value>& y) {
    const auto seconds_each = [&](int calls) {
        return seconds_for([&] {
                   for (int i = 0; i < calls; ++i) scl::multiply(a, x, y);
                   a.context().finish();
               }) /
               calls;
    };
    seconds_each(1); // builds the kernel
    const double seconds =
        seconds_each(static_cast<int>(std::clamp(0.05 / seconds_each(1), 1.0, 500.0)));
    const std::size_t bytes = (a.nnz() + a.rows() + a.cols()) * sizeof(Value) +
                              (a.nnz() + a.rows()) * sizeof(std::int32_t);
    std::cout << "csr product: " << seconds * 1e6 << " us, "
              << static_cast<double>(bytes) / seconds / 1e9 << " GB/s\n";
}

template <class Value>
void write_if_asked(const arguments& args, const scl::vector<Value>& result) {
    if (const auto path = args.text("-o")) scl::write_matrix_market(*path, result.to_host());
}

inline int list_devices() {
    const std::vector<scl::device_info> all = scl::devices();
    const auto& chosen =
        scl::detail::select_device(all, scl::detail::environment("SPARSECL_DEVICE"));
    for (std::size_t i = 0; i < all.size(); ++i) {
        const scl::device_info& device = all[i];
        std::cout << (device.id == chosen.id ? "* " : "  ") << i << ": " << device.name << " ("
                  << device.platform << ", driver " << device.driver << ")\n     "
                  << (device.is_gpu ? "GPU, " : "not a GPU, ") << device.compute_units
                  << " compute units, " << (device.memory_bytes >> 20U) << " MiB, "
                  << (device.has_fp64 ? "float and double\n" : "float only\n");
    }
    return 0;
}

template <class Value>
int info(inputs& given) {
    const scl::context ctx;
    const scl::host_csr<Value> host = given.matrix<Value>();
    const scl::csr_matrix a(ctx, host);
    print_heading(a, given);
    std::cout << "symmetry: " << symmetry_of(host) << '\n';
    print_row_lengths(std::cout, host);
    print_spy_plot(std::cout, host);
    scl::vector<Value> y(ctx, a.rows());
    print_product_time(a, given.vector<Value>(ctx, a.cols()), y);
    return 0;
}

template <class Value>
int spmv(inputs& given, const arguments& args) {
    const std::string format = args.choice("--format", {"csr"});
    const scl::context ctx;
    const scl::csr_matrix a(ctx, given.matrix<Value>());
    const auto x = given.vector<Value>(ctx, a.cols());
    scl::vector<Value> y(ctx, a.rows());
    print_heading(a, given);
    std::cout << "format: " << format << '\n';
    print_product_time(a, x, y);
    std::cout << "norm: " << scl::norm2(y) << '\n';
    write_if_asked(args, y);
    return 0;
}

inline std::string_view advice_for(scl::solve_status status) {
    switch (status) {
    case scl::solve_status::iteration_limit: return "raise --max-iterations, or loosen --tol";
    case scl::solve_status::breakdown: return "the matrix is singular or not definite";
    case scl::solve_status::stagnation: return "rounding allows no smaller residual; loosen --tol";
    default: return "the input holds NaN or infinity, or the iteration overflowed";
    }
}

template <class Value>
int solve(inputs& given, const arguments& args) {
    const std::string solver = args.choice("--solver", {"cg"});
    const std::string preconditioner = args.choice("--precond", {"jacobi", "none"});
    scl::solve_options options;
    options.tolerance = args.amount("--tol", given.type() == "float" ? 1e-4 : options.tolerance);
    options.max_iterations = args.amount("--max-iterations", options.max_iterations);
    if (isatty(STDERR_FILENO) != 0)
        options.progress = [](std::size_t iterations, double residual) {
            std::cerr << "iteration " << iterations << ", residual " << residual << "\x1b[K\r";
        };

    const scl::context ctx;
    const scl::csr_matrix a(ctx, given.matrix<Value>());
    const auto b = given.vector<Value>(ctx, a.rows());
    scl::vector<Value> x(ctx, a.cols());
    print_heading(a, given);
    std::cout << "solver: " << solver << ", preconditioner " << preconditioner << '\n';

    scl::solve_report report;
    const double seconds = seconds_for([&] {
        report = preconditioner == "jacobi" ? scl::cg(a, b, x, scl::jacobi(a), options)
                                            : scl::cg(a, b, x, options);
    });
    if (options.progress) std::cerr << "\x1b[K";
    std::cout << "status: " << to_string(report.status) << '\n'
              << "iterations: " << report.iterations << '\n'
              << "residual: " << report.residual << '\n'
              << "seconds: " << seconds << " (with any kernel builds)\n";
    write_if_asked(args, x);
    if (report.converged()) return 0;

    const std::string_view symmetry = symmetry_of(a.to_host());
    std::cerr << "sparsecl: not converged: ";
    if (symmetry == "symmetric" || symmetry == "hermitian" ||
        report.status == scl::solve_status::not_finite)
        std::cerr << advice_for(report.status) << '\n';
    else
        std::cerr << "cg needs a symmetric or Hermitian matrix, and this one is " << symmetry
                  << '\n';
    return 1;
}

} // namespace tool
