// The way in which every iterative solver is called.
#pragma once

#include "driver.hpp"

namespace sparsecl::detail {

inline void require_tolerances(const solve_options& options) {
    if (!(options.tolerance >= 0 && options.absolute_tolerance >= 0))
        fail<invalid_argument>({"a tolerance must be 0 or more"});
}

/// Checks what all methods need, and keeps the null space out of all that is added to x.
SPARSECL_NOINLINE inline void prepare_system(linear_system& system, bool may_be_rectangular) {
    const solve_options& options = system.options;
    require_same_context(system.b.owner(), system.x.owner());
    if (const sparse_storage* a = system.a.matrix; a == nullptr) {
        if (!may_be_rectangular) require_alike(system.b, system.x);
    } else if (may_be_rectangular) {
        require_same_context(a->pattern.owner(), system.x.owner());
        require_product_shape(a->pattern.rows, a->pattern.cols, system.x, system.b);
    } else {
        require_square(a->pattern.rows, a->pattern.cols, "every solver but lsqr");
        require_system_shape(a->pattern, system.b, system.x);
    }
    require_tolerances(options);
    const null_basis& nulls = access::inside(options.null_space);
    nulls.require_fit(system.x);

    system.b = apart_from(system.b, system.x);
    system.is_preconditioned = static_cast<bool>(system.m);
    if (nulls.is_empty()) return;
    system.m = {.call = [&system, m = system.m](const strided& r, const strided& z) {
        m ? m.apply(r, z) : copy_disjoint(r, z);
        system.remove_null_part(z);
    }};
}

template <class X>
concept unknowns = writable_vector<X> && floating_vector<X>;

/// distributed/solve.hpp sets it for its vectors, and defines solve_across_ranks().
template <class X>
inline constexpr bool is_distributed_vector = false;

template <class X>
concept spread_over_ranks = is_distributed_vector<X>;

/// Solves A x = b, starting from the x that is passed, and waits. Failure to converge is a status.
///
/// `a` is a sparse matrix in any format, or a callable a(x, y) that sets y = A x. So is `m`, which
/// approximates A^-1, and which may work in single precision.
template <class Method>
class solver {
public:
    template <unknowns X, operator_on<value_of<X>> A>
    solve_report operator()(A&& a, const input_like<X>& b, X&& x,
                            const solve_options& options = {}) const {
        static_assert(!Method::needs_preconditioner, "this solver needs a preconditioner");
        return solve<value_of<X>>(a, {options, range_of(b), range_of(x)});
    }

    template <unknowns X, operator_on<value_of<X>> A, preconditioner_for<value_of<X>> M>
    solve_report operator()(A&& a, const input_like<X>& b, X&& x, M&& m,
                            const solve_options& options = {}) const {
        require_preconditioner_fit(m, range_of(x));
        return solve<value_of<X>>(a, {.options = options,
                                      .b = range_of(b),
                                      .x = range_of(x),
                                      .m = preconditioner_map<value_of<X>>(m)});
    }

    /// The same on the vectors of distributed/.
    template <class A, spread_over_ranks X>
    solve_report operator()(A&& a, const X& b, X& x, const solve_options& options = {}) const {
        static_assert(!Method::needs_preconditioner, "this solver needs a preconditioner");
        return solve_across_ranks(std::type_identity<Method>(), a, b, x,
                                  static_cast<void*>(nullptr), options);
    }
    template <class A, spread_over_ranks X, preconditioner_for<value_of<X>> M>
    solve_report operator()(A&& a, const X& b, X& x, M&& m,
                            const solve_options& options = {}) const {
        return solve_across_ranks(std::type_identity<Method>(), a, b, x, &m, options);
    }

private:
    template <class Value, class A>
    static solve_report solve(A& a, linear_system system) {
        system.a = map_of<Value>(a);
        prepare_system(system, Method::is_for_least_squares);
        if constexpr (Method::is_for_least_squares)
            system.adjoint = Method::template adjoint_of<Value>(a);
        Method chosen(system);
        return driver(system, chosen).solve();
    }
};

} // namespace sparsecl::detail
