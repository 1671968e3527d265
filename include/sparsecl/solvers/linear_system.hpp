// A system as the iterative methods see it, without its types.
#pragma once

#include "../formats/linear_operator.hpp"
#include "solve_report.hpp"

namespace sparsecl::detail {

enum class method_kind { general, symmetric, least_squares };

/// Whether another method would be done before so many more iterations are.
using fallback_test = std::function<bool(double iterations)>;

struct linear_system {
    const solve_options& options;
    method_kind kind;
    strided b;
    strided x;
    operator_ptr a{};
    /// Only for least squares.
    operator_ptr adjoint{};
    operator_ptr m{};
    /// Whether another method can take over, so that this one is to stop once it is sure to fail.
    fallback_test fallback{};
    /// False also where `m` only removes the null space.
    bool is_preconditioned = false;
    /// See linear_operator::rounds().
    bool preconditioner_rounds = false;
    /// Null unless b and x are only this process's parts.
    const collective* ranks = nullptr;
    std::size_t equations = b.size;
    std::size_t unknowns = x.size;
    /// Which of them b and x start with.
    std::size_t first_equation = 0;
    std::size_t first_unknown = 0;
    /// For least squares, if the adjoint is a matrix in several parts.
    std::optional<buffer> column_norms{};
    /// Whether this is a scaled form of the user's system, to which the solve can still turn.
    bool is_equilibrated = false;
    /// A diagonal W, if the method is to solve W A x = W b.
    std::optional<buffer> row_weights{};
    /// A diagonal U, if the method is to solve A x = b, but stop by the norm of U r.
    std::optional<buffer> norm_weights{};

    /// Waits.
    [[nodiscard]] double norm(const strided& v) const { return euclidean_norm(v, ranks); }
    void remove_null_part(const strided& v) const {
        access::inside(options.null_space).remove_from(v, ranks, unknowns);
    }
};

class method;

/// What tells the iterative solvers apart, without their code.
struct method_definition {
    method_kind kind;
    std::shared_ptr<method> (*make)(const linear_system&);
    bool needs_preconditioner = false;
    /// Only for least squares.
    operator_ptr (*find_adjoint)(const operator_ptr&) = nullptr;
};

} // namespace sparsecl::detail
