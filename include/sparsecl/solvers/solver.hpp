// The way in which every iterative solver is called.
#pragma once

#include "lock_step_methods.hpp"
#include "operator_of.hpp"
#include "several_sides.hpp"
#include "solve_system.hpp"

namespace sparsecl::detail {

template <class X>
concept unknowns = writable_vector<X> && floating_vector<X>;

/// distributed/solve.hpp sets it for its vectors, and defines the calls that end in "across_ranks".
template <class X>
inline constexpr bool is_distributed_vector = false;

/// A solve's result: a report, or one for each column of a dense X.
template <class X>
using report_for = std::conditional_t<any_dense<X>, std::vector<solve_report>, solve_report>;

/// Whether these are the b and x of a solve. If not, it fails with one sentence on what is wanted.
template <class B, class X>
consteval bool are_b_and_x() {
    if constexpr (is_distributed_vector<std::remove_reference_t<X>>) {
        constexpr bool fits = std::convertible_to<const B&, const std::remove_cvref_t<X>&>;
        static_assert(fits, "b must be a distributed vector of x's value type");
        return fits;
    } else if constexpr (any_dense<X>) {
        constexpr bool fits = floating_value<value_of<X>> &&
                              std::convertible_to<X, dense_view<value_of<X>>> &&
                              std::convertible_to<const B&, dense_view<const value_of<X>>>;
        static_assert(fits, "B and X must be dense matrices, or views of them, of one "
                            "floating-point type, and X must be writable");
        return fits;
    } else if constexpr (unknowns<X>) {
        constexpr bool fits = std::convertible_to<const B&, input_like<X>>;
        static_assert(fits, "b must be a sparsecl::vector, or a view of one, of x's value type");
        return fits;
    } else {
        static_assert(
            unknowns<X>,
            "x must be a writable sparsecl::vector, or a view of one, of a floating-point "
            "type. sparsecl::vector(ctx, values) copies a std::vector to the device");
        return false;
    }
}

/// Solves A x = b, starting from the x that is passed, and waits. Failure to converge is a status.
/// With dense matrices for b and x it solves for each column, and returns a report for each.
///
/// `a` is a sparse matrix in any format, or a callable a(x, y) that sets y = A x. So is `m`, which
/// approximates A^-1, and which may work in single precision.
template <const method_definition& Method>
class solver {
public:
    static constexpr const method_definition& definition = Method;

    template <class A, class B, class X>
    report_for<X> operator()(A&& a, const B& b, X&& x, const solve_options& options = {}) const {
        static_assert(!Method.needs_preconditioner, "this solver needs a preconditioner");
        if constexpr (are_b_and_x<B, X>())
            return solve(
                a, b, x, [] { return operator_ptr(); }, options);
        else
            return {};
    }

    template <class A, class B, class X, class M>
    requires(!std::convertible_to<M, solve_options>) report_for<X>
    operator()(A&& a, const B& b, X&& x, M&& m, const solve_options& options = {}) const {
        if constexpr (are_b_and_x<B, X>()) {
            constexpr bool fits = preconditioner_for<M, value_of<X>>;
            static_assert(
                fits,
                "m must be a preconditioner or a sparse matrix of x's value type or its single "
                "precision, or a callable m(r, z) on sparsecl::vectors");
            if constexpr (fits)
                return solve(
                    a, b, x, [&] { return preconditioner_of<value_of<X>>(std::addressof(m)); },
                    options);
        }
        return {};
    }

private:
    template <class A, class B, class X, class Preconditioner>
    report_for<X> solve(A& a, const B& b, X& x, Preconditioner m,
                        const solve_options& options) const {
        using value = value_of<X>;
        constexpr bool needs_adjoint = Method.kind == method_kind::least_squares;
        static_assert(operator_on<A, value>,
                      "a must be a sparse matrix on the device, of x's value type, or a "
                      "callable a(x, y) on sparsecl::vectors. sparsecl::csr_matrix(ctx, host) "
                      "copies one there");
        static_assert(
            !needs_adjoint || own_operator_on<A, value> || requires { a.adjoint; },
            "lsqr needs a matrix or an operator_pair");
        if constexpr (!operator_on<A, value>) {
            return {};
        } else if constexpr (is_distributed_vector<X>) {
            return solve_across_ranks(*this, a, b, x, m, options);
        } else if constexpr (any_dense<X>) {
            return check_and_solve_columns(Method, operator_of<value>(std::addressof(a)),
                                           block_of(b), block_of(x), m(), options);
        } else {
            const input_like<X>& right_side = b;
            const operator_ptr matrix = operator_of<value>(std::addressof(a));
            return check_and_solve(Method, matrix, range_of(right_side), range_of(x), m(), options);
        }
    }
};

} // namespace sparsecl::detail
