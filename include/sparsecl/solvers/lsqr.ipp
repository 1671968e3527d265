// The bodies of lsqr.hpp.
#pragma once

#include "lsqr.hpp"

#include "method.hpp"

#include SPARSECL_KERNELS(solvers/lsqr.cl)

namespace sparsecl::detail {

/// See kernels/solvers/lsqr.cl.
class lsqr_method final : public method {
public:
    explicit lsqr_method(const linear_system& given)
        : method(given, kernels::lsqr, 2), a_v_(scratch_like(r)), a_u_(scratch_like(x)),
          p_(scratch_like(x)), v_(given.m ? a_u_ : p_), w_(scratch_like(x)) {
        set_checks_itself();
    }

    void iterate(std::size_t /*k*/) override {
        // beta u = A v - alpha u
        forward_->apply(v_, a_v_, matrix_scale);
        step_in(partial_count, r.size, "lsqr_left", {r_dot_r, 1}, a_v_.storage, r.storage);
        next_v();
        // x += (phi / rho) w;  w = v - (theta / rho) w
        step("lsqr_update", no_sums, real(flat_ * matrix_scale), v_.storage, w_.storage, x,
             column_weights_.value_or(buffer()));
    }

    /// Also prepares the next cycle.
    [[nodiscard]] double error(const residuals& now, const stopping_test& test) override {
        const bool is_wide = system.equations < system.unknowns;
        if (!std::isnormal(now.plain) || (is_wide && method::error(now, test) <= test.wanted))
            return now.error();
        const double norm = (system.row_weights ? now.scaled : now.plain) * test.b_norm;
        const double slope = slope_at(norm);
        flat_ = a_norm_ * x.type().unit_roundoff();
        const double error = method::error(now, test);
        return is_wide ? error : error_by_columns(error, norm, slope, test);
    }

private:
    static constexpr cl_uint p_dot_v = own_channels + 1;

    /// Judges x by each column's own norm, or the large ones would hide the small. `error` is that
    /// of the residual, whose norm and slope are given. Waits.
    double error_by_columns(double error, double norm, double slope, const stopping_test& test) {
        const double wanted = test.wanted;
        const row_scales& columns = columns_.value();
        if (!column_weights_) weigh(columns.weights, a_u_); // their cosines with r

        // With more equations than unknowns, a solution leaves r orthogonal to the columns.
        double tolerance = 0;
        double cosine = HUGE_VAL;
        const bool is_exact =
            system.adjoint->as_matrix() != nullptr || system.adjoint->kept_scales();
        if (system.equations > system.unknowns) {
            tolerance = system.options.tolerance;
            cosine = largest_magnitude(a_u_, system.ranks) / (is_exact ? 1 : scaled_residual_slack);
            if (test.rows.are_unlike()) cosine *= lightness_of_residual(norm, test.rows);
            // The least of estimated norms may be far too small.
            const double column = column_weights_ ? 1
                                  : is_exact || columns.are_unlike()
                                      ? 1 / columns.largest_weight(system.ranks)
                                      : a_norm_;
            flat_ = std::max(flat_, tolerance * std::min(column, slope / cosine) / 2);
        }
        // The absolute tolerance, which `wanted` includes, says nothing of cosines.
        error = std::min(error, cosine + (wanted - tolerance));
        if (!columns.are_unlike() || slope == 0) return error;

        // The unknown of a small column can be quite wrong, and r yet pass either test. So the step
        // that each unknown would take on its own, C^2 A^H r, must be small beside x.
        weigh(columns.weights, a_u_);
        const double step = system.norm(a_u_) * norm / system.norm(x) / scaled_residual_slack;
        flat_ = std::max(a_norm_ * x.type().unit_roundoff(),
                         std::min(flat_, slope * wanted / step / 2));
        return std::max(error, step);
    }

    /// The usual norm of a row over that of the rows in which r lies, or at least 1. A heavy row
    /// that is met adds to the columns' norms and not to r, and so shrinks all cosines by as much.
    /// Waits.
    [[nodiscard]] double lightness_of_residual(double norm, const row_scales& rows) const {
        axpby_range(number(1 / norm), r, number(0), a_v_);
        weigh(derived_weights(rows.weights, weight_function::inverse), a_v_);
        return std::max(rows.usual_norm / system.norm(a_v_), 1.0);
    }

    /// Leaves A^H r / |r| in a_u_, for the scaled A and the given |r|, and returns its norm. Waits.
    double slope_at(double norm) {
        if (!columns_) scale_columns();
        const double slope = size_of_image(*backward_, r, norm, a_v_, a_u_);
        if (a_norm_ == 0 && slope != 0) { // from below, by a step of the power method
            a_norm_ = size_of_image(*forward_, a_u_, slope, p_, a_v_);
            if (!system.is_preconditioned) scale_matrix_by(a_norm_);
        }
        return slope;
    }

    /// With more unknowns than equations the columns stay, since the shortest x is wanted. Waits.
    void scale_columns() {
        const probed_vectors shape = probed_vectors::of_adjoint(system);
        columns_ =
            row_scales_of(*weighted({}, system.adjoint, system.row_weights), shape, system.ranks);
        if (columns_->are_unlike() && !system.is_preconditioned &&
            system.equations >= system.unknowns)
            column_weights_ = columns_->weights;
        forward_ = weighted(system.row_weights, system.a, column_weights_);
        backward_ = weighted(column_weights_, system.adjoint, system.row_weights);
    }

    /// The norm of to = A from / norm. Waits.
    double size_of_image(const linear_operator& a, const strided& from, double norm,
                         const strided& spare, const strided& to) const {
        axpby_range(number(1 / norm), from, number(0), spare);
        a.apply(spare, to);
        return system.norm(to);
    }

    /// alpha p = A^H u - beta p;  v = M^-1 p
    void next_v() {
        backward_->apply(r, a_u_, matrix_scale);
        step("lsqr_right", {own_channels, 2}, a_u_.storage, p_.storage);
        if (!system.m) return;
        system.m->apply(p_, v_);
        dot(p_, v_, p_dot_v);
    }

    void begin() override {
        dot(r, r, r_dot_r);
        next_v();
        step("lsqr_begin", no_sums, v_.storage, w_.storage);
    }

    strided a_v_;
    strided a_u_;
    strided p_;
    strided v_;
    strided w_;
    /// The scales of the columns of W A. The first call of slope_at() finds them.
    std::optional<row_scales> columns_;
    /// A diagonal C, if the method is to find C^-1 x.
    std::optional<buffer> column_weights_;
    /// W A C and its adjoint.
    operator_ptr forward_;
    operator_ptr backward_;
    double a_norm_ = 0;
    /// A cycle ends where the norm of A^H r is this share of r's.
    double flat_ = 0;
};

SPARSECL_BODY std::shared_ptr<method> make_lsqr(const linear_system& system) {
    return new_shared<lsqr_method>(system);
}

} // namespace sparsecl::detail
