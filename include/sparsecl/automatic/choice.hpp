// Chooses solvers and preconditioners for a matrix, the quickest first and the sturdiest last.
#pragma once

#include "../operations/survey.hpp"
#include "method_settings.hpp"

namespace sparsecl::detail {

/// The same settings with a value for the key, unless it has one.
inline settings with_default(settings given, std::string_view key, std::string_view value) {
    if (!given.get(key)) given.set(key, value);
    return given;
}

/// For settings that name the preconditioner.
inline std::string_view solver_for(const matrix_survey& a, const settings& given) {
    const method_settings solver(given);
    const method_settings m = solver.part("precond");
    if (a.rows != a.cols) return "lsqr";
    if (m.is_direct()) return "fgmres"; // it takes one step, and mends what rounding left
    bool is_symmetric = true;
    for (const auto& [key, value] : given.entries()) {
        if (key == "solver") continue;
        if (is_listed(value, solver_names)) return "fgmres"; // an inner solver varies between calls
        // Multigrid sweeps forward, and then backward.
        if (value == "gauss-seidel" && key.ends_with(".smoother")) continue;
        if (is_listed(value, "gauss-seidel, ilut, cpr, schur, air, lu") ||
            (key.ends_with(".match") && solver.flag(key)))
            is_symmetric = false;
    }
    if (a.may_be_definite() && is_symmetric) return "cg";
    // With a block triangle, BiCGStab takes four times as long, and breaks down if F is inverted.
    if (m.name() == "schur") return "fgmres";
    if (a.is_hermitian && m.name() == "none") return "minres";
    return solver.flag("mixed") ? "fgmres" : "bicgstab";
}

/// Whether the outermost solver or one that is nested in it is among `names`.
inline bool names_solver(const settings& given, std::string_view names) {
    for (method_settings solver(given); solver.is_solver(); solver = solver.part("precond"))
        if (is_listed(solver.name(), names)) return true;
    return false;
}

/// Whether some solver needs a preconditioner, to refine with or to run in single precision.
inline bool needs_preconditioner(const settings& given) {
    for (method_settings solver(given); solver.is_solver(); solver = solver.part("precond"))
        if (solver.name() == "refine" || solver.flag("mixed")) return true;
    return false;
}

/// For a matrix whose complete factors would not fit the device, or take too long.
inline settings with_threshold_factors(const matrix_survey& a, settings given,
                                       const method_settings& m) {
    given.set(m.key(), "ilut").set(m.key_of("reorder"), "true").set(m.key_of("drop"), "1e-4");
    if (!a.may_be_definite()) given.set(m.key_of("match"), "true").set(m.key_of("shift"), "1e-10");
    return with_default(given, "solver", "fgmres");
}

/// Each is the given settings, with the solver and the preconditioner filled in. The `suggested`
/// preconditioner may be empty, and comes first.
inline std::vector<settings> methods_for(const matrix_survey& a, const settings& given,
                                         std::string_view suggested) {
    if (method_settings(given).is_direct()) return {given};
    const method_settings m = innermost_preconditioner(given);
    std::vector<settings> methods;
    const auto add = [&](const settings& partly) {
        methods.push_back(with_default(partly, "solver", solver_for(a, partly)));
        if (!partly.get("solver") && partly.get("precond") == "schur")
            methods.back().set("restart", "100");
    };

    const bool suits_no_preconditioner =
        a.rows != a.cols || names_solver(given, "lsqr") ||
        (names_solver(given, "minres") && a.has_negative_diagonal) ||
        (names_solver(given, "cg, minres") && !a.may_be_definite());
    if (!m.name().empty() || suits_no_preconditioner) {
        add(with_default(given, m.key(), "none"));
        return methods;
    }

    if (!suggested.empty()) add(with_default(given, m.key(), suggested));
    if (!a.may_be_definite() && !a.has_zero_on_diagonal) add(with_default(given, m.key(), "ilu0"));
    if (names_solver(given, "cg, minres")) return methods;

    add(with_default(given, m.key(), "direct"));
    add(with_threshold_factors(a, given, m));
    if (needs_preconditioner(given)) return methods;

    // No pivot can stop these, and their residuals never grow.
    const bool is_nested = m.key() != "precond";
    add(with_default(with_default(given, m.key(), "none"), "solver",
                     is_nested        ? "fgmres"
                     : a.is_hermitian ? "minres"
                                      : "gmres"));
    return methods;
}

} // namespace sparsecl::detail
