// Makes the preconditioner that the command line names.
#pragma once

#include "inputs.hpp"
#include "matching.hpp"

#include <numeric>
#include <ostream>

namespace tool {

namespace scl = sparsecl;

template <class Value>
using any_preconditioner = std::function<void(const scl::vector<Value>&, scl::vector<Value>&)>;

template <class Value>
scl::amg<Value> make_amg(const scl::csr_matrix<Value>& a, const arguments& args) {
    scl::amg_options options;
    std::optional<scl::dense_matrix<Value>> near_null;
    if (const auto path = args.text("--near-null"))
        near_null = read_dense<Value>(a.context(), *path);
    if (const auto path = args.text("--coordinates")) {
        const auto coordinates = read_dense<Value>(a.context(), *path, content::coordinates);
        near_null = scl::rigid_body_modes(coordinates);
        options.block_size = coordinates.cols();
    }
    options.block_size = args.amount("--block", options.block_size);
    options.aggregation =
        args.choice_of<scl::amg_aggregation>("--aggregation", {"smoothed", "plain"});
    options.cycle = args.choice_of<scl::amg_cycle>("--cycle", {"v", "w"});
    options.smoother = args.choice_of<scl::amg_smoother>(
        "--smoother", {"chebyshev", "jacobi", "gauss-seidel", "ilu0"});
    options.sweeps = args.amount("--sweeps", options.sweeps);
    options.strength = args.amount("--strength", options.strength);
    return near_null ? scl::amg(a, *near_null, options) : scl::amg(a, options);
}

template <class Value>
any_preconditioner<Value> make_in_order(const scl::csr_matrix<Value>& a, const arguments& args,
                                        std::ostream& log) {
    const std::string name = args.text("--precond").value_or("none");
    const auto count = [&](const std::string& option, std::size_t usual) {
        return args.amount(option, usual);
    };
    const scl::relaxation_options relaxation{args.amount("--weight", 1.0),
                                             args.has("--multicolour")};
    const scl::factor_options factors{args.amount("--shift", 0.0), args.has("--multicolour"),
                                      count("--sweeps", 0)};
    if (name == "jacobi" || name == "l1-jacobi") return scl::jacobi(a, {.l1 = name != "jacobi"});
    if (name == "block-jacobi") return scl::block_jacobi(a, count("--block", 3));
    if (name == "gauss-seidel") return scl::gauss_seidel(a, scl::triangle::lower, relaxation);
    if (name == "ssor") return scl::ssor(a, relaxation);
    if (name == "chebyshev") return scl::chebyshev(a, {.degree = count("--degree", 3)});
    if (name == "ic0") return scl::ic0(a, factors);
    if (name == "ilu0") return scl::ilu0(a, factors);
    if (name == "iluk") return scl::iluk(a, count("--level", 1), factors);
    if (name == "ilut")
        return scl::ilut(a, {args.amount("--drop", 1e-3), count("--fill", 10)}, factors);
    if (name == "block-ilu") return scl::block_ilu(a, count("--block", 4096), factors.shift);
    if (name == "none") return {};
    scl::amg<Value> m = make_amg(a, args);
    log << to_string(m.summary());
    return m;
}

/// Row i takes element from[i], times exp(exponents[from[i]]) if there are any.
template <class Value, class Place>
scl::csr_matrix<Value> picking(const scl::context& ctx, const std::vector<Place>& from,
                               const std::vector<double>& exponents = {}) {
    scl::host_csr<Value> p{from.size(), from.size(), {0}, {}, {}};
    for (const Place place : from) {
        const double factor =
            exponents.empty() ? 1 : std::exp(exponents[static_cast<std::size_t>(place)]);
        p.columns.push_back(static_cast<std::int32_t>(place));
        p.values.push_back(static_cast<scl::detail::real_of<Value>>(factor));
        p.row_offsets.push_back(static_cast<std::int32_t>(p.nnz()));
    }
    return {ctx, p};
}

/// Empty for none. With --match or --reorder, it is made for left A right.
template <class Value>
any_preconditioner<Value> make_preconditioner(const scl::csr_matrix<Value>& a,
                                              const arguments& args, std::ostream& log) {
    if (!args.has("--match") && !args.has("--reorder")) return make_in_order(a, args, log);
    scl::detail::require_square(a.rows(), a.cols(), "a preconditioner");
    const scl::context& ctx = a.context();
    const auto left =
        std::make_shared<scl::csr_matrix<Value>>(scl::identity_matrix<Value>(ctx, a.rows()));
    const auto right = std::make_shared<scl::csr_matrix<Value>>(left->clone());
    if (args.has("--match")) {
        matching best(a.to_host());
        best.drop_prices_beyond(std::log(std::numeric_limits<scl::detail::real_of<Value>>::max()) /
                                3);
        std::vector<std::size_t> all(a.rows());
        std::iota(all.begin(), all.end(), 0);
        *left = picking<Value>(ctx, best.row_of, best.row_price);
        *right = picking<Value>(ctx, all, best.column_price);
    }
    if (args.has("--reorder")) {
        const auto p =
            picking<Value>(ctx, scl::reverse_cuthill_mckee(scl::multiply(*left, a)).to_host());
        *left = scl::multiply(p, *left);
        *right = scl::multiply(*right, scl::transposed(p));
    }
    return
        [=, m = make_in_order(scl::galerkin(*left, a, *right), args, log)](const auto& r, auto& z) {
            scl::multiply(*left, r, z);
            m(z, z);
            scl::multiply(*right, z, z);
        };
}

} // namespace tool
