// The way in which every iterative solver is called.
#pragma once

#include "driver.hpp"
#include "equilibration.hpp"

namespace sparsecl::detail {

inline void require_tolerances(const solve_options& options) {
    if (!(options.tolerance >= 0 && options.absolute_tolerance >= 0))
        fail<invalid_argument>({"a tolerance must be 0 or more"});
}

/// Checks what all methods need.
SPARSECL_NOINLINE inline void check_system(linear_system& system) {
    const bool may_be_rectangular = system.kind == method_kind::least_squares;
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
    access::inside(options.null_space).require_fit(system.x);

    system.b = apart_from(system.b, system.x);
    system.is_preconditioned = static_cast<bool>(system.m);
}

/// Keeps the null space out of all that is added to x.
inline void deflate_null_space(linear_system& system) {
    if (access::inside(system.options.null_space).is_empty()) return;
    // Left to itself, LSQR adds only combinations of A's rows.
    if (system.kind == method_kind::least_squares && !system.is_preconditioned) return;
    system.m = {.call = [&system, m = system.m](const strided& r, const strided& z) {
        m ? m.apply(r, z) : copy_disjoint(r, z);
        system.remove_null_part(z);
    }};
}

using method_maker = std::function<std::unique_ptr<method>(const linear_system&)>;

template <class Method>
std::unique_ptr<method> make_method(const linear_system& system) {
    return std::make_unique<Method>(system);
}

/// Where the rows are unlike, tries the scaled system first. If that fails, the user's own gets the
/// remaining iterations: a few matrices are harder scaled, and a b that is out of reach is to leave
/// the least residual in the user's units.
SPARSECL_NOINLINE inline solve_report solve_system(linear_system& system,
                                                   const method_maker& make) {
    const profile_scope scope(system.x.owner(), "solve");
    const stopping_test test(system);
    const std::optional<weight_unit> unit = weight_unit::of(system, test);
    if (unit) system.norm_weights = norm_weights_for(system, test, *unit);
    best_iterate best(test);
    std::optional<solve_report> earlier;
    if (std::optional<linear_system> scaled =
            unit ? equilibrated(system, test, *unit) : std::nullopt) {
        const strided guess = scratch_copy(system.x);
        deflate_null_space(*scaled);
        earlier = driver(*scaled, test, *make(*scaled), best).solve();
        using enum solve_status;
        const solve_status status = earlier->status;
        if (status == converged || status == stopped || status == not_finite ||
            earlier->iterations == system.options.max_iterations ||
            test.is_at_rounding(system.x, earlier->scaled_residual))
            return std::move(*earlier);
        copy_disjoint(guess, system.x);
    }
    deflate_null_space(system);
    return driver(system, test, *make(system), best, std::move(earlier)).solve();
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
        return solve<value_of<X>>(a, {options, Method::kind, range_of(b), range_of(x)});
    }

    template <unknowns X, operator_on<value_of<X>> A, preconditioner_for<value_of<X>> M>
    solve_report operator()(A&& a, const input_like<X>& b, X&& x, M&& m,
                            const solve_options& options = {}) const {
        require_preconditioner_fit(m, range_of(x));
        return solve<value_of<X>>(a, {.options = options,
                                      .kind = Method::kind,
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
        check_system(system);
        if constexpr (Method::kind == method_kind::least_squares)
            system.adjoint = Method::template adjoint_of<Value>(a);
        return solve_system(system, make_method<Method>);
    }
};

} // namespace sparsecl::detail
