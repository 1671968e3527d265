// Chooses solvers and preconditioners for a matrix, the quickest first and the sturdiest last.
#pragma once

#include "arguments.hpp"
#include "structure.hpp"

namespace tool {

/// What the choice goes by.
struct matrix_kind {
    template <class Value>
    explicit matrix_kind(const sparsecl::host_csr<Value>& a)
        : rows(a.rows), is_square(a.rows == a.cols) {
        if (!is_square) return;
        // Assembly in another order leaves mirrored entries a few roundings apart.
        symmetry =
            symmetry_of(a, 64 * std::numeric_limits<sparsecl::detail::real_of<Value>>::epsilon());
        std::vector<Value> diagonal(rows);
        std::vector<bool> is_used(rows);
        bool has_lower = false;
        bool has_upper = false;
        for_each_entry(a, [&](std::size_t i, std::size_t j, Value value) {
            has_lower = has_lower || i > j;
            has_upper = has_upper || i < j;
            if (i == j) diagonal[i] = value;
            if (value != Value{}) is_used[i] = true;
        });
        if (has_lower != has_upper) triangle = has_lower ? "lower triangular" : "upper triangular";
        for (std::size_t i = 0; i < rows; ++i) {
            has_zeros = has_zeros || (diagonal[i] == Value{} && is_used[i]);
            has_positive = has_positive || std::real(diagonal[i]) > 0;
            has_negative = has_negative || std::real(diagonal[i]) < 0;
        }
    }

    [[nodiscard]] bool is_hermitian() const {
        return symmetry == "symmetric" || symmetry == "hermitian";
    }
    [[nodiscard]] bool may_be_definite() const {
        return is_hermitian() && !has_zeros && !(has_positive && has_negative);
    }
    [[nodiscard]] std::string description() const {
        if (!is_square) return "rectangular";
        return sparsecl::detail::join({triangle.empty() ? symmetry : triangle,
                                       "; its diagonal has ",
                                       has_zeros                      ? "zeros"
                                       : has_positive && has_negative ? "both signs"
                                                                      : "one sign"});
    }

    std::size_t rows;
    bool is_square;
    std::string_view symmetry = "rectangular";
    /// Empty unless entries are stored on just one side of the diagonal.
    std::string_view triangle;
    /// Of the diagonal. A row of nothing but zeros does not count.
    bool has_zeros = false;
    bool has_positive = false;
    bool has_negative = false;
};

inline std::string solver_for(const matrix_kind& a, const arguments& args) {
    if (!a.is_square) return "lsqr";
    if (args.has("--inner")) return "fgmres";
    const std::string preconditioner = args.text("--precond").value_or("");
    if (a.may_be_definite() && !is_among(preconditioner, {"gauss-seidel", "ilut"}) &&
        !args.has("--match"))
        return "cg";
    if (a.is_hermitian() && preconditioner == "none") return "minres";
    return args.has("--mixed") ? "fgmres" : "bicgstab";
}

/// Each is the user's command line with both --solver and --precond.
inline std::vector<arguments> methods_for(const matrix_kind& a, const arguments& args) {
    std::vector<arguments> methods;
    const auto add = [&](const arguments& partly) {
        methods.push_back(partly.with("--solver", solver_for(a, partly)));
    };
    const auto add_with = [&](const char* preconditioner) {
        add(args.with("--precond", preconditioner));
    };
    const auto is_asked = [&](names solvers) {
        return is_among(args.text("--solver").value_or(""), solvers) ||
               is_among(args.text("--inner").value_or(""), solvers);
    };
    if (args.has("--precond") || !a.is_square || is_asked({"lsqr"}) ||
        (is_asked({"minres"}) && (a.has_negative || !a.may_be_definite())) ||
        (is_asked({"cg"}) && !a.may_be_definite())) {
        add_with("none");
        return methods;
    }
    if (a.may_be_definite())
        add_with("amg");
    else if (!a.has_zeros)
        add_with("ilu0");
    if (is_asked({"cg", "minres"})) return methods;

    // Nearly a direct solve, as far as about 20 million entries a triangle allow.
    const std::size_t fill =
        std::clamp<std::size_t>(20'000'000 / std::max<std::size_t>(a.rows, 1), 10, 200);
    arguments sturdy = args.with("--precond", "ilut")
                           .with("--reorder")
                           .with("--drop", fill > 100 ? "1e-12" : "1e-4")
                           .with("--fill", std::to_string(fill));
    if (a.has_zeros) sturdy = sturdy.with("--shift", "1e-10");
    if (!args.has("--solver"))
        sturdy = sturdy.with("--solver", "fgmres").with("--restart", fill > 100 ? "100" : "30");
    add(sturdy);
    if (!a.may_be_definite()) add(sturdy.with("--match").with("--shift", "1e-10"));
    if (args.has("--mixed") || is_asked({"refine"})) return methods;
    // No pivot can stop these, and their residuals never grow.
    add(args.with("--precond", "none").with("--solver", a.is_hermitian() ? "minres" : "gmres"));
    return methods;
}

/// The options that a choice can add, as a user would type them.
inline std::string spelled(const arguments& method) {
    return method
        .spelled({"--solver", "--restart", "--inner", "--precond", "--match", "--reorder", "--drop",
                  "--fill", "--shift"})
        .substr(1);
}

} // namespace tool
