// A system as the iterative methods see it, without its types.
#pragma once

#include "../formats/linear_operator.hpp"
#include "solve_report.hpp"

namespace sparsecl::detail {

enum class method_kind { general, symmetric, least_squares };

/// Whether another method would be done before so many more iterations are.
using fallback_test = std::function<bool(double iterations)>;

/// Scaling by it is exact, and both it and its inverse fit in the type.
inline double power_of_two_near(double norm, type_tag type) {
    const int range = type.needs_fp64() ? 1000 : 120;
    if (norm == 0 || !std::isfinite(norm)) return 1;
    return std::ldexp(1.0, std::clamp(std::ilogb(norm), -range, range));
}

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
    /// Whether this is a scaled form of the user's system, to which the solve can still turn.
    bool is_equilibrated = false;
    /// A diagonal W, if the method is to solve W A x = W b.
    std::optional<buffer> row_weights{};
    /// A diagonal U, if the method is to solve A x = b, but stop by the norm of U r.
    std::optional<buffer> norm_weights{};

    /// Sets the ranks from `a`, and then the totals and the first equation and unknown. Collective.
    void find_places() {
        ranks = a->shape().ranks;
        const collective::place of_b = place_among(ranks, b.size);
        const collective::place of_x = place_among(ranks, x.size);
        equations = of_b.total;
        unknowns = of_x.total;
        first_equation = of_b.first;
        first_unknown = of_x.first;
    }

    /// Waits.
    [[nodiscard]] double norm(const strided& v) const { return euclidean_norm(v, ranks); }
    void remove_null_part(const strided& v) const {
        access::inside(options.null_space).remove_from(v, ranks, unknowns);
    }

    /// Keeps the null space out of all that is added to x. The system must then stay where it is.
    void deflate_null_space() {
        if (access::inside(options.null_space).is_empty()) return;
        // Left to itself, LSQR adds only combinations of A's rows.
        if (kind == method_kind::least_squares && !is_preconditioned) return;
        m = make_block_operator({x.type()},
                                [this, inner = m](const dense_block& r, const dense_block& z) {
                                    inner ? inner->apply(r, z) : copy_block(r, z);
                                    for (std::size_t j = 0; j < z.cols; ++j)
                                        remove_null_part(z.column(j));
                                });
    }
};

class lock_step;
class method;

using method_maker = std::shared_ptr<method> (*)(const linear_system&);

/// A method's form for several right sides at once.
struct lock_step_form {
    /// Null if there is none.
    void (*cycle)(lock_step&) = nullptr;
    /// About how many more passes over vectors it makes for a product with A than the plain form.
    std::size_t passes = 0;
};

/// What tells the iterative solvers apart, without their code.
struct method_definition {
    method_kind kind;
    method_maker make;
    lock_step_form together{};
    bool needs_preconditioner = false;
    /// Only for least squares.
    operator_ptr (*find_adjoint)(const operator_ptr&) = nullptr;
};

} // namespace sparsecl::detail
