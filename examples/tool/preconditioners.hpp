// The preconditioners by their names on the command line, with the options that each takes.
#pragma once

#include "arguments.hpp"

#include <sparsecl/sparsecl.hpp>

namespace tool {

namespace scl = sparsecl;

/// Refuses an option that the chosen preconditioner would ignore.
inline std::string preconditioner_name(const arguments& args) {
    std::string name =
        args.choice("--precond", {"jacobi", "none", "l1-jacobi", "block-jacobi", "gauss-seidel",
                                  "ssor", "chebyshev", "ic0", "ilu0", "iluk", "ilut", "block-ilu"});
    const auto only_for = [&](const std::string& option, names takers) {
        if (args.has(option) && std::find(takers.begin(), takers.end(), name) == takers.end())
            refuse({option, " does not apply to --precond ", name});
    };
    only_for("--weight", {"gauss-seidel", "ssor"});
    only_for("--multicolour", {"gauss-seidel", "ssor", "ic0", "ilu0", "iluk", "ilut"});
    only_for("--shift", {"ic0", "ilu0", "iluk", "ilut", "block-ilu"});
    only_for("--sweeps", {"ic0", "ilu0", "iluk", "ilut"});
    only_for("--block", {"block-jacobi", "block-ilu"});
    only_for("--level", {"iluk"});
    only_for("--drop", {"ilut"});
    only_for("--fill", {"ilut"});
    only_for("--degree", {"chebyshev"});
    return name;
}

template <class Value>
using any_preconditioner = std::function<void(const scl::vector<Value>&, scl::vector<Value>&)>;

/// For all names but those that a solver folds into its own kernels.
template <class Value>
any_preconditioner<Value>
make_preconditioner(std::string_view name, const scl::csr_matrix<Value>& a, const arguments& args) {
    const auto count = [&](const std::string& option, std::size_t usual) {
        return args.amount(option, usual);
    };
    const scl::relaxation_options relaxation{args.amount("--weight", 1.0),
                                             args.has("--multicolour")};
    const scl::factor_options factors{args.amount("--shift", 0.0), args.has("--multicolour"),
                                      count("--sweeps", 0)};
    if (name == "block-jacobi") return scl::block_jacobi(a, count("--block", 3));
    if (name == "gauss-seidel") return scl::gauss_seidel(a, scl::triangle::lower, relaxation);
    if (name == "ssor") return scl::ssor(a, relaxation);
    if (name == "chebyshev") return scl::chebyshev(a, {.degree = count("--degree", 3)});
    if (name == "ic0") return scl::ic0(a, factors);
    if (name == "ilu0") return scl::ilu0(a, factors);
    if (name == "iluk") return scl::iluk(a, count("--level", 1), factors);
    if (name == "ilut")
        return scl::ilut(a, {args.amount("--drop", 1e-3), count("--fill", 10)}, factors);
    return scl::block_ilu(a, count("--block", 4096), factors.shift);
}

} // namespace tool
