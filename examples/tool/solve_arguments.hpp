// The options of `sparsecl solve`, and which solver or preconditioner takes each.
#pragma once

#include "arguments.hpp"

namespace tool {

inline const names solver_names{"cg",     "minres", "bicgstab", "gmres",
                                "fgmres", "idr",    "lsqr",     "refine"};
inline const names preconditioner_names{
    "none", "jacobi", "l1-jacobi", "block-jacobi", "gauss-seidel", "ssor", "chebyshev",
    "ic0",  "ilu0",   "iluk",      "ilut",         "block-ilu",    "amg"};
inline const names shifted_preconditioners{"ic0", "ilu0", "iluk", "ilut", "block-ilu"};

/// Refuses an option that would be ignored.
inline arguments solve_arguments(std::span<char* const> words) {
    arguments args(words, 1, 2,
                   {"--type",       "-o",          "--solver",         "--precond",
                    "--tol",        "--abs-tol",   "--max-iterations", "--guess",
                    "--null-space", "--history",   "--restart",        "--shadow-vectors",
                    "--inner",      "--inner-tol", "--shift",          "--sweeps",
                    "--weight",     "--block",     "--level",          "--drop",
                    "--fill",       "--degree",    "--aggregation",    "--cycle",
                    "--smoother",   "--strength",  "--near-null",      "--coordinates"},
                   {"--multicolour", "--reorder", "--match", "--mixed"});
    for (const char* option : {"--solver", "--inner"}) (void)args.choice(option, solver_names);
    (void)args.choice("--precond", preconditioner_names);

    const auto only_for = [&](const std::string& option, const std::string& chooser, names takers) {
        const std::string chosen = args.text(chooser).value_or("");
        const bool is_for_inner =
            chooser == "--solver" && is_among(args.text("--inner").value_or(""), takers);
        if (!args.has(option) || is_among(chosen, takers) || is_for_inner) return;
        if (chosen.empty()) refuse({option, " needs ", chooser, ", such as ", *takers.begin()});
        refuse({option, " does not apply to ", chooser, " ", chosen});
    };
    only_for("--restart", "--solver", {"gmres", "fgmres"});
    only_for("--shadow-vectors", "--solver", {"idr"});
    only_for("--inner-tol", "--inner", solver_names);
    only_for("--weight", "--precond", {"gauss-seidel", "ssor"});
    only_for("--multicolour", "--precond", {"gauss-seidel", "ssor", "ic0", "ilu0", "iluk", "ilut"});
    for (const char* option : {"--shift", "--reorder"})
        only_for(option, "--precond", shifted_preconditioners);
    only_for("--match", "--precond", {"ilu0", "iluk", "ilut", "block-ilu"});
    only_for("--sweeps", "--precond", {"ic0", "ilu0", "iluk", "ilut", "amg"});
    only_for("--block", "--precond", {"block-jacobi", "block-ilu", "amg"});
    only_for("--level", "--precond", {"iluk"});
    for (const char* option : {"--drop", "--fill"}) only_for(option, "--precond", {"ilut"});
    only_for("--degree", "--precond", {"chebyshev"});
    for (const char* option :
         {"--aggregation", "--cycle", "--smoother", "--strength", "--near-null", "--coordinates"})
        only_for(option, "--precond", {"amg"});
    if (args.has("--near-null") && args.has("--coordinates"))
        refuse({"give only one of --near-null and --coordinates"});
    if (args.text("--inner") == "lsqr") refuse({"lsqr cannot be the inner solver"});
    return args;
}

} // namespace tool
