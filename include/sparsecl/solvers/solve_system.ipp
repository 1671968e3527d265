// The bodies of solve_system.hpp.
#pragma once

#include "solve_system.hpp"

#include "../opencl/profiling.hpp"
#include "../operations/transposed.hpp"
#include "across_ranks.hpp"
#include "driver.hpp"
#include "equilibration.hpp"
#include "operator_of.hpp"

namespace sparsecl::detail {

SPARSECL_BODY void require_tolerances(const solve_options& options) {
    const auto is_valid = [](double tolerance) { return tolerance >= 0; };
    if (!is_valid(options.tolerance) || !is_valid(options.absolute_tolerance) ||
        !std::all_of(options.column_tolerances.begin(), options.column_tolerances.end(), is_valid))
        fail<invalid_argument>({"a tolerance must be 0 or more"});
}

SPARSECL_BODY void check_system(linear_system& system) {
    const bool may_be_rectangular = system.kind == method_kind::least_squares;
    const solve_options& options = system.options;
    require_same_context(system.b.owner(), system.x.owner());

    if (!system.a) fail<invalid_argument>({"the operator is empty"});
    const operator_shape a = system.a->shape();
    if (a.ranks == nullptr && place_among(ranks_of(system.m), 1).total > 1)
        fail<invalid_argument>({"a preconditioner on several ranks needs a matrix on them too"});
    if (a.owner == nullptr) {
        if (!may_be_rectangular) require_alike(system.b, system.x);
    } else if (may_be_rectangular) {
        require_same_context(*a.owner, system.x.owner());
        require_product_shape(a.rows, a.cols, system.x, system.b);
    } else {
        require_square(a.rows, a.cols, "every solver but lsqr");
        require_system_shape(*a.owner, a.rows, system.b, system.x);
    }
    require_preconditioner_fit(system.m, system.x.owner(), system.x.size);
    // A transposed view is brought up to date once.
    for (operator_ptr* each : {&system.a, &system.m})
        if (const sparse_storage* const matrix = *each ? (*each)->as_matrix() : nullptr)
            *each = {*each, matrix};
    require_tolerances(options);
    if (!options.column_tolerances.empty())
        fail<invalid_argument>({"column_tolerances are for a dense B, not for one vector"});
    access::inside(options.null_space).require_fit(system.x, a.ranks);

    system.b = apart_from(system.b, system.x);
    system.is_preconditioned = static_cast<bool>(system.m);
    system.preconditioner_rounds = holds_anywhere(a.ranks, system.m && system.m->rounds());
    system.find_places();
    system.m = agreed_preconditioner(a.ranks, system.m);
}

SPARSECL_BODY solve_report solve_system(linear_system& system, method_maker make) {
    const profile_scope scope(system.x.owner(), "solve");
    const stopping_test test(system);
    const std::optional<weight_unit> unit = weight_unit::of(system, test);
    if (unit) system.norm_weights = norm_weights_for(system, test, *unit);
    best_iterate best(test);
    std::optional<solve_report> earlier;
    if (std::optional<linear_system> scaled =
            unit ? equilibrated(system, test, *unit) : std::nullopt) {
        const strided guess = scratch_copy(system.x);
        scaled->deflate_null_space();
        earlier = driver(*scaled, test, *make(*scaled), best).solve();
        using enum solve_status;
        const solve_status status = earlier->status;
        if (status == converged || status == stopped || status == not_finite ||
            earlier->iterations == system.options.max_iterations ||
            test.is_at_rounding(system.x, earlier->scaled_residual))
            return std::move(*earlier);
        copy_disjoint(guess, system.x);
    }
    system.deflate_null_space();
    return driver(system, test, *make(system), best, std::move(earlier)).solve();
}

SPARSECL_BODY solve_report check_and_solve(const method_definition& chosen, const operator_ptr& a,
                                           const strided& b, const strided& x,
                                           const operator_ptr& m, const solve_options& options,
                                           const fallback_test& fallback) {
    const collective* const ranks = ranks_of(a);
    // Another process's failure may leave x here halfway, or with NaN.
    strided guess;
    try {
        return together(ranks, [&] {
            if (chosen.needs_preconditioner && !m)
                fail<invalid_argument>({"refine needs a preconditioner"});
            require_tolerances(options);
            const solve_options agreed = agreed_options(ranks, options, static_cast<bool>(m));
            const operator_ptr adjoint =
                chosen.find_adjoint != nullptr ? chosen.find_adjoint(a) : nullptr;
            linear_system system{agreed, chosen.kind, b, x, a, adjoint, m, fallback};
            check_system(system);
            if (ranks != nullptr) guess = scratch_copy(x);
            return solve_system(system, chosen.make);
        });
    } catch (...) {
        if (guess.size != 0) copy_disjoint(guess, x);
        throw;
    }
}

SPARSECL_BODY operator_ptr adjoint_of(const operator_ptr& a) {
    if (!a) fail<invalid_argument>({"the operator is empty"});
    if (const sparse_storage* const matrix = a->as_matrix())
        return {a, &cached_transpose(*matrix, matrix->values.type().is_complex())};
    operator_ptr given = a->given_adjoint();
    if (!given) fail<invalid_argument>({"lsqr needs a matrix or an operator_pair"});
    return given;
}

} // namespace sparsecl::detail
