// The tool's eigen: files in, the library's eigenpairs, and their values and vectors out.
#pragma once

#include "commands.hpp"

#include <iomanip>

namespace tool {

/// As 2.5 or 2.5-1e3i.
inline std::complex<double> shift_from(const std::string& text) {
    const char* at = text.data();
    const char* const end = at + text.size();
    const auto takes = [&](double& part) {
        const auto [next, failure] =
            std::from_chars(at[0] == '+' && at[1] != '-' ? at + 1 : at, end, part);
        at = next;
        return failure == std::errc{} && std::isfinite(part);
    };
    double real = 0;
    double imaginary = 0;
    if (!takes(real) || (at != end && !((*at == '+' || *at == '-') && takes(imaginary) &&
                                        std::string_view(at, end) == "i")))
        refuse({"--near needs a number, such as 2.5 or 2.5-1e3i, not '", text, "'"});
    return {real, imaginary};
}

inline scl::eigen_options eigen_options_from(const arguments& args) {
    scl::eigen_options options{.largest = args.has("--largest")};
    options.count = args.amount("--count", options.count);
    options.max_iterations = args.amount("--max-iterations", options.max_iterations);
    if (args.has("--tol")) options.tolerance = args.amount("--tol", 0.0);
    if (const auto text = args.text("--near")) options.shift = shift_from(*text);
    if (options.largest && options.shift) refuse({"give --largest or --near, not both"});
    return options;
}

template <class Number, class Value>
int report_pairs(const arguments& args, const scl::eigen_result<Number, Value>& pairs,
                 double seconds) {
    constexpr int digits = std::numeric_limits<scl::detail::real_of<Value>>::digits10;
    std::cout << "method: " << pairs.method << "\niterations: " << pairs.iterations << '\n';
    for (std::size_t j = 0; j < pairs.values.size(); ++j) {
        std::cout << "eigenvalue " << j + 1 << ": " << std::setprecision(digits)
                  << std::real(pairs.values[j]);
        if (std::imag(pairs.values[j]) != 0)
            std::cout << std::showpos << std::imag(pairs.values[j]) << std::noshowpos << 'i';
        std::cout << ", residual " << std::setprecision(3) << pairs.residuals[j];
        if (!pairs.conditions.empty()) std::cout << ", condition " << pairs.conditions[j];
        std::cout << (pairs.has_converged[j] ? "\n" : ", not converged\n");
    }
    std::cout << "status: " << (pairs.converged() ? "converged" : "not converged") << '\n'
              << "seconds: " << seconds << " (with the set-up and any kernel builds)\n";
    write_if_asked(args, pairs.values, pairs.converged());
    write_if_asked(args, pairs.vectors, pairs.converged(), "--vectors");
    if (pairs.converged()) return 0;
    std::cerr << "sparsecl: not converged: "
              << std::count(pairs.has_converged.begin(), pairs.has_converged.end(), false) << " of "
              << pairs.values.size()
              << (pairs.iterations >= eigen_options_from(args).max_iterations
                      ? " pairs; raise --max-iterations, or try --near with an estimate\n"
                      : " pairs; rounding allows no better, so loosen --tol or move --near\n");
    return 1;
}

template <class Value>
int eigen(inputs& given, const arguments& args, scl::eigen_options options) {
    const scl::host_csr<Value> host = given.matrix<Value>();
    std::optional<scl::host_csr<Value>> host_mass;
    if (args.operand(1)) host_mass = given.has_one_matrix() ? host : given.matrix<Value>(1);
    if (!args.has("--count")) options.count = std::min(options.count, host.rows);

    const device_context ctx;
    const scl::csr_matrix k(ctx, host);
    std::optional<scl::csr_matrix<Value>> mass;
    if (host_mass) mass.emplace(ctx, *host_mass);
    std::optional<scl::dense_matrix<Value>> coordinates;
    scl::problem_data<Value> data;
    if (const auto path = args.text("--coordinates"))
        data.coordinates =
            &coordinates.emplace(read_dense<Value>(ctx, *path, content::coordinates));

    print_heading(k, given);
    const scl::matrix_survey kind = print_kind(k);
    const bool is_hermitian = kind.is_hermitian && (!mass || scl::survey(*mass).is_hermitian);
    const auto run = [&](auto search) {
        std::optional<decltype(search())> pairs;
        const double seconds = seconds_for([&] { pairs = search(); });
        return report_pairs(args, pairs.value(), seconds);
    };
    if (is_hermitian)
        return run([&] {
            return mass ? scl::eigenpairs(k, *mass, options, data)
                        : scl::eigenpairs(k, options, data);
        });
    if (coordinates) refuse({"--coordinates are only for symmetric or Hermitian matrices"});
    return run([&] {
        return mass ? scl::general_eigenpairs(k, *mass, options)
                    : scl::general_eigenpairs(k, options);
    });
}

inline int eigen(std::span<char* const> words) {
    const arguments args(words, 1, 2,
                         {"--type", "-o", "--vectors", "--count", "--near", "--tol",
                          "--max-iterations", "--coordinates"},
                         {"--largest"});
    const scl::eigen_options options = eigen_options_from(args);
    inputs given(args, content::matrix);
    return given.with_type([&]<class Value>(Value) { return eigen<Value>(given, args, options); });
}

} // namespace tool
