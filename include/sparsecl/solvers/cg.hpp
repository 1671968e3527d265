// Conjugate gradients, for symmetric or Hermitian matrices that are definite.
#pragma once

#include "cg_steps.hpp"
#include "preconditioner.hpp"
#include "solve_report.hpp"

namespace sparsecl {
namespace detail {

/// Iterates from the residual in steps.r until the recurrence is small enough or cannot go on.
/// `report` holds the iterations and the true residual so far.
template <class Precondition>
cg_progress cg_run(const sparse_storage& a, cg_steps& steps, Precondition& precondition,
                   double b_norm, const solve_report& report, const solve_options& options) {
    steps.begin(a, report.residual * b_norm, precondition);
    const double unit = steps.unit() / b_norm;
    // A restart aims lower, to leave room for the drift that made it necessary.
    const double aim = report.iterations == 0 ? options.tolerance : options.tolerance / 4;
    // Below the precision the recurrence no longer says anything about the true residual.
    const double goal = std::max(aim / unit, steps.r.type().needs_fp64() ? 0x1p-53 : 0x1p-24);
    const std::size_t limit = options.max_iterations - report.iterations;

    cg_progress progress;
    while (progress.stop == cg_progress::reason::running && progress.iterations < limit) {
        const std::size_t left = limit - progress.iterations;
        for (std::size_t i = std::min(next_batch(progress, goal), left); i > 0; --i) {
            steps.advance(a, goal);
            if (!steps.has_own_z()) continue;
            precondition(steps);
            steps.update_direction();
        }
        progress = steps.look();
        if (options.progress && progress.stop == cg_progress::reason::running)
            options.progress(report.iterations + progress.iterations - 1,
                             unit * std::exp2(static_cast<double>(progress.log2_residual)));
    }
    return progress;
}

/// Rounding lets the recurrence drift from b - A x. So each run ends with the true residual, and
/// the next starts from it for as long as that helps.
template <class Precondition>
SPARSECL_NOINLINE solve_report cg_solve(const sparse_storage& a, const strided& b, const strided& x,
                                        cg_steps steps, Precondition precondition,
                                        const solve_options& options) {
    using enum solve_status;
    const double b_norm = euclidean_norm(b);
    if (!std::isfinite(b_norm)) return {not_finite, 0, std::nan("")};
    if (b_norm == 0) {
        fill_range(x, scalar::of(x.type(), 0));
        x.owner().finish();
        return {};
    }
    solve_report report{converged, 0, HUGE_VAL};
    for (cg_progress last_run;; report.iterations += last_run.iterations) {
        copy_disjoint(b, steps.r);
        a.multiply({scalar::of(x.type(), -1), x, scalar::of(x.type(), 1), steps.r});
        const double before = std::exchange(report.residual, euclidean_norm(steps.r) / b_norm);

        if (report.residual <= options.tolerance) return report;
        if (!std::isfinite(report.residual) || last_run.stop == cg_progress::reason::not_finite)
            report.status = not_finite;
        else if (last_run.stop == cg_progress::reason::breakdown)
            report.status = breakdown;
        else if (report.iterations == options.max_iterations)
            report.status = iteration_limit;
        else if (report.residual >= before)
            report.status = stagnation;
        if (report.status != converged) return report;
        last_run = cg_run(a, steps, precondition, b_norm, report, options);
    }
}

template <class A>
void require_system(const A& a, const strided& b, const strided& x, const solve_options& options) {
    require_square(a.rows(), a.cols(), "conjugate gradients");
    require_system_shape(storage_of(a).pattern, b, x);
    if (!(options.tolerance >= 0)) fail<invalid_argument>({"the tolerance must be 0 or more"});
}

template <class A>
solve_report fused_cg(const A& a, const strided& b, const strided& x, const buffer& diagonal,
                      const solve_options& options) {
    return cg_solve(
        storage_of(a), apart_from(b, x), x, cg_steps(x, diagonal, false), [](const cg_steps&) {},
        options);
}

} // namespace detail

/// Solves A x = b, starting from the x that is passed. Failure to converge is a status. Waits.
template <detail::floating_format A>
solve_report cg(const A& a, const detail::input_like<A>& b, const detail::output_like<A>& x,
                const solve_options& options = {}) {
    detail::require_system(a, detail::range_of(b), detail::range_of(x), options);
    return detail::fused_cg(a, detail::range_of(b), detail::range_of(x), {}, options);
}

/// The same with a preconditioner: jacobi, or any callable m(r, z) that is itself symmetric and
/// definite.
template <detail::floating_format A, detail::preconditioner_for<detail::value_of<A>> M>
solve_report cg(const A& a, const detail::input_like<A>& b, const detail::output_like<A>& x, M&& m,
                const solve_options& options = {}) {
    using namespace detail;
    const strided& rhs = access::inside(b);
    const strided& solution = access::inside(x);
    require_system(a, rhs, solution, options);
    if constexpr (is_diagonal_preconditioner<std::remove_cvref_t<M>>) {
        require_alike(strided::whole(access::inside(m)), rhs);
        return fused_cg(a, rhs, solution, access::inside(m), options);
    } else {
        const auto precondition = [&](const cg_steps& steps) {
            const auto r = access::wrap<vector<value_of<A>>>(steps.r.storage);
            auto z = access::wrap<vector<value_of<A>>>(steps.z.storage);
            m(r, z);
            // `z = r.clone()` and the like give z other memory.
            if (!range_of(z).is_same_as(steps.z)) copy_range(range_of(z), steps.z);
        };
        return cg_solve(storage_of(a), apart_from(rhs, solution), solution,
                        cg_steps(solution, {}, true), precondition, options);
    }
}

} // namespace sparsecl
