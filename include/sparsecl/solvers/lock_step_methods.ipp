// The bodies of lock_step_methods.hpp. Each method's own header names its paper.
#pragma once

#include "lock_step_methods.hpp"

#include "lock_step.hpp"

namespace sparsecl::detail {

/// With the flexible beta of kernels/solvers/cg.cl, and its fresh start where beta is mere
/// rounding.
inline void conjugate_gradients(lock_step& run, inner_product form) {
    const double least_beta = std::sqrt(run.r.type().unit_roundoff()) / 3;
    const dense_block p = scratch_like(run.r);
    const dense_block q = scratch_like(run.r);
    const dense_block z = scratch_like(run.r);
    run.precondition(run.r, p);
    for (column_numbers rho = run.dots(run.r, {}, p, form)[0];;) {
        // q = A p;  alpha = (r . z) / (p . q);  d += alpha p;  r -= alpha q
        run.system.a->apply(p, q);
        const column_numbers curvature = run.dots(p, {}, q, form)[0];
        const column_numbers alpha = run.while_running(rho / curvature);
        combine_columns(run.d, {run.ones, run.d}, {alpha, p});
        combine_columns(run.r, {run.ones, run.r}, {-alpha, q});
        if (!run.goes_on()) return;
        // z = M^-1 r;  beta = -(q . z) / (p . q);  p = z + beta p
        run.precondition(run.r, z);
        const auto [r_dot_z, q_dot_z] = run.dots(run.r, q, z, form);
        column_numbers beta = run.while_running(-q_dot_z / curvature);
        for (std::complex<double>& each : beta) each = std::abs(each) < least_beta ? 0 : each;
        combine_columns(p, {run.ones, z}, {beta, p});
        rho = r_dot_z;
    }
}

SPARSECL_BODY void cg_in_lock_step(lock_step& run) {
    conjugate_gradients(run, inner_product::hermitian);
}

SPARSECL_BODY void cocg_in_lock_step(lock_step& run) {
    conjugate_gradients(run, inner_product::bilinear);
}

SPARSECL_BODY void bicgstab_in_lock_step(lock_step& run) {
    const dense_block shadow = packed_copy(run.r);
    const dense_block p = packed_copy(run.r);
    const dense_block v = scratch_like(run.r);
    const dense_block t = scratch_like(run.r);
    const dense_block y = scratch_like(run.r);
    const dense_block z = scratch_like(run.r);
    for (column_numbers rho = run.dots(shadow, {}, run.r)[0];;) {
        // y = M^-1 p;  v = A y;  alpha = (shadow . r) / (shadow . v);  r -= alpha v
        run.precondition(p, y);
        run.system.a->apply(y, v);
        const column_numbers alpha = run.while_running(rho / run.dots(shadow, {}, v)[0]);
        combine_columns(run.r, {run.ones, run.r}, {-alpha, v});
        // z = M^-1 r;  t = A z;  omega = (t . r) / (t . t);  d += alpha y + omega z;  r -= omega t
        run.precondition(run.r, z);
        run.system.a->apply(z, t);
        auto [omega, t_dot_t] = run.dots(run.r, t, t);
        for (std::size_t j = 0; j < omega.size(); ++j) // the half step may have left r = 0
            omega[j] = t_dot_t[j] == 0.0 ? 0 : std::conj(omega[j]) / t_dot_t[j];
        omega = run.while_running(omega);
        combine_columns(run.d, {run.ones, run.d}, {alpha, y}, {omega, z});
        combine_columns(run.r, {run.ones, run.r}, {-omega, t});
        if (!run.goes_on()) return;
        // beta = (rho / old rho) (alpha / omega);  p = r + beta (p - omega v)
        const column_numbers old_rho = std::exchange(rho, run.dots(shadow, {}, run.r)[0]);
        const column_numbers beta = run.while_running(rho / old_rho * alpha / omega);
        combine_columns(p, {run.ones, run.r}, {beta, p}, {-beta * omega, v});
    }
}

/// Each column's least-squares problem of GMRES, which Givens rotations keep triangular.
class hessenberg_columns {
public:
    explicit hessenberg_columns(const column_numbers& first_norms) : g_{first_norms} {}

    /// Takes the next column of H. Returns numbers as large as the residuals' norms.
    column_numbers add(std::vector<column_numbers> h) {
        const std::size_t k = triangle_.size();
        for (std::size_t i = 0; i < k; ++i) rotate(i, h[i], h[i + 1]);
        const column_numbers length = std::sqrt(conjugated(h[k]) * h[k] + h[k + 1] * h[k + 1]);
        rotations_.push_back({h[k] / length, h[k + 1] / length});
        h[k] = length;
        triangle_.push_back(std::move(h));
        g_.emplace_back(length.size());
        rotate(k, g_[k], g_[k + 1]);
        return g_[k + 1];
    }

    /// The weights of the directions, of which column j has only the first `steps[j]`.
    [[nodiscard]] std::vector<column_numbers>
    solution(const std::vector<std::size_t>& steps) const {
        std::vector<column_numbers> y(triangle_.size(), column_numbers(steps.size()));
        for (std::size_t j = 0; j < steps.size(); ++j)
            for (std::size_t i = steps[j]; i-- != 0;) {
                std::complex<double> sum = g_[i][j];
                for (std::size_t k = i + 1; k < steps[j]; ++k) sum -= triangle_[k][i][j] * y[k][j];
                y[i][j] = sum / triangle_[i][i][j];
            }
        return y;
    }

private:
    static column_numbers conjugated(const column_numbers& numbers) {
        return numbers.apply([](std::complex<double> each) { return std::conj(each); });
    }

    void rotate(std::size_t i, column_numbers& upper, column_numbers& lower) const {
        const auto& [cosine, sine] = rotations_[i];
        const column_numbers old_upper = upper;
        upper = conjugated(cosine) * old_upper + sine * lower;
        lower = cosine * lower - sine * old_upper;
    }

    /// By columns.
    std::vector<std::vector<column_numbers>> triangle_;
    std::vector<std::array<column_numbers, 2>> rotations_;
    std::vector<column_numbers> g_;
};

/// Modified Gram-Schmidt, two vectors of the basis at a time. Returns the components that it took
/// from w, and then the norms of what was left, which it scales to 1.
inline std::vector<column_numbers> orthonormalise_columns(lock_step& run,
                                                          const std::vector<dense_block>& basis,
                                                          const dense_block& w) {
    std::vector<column_numbers> h;
    for (std::size_t i = 0; i < basis.size(); i += 2) {
        const dense_block second = i + 1 < basis.size() ? basis[i + 1] : dense_block{};
        const auto [along_first, along_second] = run.dots(basis[i], second, w);
        combine_columns(w, {run.ones, w}, {run.while_running(-along_first), basis[i]},
                        {run.while_running(-along_second), second});
        h.insert(h.end(), {along_first, along_second});
    }
    h.resize(basis.size());
    column_numbers inverses = h.emplace_back(std::sqrt(run.dots(w, {}, w)[0]));
    for (std::complex<double>& each : inverses) each = each == 0.0 ? 0 : 1.0 / each;
    combine_columns(w, {run.while_running(inverses), w});
    return h;
}

SPARSECL_BODY void fgmres_in_lock_step(lock_step& run) {
    const std::size_t restart = checked_restart(run.system.options);
    std::vector<dense_block> basis{run.r};
    std::vector<dense_block> directions;
    std::vector<std::size_t> steps(run.r.cols);
    hessenberg_columns problem(run.first_norms());
    combine_columns(run.r, {run.while_running(run.ones / run.first_norms()), run.r});
    for (bool goes_on = true; goes_on && directions.size() < restart;) {
        // z = M^-1 v;  next v = A z, made orthonormal to the basis
        const dense_block next = scratch_like(run.r);
        directions.push_back(scratch_like(run.r));
        run.precondition(basis.back(), directions.back());
        run.system.a->apply(directions.back(), next);
        const column_numbers norms = problem.add(orthonormalise_columns(run, basis, next));
        basis.push_back(next);
        for (std::size_t j = 0; j < steps.size(); ++j)
            if (run.is_running(j)) ++steps[j];
        goes_on = run.goes_on(norms);
    }
    // d = Z y
    const std::vector<column_numbers> y = problem.solution(steps);
    for (std::size_t k = 0; k < y.size(); ++k)
        combine_columns(run.d, {run.ones, run.d}, {y[k], directions[k]});
}

} // namespace sparsecl::detail
