// Runs the solver and the preconditioner that the command line names.
#pragma once

#include "preconditioners.hpp"

namespace tool {

/// Takes no preconditioner, or one.
template <class A, class Value, class... M>
scl::solve_report run_solver(std::string_view name, const A& a, const scl::vector<Value>& b,
                             scl::vector<Value>& x, const scl::solve_options& options,
                             const M&... m) {
    if (name == "cg") return scl::cg(a, b, x, m..., options);
    if (name == "minres") return scl::minres(a, b, x, m..., options);
    if (name == "bicgstab") return scl::bicgstab(a, b, x, m..., options);
    if (name == "gmres") return scl::gmres(a, b, x, m..., options);
    if (name == "fgmres") return scl::fgmres(a, b, x, m..., options);
    if (name == "idr") return scl::idr(a, b, x, m..., options);
    if (name == "lsqr") return scl::lsqr(a, b, x, m..., options);
    if constexpr (sizeof...(M) != 0) return scl::refine(a, b, x, m..., options);
    refuse({"refine needs --precond or --inner"});
}

inline scl::solve_options with_sizes(scl::solve_options options, const arguments& args) {
    options.restart = args.amount("--restart", options.restart);
    options.shadow_vectors = args.amount("--shadow-vectors", options.shadow_vectors);
    return options;
}

template <class Value>
using shared_layout = std::shared_ptr<const scl::optimized_matrix<Value>>;

template <class Value>
shared_layout<Value> fastest_layout(const scl::csr_matrix<Value>& a) {
    return std::make_shared<scl::optimized_matrix<Value>>(scl::optimize(a));
}

/// The preconditioner, inside the inner solver if there is one. Empty for neither. `fast` is a's
/// layout, if that is at hand.
template <class Value>
any_preconditioner<Value> make_inner(const scl::csr_matrix<Value>& a, const arguments& args,
                                     std::ostream& log, shared_layout<Value> fast = {}) {
    any_preconditioner<Value> m = make_preconditioner(a, args, log);
    const std::string name = args.text("--inner").value_or("");
    if (name.empty()) return m;
    if (!fast) fast = fastest_layout(a);
    const scl::solve_options options = with_sizes({.tolerance = args.amount("--inner-tol", 1e-2),
                                                   .max_iterations = 1000,
                                                   .warm_start = false},
                                                  args);
    return [=](const scl::vector<Value>& r, scl::vector<Value>& z) {
        m ? run_solver(name, *fast, r, z, options, m) : run_solver(name, *fast, r, z, options);
    };
}

/// LSQR's preconditioner is that of A^H A. Jacobi needs only its diagonal, whereas one dense row of
/// A fills all the rest.
template <class Value>
scl::csr_matrix<Value> normal_matrix(const scl::csr_matrix<Value>& a, const arguments& args) {
    if (args.text("--precond") != "jacobi" || args.has("--inner"))
        return scl::multiply(scl::adjoint(a), a);
    const auto norms = scl::row_norms(scl::transposed(a), scl::norm_kind::two);
    return scl::diagonal_matrix(scl::map<Value>({"square", "x * x"}, norms));
}

template <class Value>
scl::solve_report run_method(const arguments& args, const scl::csr_matrix<Value>& a,
                             const shared_layout<Value>& fast, const scl::vector<Value>& b,
                             scl::vector<Value>& x, const scl::solve_options& options,
                             std::ostream& log) {
    const std::string solver = args.text("--solver").value_or("");
    const auto run = [&](const auto&... m) {
        return run_solver(solver, *fast, b, x, with_sizes(options, args), m...);
    };
    if (args.text("--precond") == "none" && !args.has("--inner")) {
        if (args.has("--mixed")) refuse({"--mixed needs a preconditioner or --inner"});
        return run();
    }

    std::optional<scl::csr_matrix<Value>> normal;
    if (solver == "lsqr") normal = normal_matrix(a, args);
    const scl::csr_matrix<Value>& square = normal ? *normal : a;
    if (args.has("--mixed"))
        return run(make_inner(scl::cast<scl::detail::single_of<Value>>(square), args, log));
    const any_preconditioner<Value> m = make_inner(square, args, log, normal ? nullptr : fast);
    const auto* const diagonal = m.template target<scl::jacobi<Value>>(); // which CG folds in
    return diagonal != nullptr ? run(*diagonal) : run(m);
}

} // namespace tool
