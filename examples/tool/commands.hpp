// The tool's commands that describe and multiply. Each returns the exit status.
#pragma once

#include "compile_progress.hpp"
#include "formats.hpp"
#include "inputs.hpp"
#include "structure.hpp"

#include <sparsecl/opencl/recorder.hpp>
#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace tool {

/// Shows the table of a profile, if SPARSECL_PROFILING asked for one, once the command is done.
/// Commands read their matrix first, so that a bad file is refused without a context's start-up.
struct device_context : scl::context {
    device_context() = default;
    device_context(const device_context&) = delete;
    device_context& operator=(const device_context&) = delete;
    ~device_context() {
        if (std::uncaught_exceptions() != 0 || scl::detail::profile_files().empty()) return;
        try {
            std::cerr << scl::profile(*this).table();
        } catch (const std::exception& failure) {
            std::cerr << "sparsecl: " << failure.what() << '\n';
        }
    }

    compile_progress progress{*this};
};

template <class Value>
void print_heading(const scl::csr_matrix<Value>& a, const inputs& given) {
    std::cout << "device: " << a.context().device().name << '\n'
              << "matrix: " << a.rows() << " x " << a.cols() << ", " << a.nnz() << " entries, "
              << given.type() << '\n';
}

template <class Value>
scl::matrix_survey print_kind(const scl::csr_matrix<Value>& a) {
    const scl::matrix_survey kind = scl::survey(a);
    std::cout << "kind: " << to_string(kind) << '\n';
    if (kind.has_lower != kind.has_upper)
        std::cout << "note: if this is half of a symmetric matrix, its banner must say symmetric\n";
    return kind;
}

inline int list_devices() {
    const std::vector<scl::device_info> all = scl::devices();
    const scl::device_info chosen = device_in_use();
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
    const scl::host_csr<Value> host = given.matrix<Value>();
    const device_context ctx;
    const scl::csr_matrix a(ctx, host);
    print_heading(a, given);
    std::cout << "symmetry: " << scl::survey(a, 0).symmetry() << '\n';
    print_row_lengths(std::cout, host);
    print_spy_plot(std::cout, host);
    scl::vector<Value> y(ctx, a.rows());
    const auto x = given.vector<Value>(ctx, a.cols());
    for (const std::string_view format : format_names) {
        try {
            print_product_time(format, false, a, x, y);
        } catch (const scl::device_error&) {
            throw;
        } catch (const scl::error& refusal) {
            std::cout << format << " refused: " << refusal.what() << '\n';
        }
    }
    return 0;
}

template <class Value>
int spmv(inputs& given, const arguments& args) {
    const std::string format = args.choice("--format", format_names);
    const bool transpose = args.has("--transpose");
    auto host = given.matrix<Value>();
    const device_context ctx;
    const scl::csr_matrix a(ctx, std::exchange(host, {}));
    const auto x = given.vector<Value>(ctx, transpose ? a.rows() : a.cols());
    scl::vector<Value> y(ctx, transpose ? a.cols() : a.rows());
    print_heading(a, given);
    std::cout << "format: " << format << '\n';
    print_product_time(format, transpose, a, x, y);
    std::cout << "norm: " << scl::norm2(y) << '\n';
    write_if_asked(args, y);
    return 0;
}

template <class Value>
int spgemm(inputs& given, const arguments& args) {
    auto host = given.matrix<Value>();
    const device_context ctx;
    const scl::csr_matrix a(ctx, std::exchange(host, {}));
    auto b = given.has_one_matrix() ? a.clone() : scl::csr_matrix(ctx, given.matrix<Value>(1));
    if (args.has("--transpose")) b = scl::transpose(b);
    print_heading(a, given);
    std::cout << "times: " << b.rows() << " x " << b.cols() << ", " << b.nnz() << " entries\n";
    {
        const auto c = scl::multiply(a, b);
        std::cout << "product: " << c.rows() << " x " << c.cols() << ", " << c.nnz() << " entries\n"
                  << "norm: " << scl::norm2(scl::row_norms(c, scl::norm_kind::two)) << '\n';
        write_if_asked(args, c);
    }
    std::cout << "time: " << 1e6 * seconds_per_call(ctx, [&] { (void)scl::multiply(a, b); })
              << " us\n";
    const scl::spgemm_plan plan(a, b);
    auto c = plan.multiply(a, b);
    std::cout << "values alone: " << 1e6 * seconds_per_call(ctx, [&] { plan.multiply(a, b, c); })
              << " us\n";
    return 0;
}

} // namespace tool
