// The one table of the settings' keys. The library, the tool's flags and the manual all follow it.
#pragma once

#include "../core/text.hpp"

#include <array>

namespace sparsecl::detail {

/// Lists of names have ", " between them, as they are shown.
inline constexpr std::string_view solver_names =
    "cg, minres, cocg, bicgstab, gmres, fgmres, idr, lsqr, refine";
inline constexpr std::string_view preconditioner_names =
    "none, jacobi, l1-jacobi, block-jacobi, gauss-seidel, ssor, chebyshev, ic0, ilu0, iluk, ilut, "
    "block-ilu, fsai, amg, cpr, schur, ams, direct, cholesky, ldlt, lu";
/// Each may be the outermost solver, or any part.
inline constexpr std::string_view direct_names = "direct, cholesky, ldlt, lu";
inline constexpr std::string_view factorisation_names = "ic0, ilu0, iluk, ilut, block-ilu";

/// As smoothers, these are multigrid's own, which have no options.
inline constexpr std::string_view own_smoother_names = "chebyshev, jacobi, gauss-seidel, fsai";

inline bool is_listed(std::string_view name, std::string_view list) {
    return !name.empty() && name.find(',') == std::string_view::npos &&
           join({", ", list, ","}).find(join({", ", name, ","})) != std::string::npos;
}

enum class value_kind {
    solver, ///< one of solver_names
    part,   ///< a preconditioner or a solver, which may have keys of its own
    word,   ///< one of the key's choices
    count,
    number,
    flag,
};

struct setting_key {
    std::string_view name;
    value_kind kind;
    /// The methods that have this option.
    std::string_view takers;
    /// With its default.
    std::string_view meaning;
    std::string_view choices{};
    /// Its name in the struct of options, if that is another.
    std::string_view long_name{};

    [[nodiscard]] std::string_view first_taker() const {
        return takers.substr(0, takers.find(','));
    }
    /// If not, it is for preconditioners.
    [[nodiscard]] bool is_for_solvers() const {
        return takers.empty() || is_listed(first_taker(), solver_names);
    }
};

// clang-format off
inline constexpr auto setting_keys = std::to_array<setting_key>({
    {"solver", value_kind::solver, "", "an iterative or a direct method; default: chosen"},
    {"tol", value_kind::number, solver_names,
     "the relative residual; default: 1e-8, 1e-4 in single precision, 1e-2 if nested", "", "tolerance"},
    {"abs-tol", value_kind::number, solver_names,
     "the residual's norm that is also enough; default: 0", "", "absolute-tolerance"},
    {"max-iterations", value_kind::count, solver_names, "default: 10000, or 1000 if nested"},
    {"restart", value_kind::count, "gmres, fgmres", "the iterations of a cycle; default: 30"},
    {"pipelined", value_kind::flag, "cg", "hide the all-reduce between ranks behind the product"},
    {"shadow-vectors", value_kind::count, "idr", "the s of IDR(s); default: 4"},
    {"null-space", value_kind::word, solver_names, "what x is kept orthogonal to", "constants"},
    {"mixed", value_kind::flag, solver_names, "run the preconditioner in single precision"},
    {"precond", value_kind::part, solver_names,
     "the preconditioner; default: chosen", "", "preconditioner"},
    {"match", value_kind::flag, "ilu0, iluk, ilut, block-ilu",
     "permute large entries to the diagonal, and scale"},
    {"reorder", value_kind::flag, factorisation_names, "order by reverse Cuthill-McKee"},
    {"multicolour", value_kind::flag, "gauss-seidel, ssor, ic0, ilu0, iluk, ilut",
     "order by colours"},
    {"drop", value_kind::number, "ilut",
     "the share of a row's largest entry below which one is dropped; default: 1e-3", "", "drop-tolerance"},
    {"fill", value_kind::count, "ilut", "the entries that a row of L or U may gain; default: 10"},
    {"level", value_kind::count, "iluk", "the level of fill; default: 1"},
    {"shift", value_kind::number, factorisation_names,
     "enlarge the diagonal by this share first; default: 0"},
    {"weight", value_kind::number, "jacobi, l1-jacobi, block-jacobi, gauss-seidel, ssor",
     "the relaxation factor; default: 1"},
    {"degree", value_kind::count, "chebyshev", "default: 3"},
    {"power", value_kind::count, "fsai", "the power of A's triangles whose entries the factors have; default: 2"},
    {"row-entries", value_kind::count, "fsai", "the most that a row of a factor keeps; default: 16"},
    {"block", value_kind::count, "block-jacobi, block-ilu, amg, cpr",
     "the rows of a block, or the unknowns of a node; default: 3, 4096, and then found", "", "block-size"},
    {"sweeps", value_kind::count, "ic0, ilu0, iluk, ilut, amg, cpr",
     "Jacobi sweeps in place of each exact solve, smoothing steps of amg, or those of cpr's second stage; default: 0, chosen, and 4"},
    {"coarsening", value_kind::word, "amg", "default: chosen", "automatic, aggregation, classical, air"},
    {"aggregation", value_kind::word, "amg", "default: smoothed", "smoothed, plain"},
    {"cycle", value_kind::word, "amg", "default: v", "v, w"},
    {"precision", value_kind::word, "amg", "that of the cycle; default: chosen", "automatic, single, full"},
    {"strength", value_kind::number, "amg", "the share that makes a coupling strong; default: chosen"},
    {"max-levels", value_kind::count, "amg", "default: 30"},
    {"coarsest-rows", value_kind::count, "amg", "the most rows of the last level; default: 100"},
    {"gathered-rows", value_kind::count, "amg", "the rows of a coarse level that ranks hand to one of them; default: 8192"},
    {"smoother", value_kind::part, "amg", "any preconditioner of one level; default: chosen"},
    {"coarsest", value_kind::part, "amg", "the solver of the last level; default: its inverse, or direct beyond 1000 rows"},
    {"ordering", value_kind::word, direct_names, "default: chosen", "automatic, nested-dissection, minimum-degree"},
    {"max-bytes", value_kind::count, direct_names, "the most device memory to take; default: all"},
    {"pressure-index", value_kind::count, "cpr", "which unknown of a cell is the pressure; default: 0"},
    {"pressure", value_kind::part, "cpr, schur", "for the pressures; default: amg, which is classical for cpr, or fsai for a mass matrix"},
    {"second-stage", value_kind::part, "cpr", "for the whole system; default: ilu0"},
    {"split", value_kind::count, "schur", "the rows of the first block; default: those before the first zero on the diagonal"},
    {"velocity", value_kind::part, "schur", "for the first block; default: amg"},
    {"nodal", value_kind::part, "ams", "for both nodal spaces; default: amg"},
});
// clang-format on

/// Null if there is none.
inline const setting_key* find_key(std::string_view name) {
    for (const setting_key& key : setting_keys)
        if (key.name == name) return &key;
    return nullptr;
}

} // namespace sparsecl::detail
