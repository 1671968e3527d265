// The formats by their names on the command line, and the time of a product in one.
#pragma once

#include "arguments.hpp"

#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace tool {

namespace scl = sparsecl;

inline const names format_names{"csr",  "coo", "ell",       "hyb",        "mcsr",
                                "sell", "bsr", "block-ell", "cached-ell", "auto"};

/// Calls `use` with `a` in the named format.
template <class Value, class Use>
void in_format(std::string_view format, const scl::csr_matrix<Value>& a, Use use) {
    if (format == "csr") use(a);
    if (format == "coo") use(scl::coo_matrix(a));
    if (format == "ell") use(scl::ell_matrix(a));
    if (format == "hyb") use(scl::hyb_matrix(a));
    if (format == "mcsr") use(scl::mcsr_matrix(a));
    if (format == "sell") use(scl::sell_matrix(a));
    if (format == "bsr") use(scl::bsr_matrix(a));
    if (format == "block-ell") use(scl::block_ell_matrix(a));
    if (format == "cached-ell") use(scl::cached_ell_matrix(a));
    if (format == "auto") use(scl::optimize(a));
}

template <class Work>
double seconds_for(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double seconds_per_call(const scl::context& ctx, const std::function<void()>& enqueue) {
    const auto seconds_each = [&](int calls) {
        return seconds_for([&] {
                   for (int i = 0; i < calls; ++i) enqueue();
                   ctx.finish();
               }) /
               calls;
    };
    seconds_each(1); // builds the kernel
    return seconds_each(static_cast<int>(std::clamp(0.05 / seconds_each(1), 1.0, 500.0)));
}

/// Leaves the product in y. The rate counts CSR's bytes in every format, so that rates compare.
template <class Value>
void print_product_time(std::string_view format, bool transpose, const scl::csr_matrix<Value>& csr,
                        const scl::vector<Value>& x, scl::vector<Value>& y) {
    const std::size_t bytes = (csr.nnz() + csr.rows() + csr.cols()) * sizeof(Value) +
                              (csr.nnz() + csr.rows()) * sizeof(std::int32_t);
    const auto time = [&](const auto& a) {
        const double seconds = seconds_per_call(a.context(), [&] { scl::multiply(a, x, y); });
        std::cout << format << " product: " << seconds * 1e6 << " us, "
                  << static_cast<double>(bytes) / seconds / 1e9 << " GB/s, " << a.bytes()
                  << " bytes\n";
        if constexpr (requires { a.description(); })
            std::cout << "layout: " << a.description() << '\n';
    };
    // The format holds the transpose itself, since a view of it would run CSR's kernel.
    if (transpose) return in_format(format, scl::transpose(csr), time);
    in_format(format, csr, time);
}

} // namespace tool
