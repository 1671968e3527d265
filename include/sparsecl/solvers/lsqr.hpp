// Paige and Saunders's LSQR, which minimises the residual for a matrix of any shape.
#pragma once

#include "../operations/row_statistics.hpp"
#include "../operations/transposed.hpp"
#include "solver.hpp"

namespace sparsecl {

/// A callable operator for lsqr, which also needs adjoint(y, x) to set x = A^H y.
template <class Forward, class Adjoint>
struct operator_pair {
    Forward forward;
    Adjoint adjoint;

    template <class Value>
    requires detail::callable_on<const Forward, Value>
    void operator()(const vector<Value>& x, vector<Value>& y) const { forward(x, y); }
};

template <class Forward, class Adjoint>
operator_pair(Forward, Adjoint) -> operator_pair<Forward, Adjoint>;

namespace detail {

/// See kernels/solvers/lsqr.cl.
class lsqr_method final : public method {
public:
    static constexpr bool is_for_least_squares = true;

    template <class Value, class A>
    static linear_map adjoint_of(A& a) {
        if constexpr (writable_format<std::remove_const_t<A>>) {
            return {.matrix = &storage_of(adjoint(a))}; // which `a` keeps
        } else if constexpr (sparse_format<std::remove_const_t<A>>) {
            const auto own = conjugate_transpose(a);
            return {.matrix = &storage_of(own), .kept = access::inside(own)};
        } else {
            static_assert(
                requires { a.adjoint; }, "lsqr needs a matrix or an operator_pair");
            return map_of<Value>(a.adjoint);
        }
    }

    explicit lsqr_method(const linear_system& given)
        : method(given, kernels::lsqr, 2), a_v_(scratch_like(r)), a_u_(scratch_like(x)),
          p_(scratch_like(x)), v_(given.m ? a_u_ : p_), w_(scratch_like(x)) {
        set_watches_itself();
    }

    void iterate(std::size_t /*k*/) override {
        multiply(v_, a_v_);
        // beta u = A v - alpha u
        step_in(partial_count, r.size, "lsqr_left", a_v_.storage, r.storage);
        has_summed(r_dot_r, 1, partial_count);
        next_v();
        step("lsqr_update", real(flat_ * matrix_scale), v_.storage, w_.storage, x);
    }

    /// With more equations than unknowns, a solution leaves r orthogonal to A's columns.
    [[nodiscard]] bool is_as_near_as_can_be(double norm) override {
        if (!std::isfinite(norm)) return false;
        const bool is_tall = system.equations > system.unknowns;
        const double slope = size_of_image(system.adjoint, r, norm, a_v_, a_u_);
        if (a_norm_ == 0 && slope != 0) { // from below, by a step of the power method
            a_norm_ = size_of_image(system.a, a_u_, slope, p_, a_v_);
            if (!system.is_preconditioned) scale_matrix_by(a_norm_);
        }
        const double rounding = x.type().unit_roundoff();
        flat_ = a_norm_ * rounding;
        if (!is_tall) return false;
        const double tolerance = system.options.tolerance;
        if (system.adjoint.matrix == nullptr && !system.column_norms) {
            flat_ = std::max(flat_, tolerance * a_norm_ / 2);
            return slope <= tolerance * a_norm_;
        }
        // Each column is judged by its own norm, or the large ones would hide the small.
        const buffer norms = system.column_norms
                                 ? *system.column_norms
                                 : row_norms(system.adjoint.matrix->reader(), norm_kind::two);
        fill_range(p_, number(1));
        flat_ = std::max(flat_, tolerance / largest_quotient(p_, norms) / 2);
        return largest_quotient(a_u_, norms) <= tolerance;
    }

private:
    static constexpr cl_uint p_dot_v = own_channels + 1;

    /// The norm of to = A from / norm. Waits.
    double size_of_image(const linear_map& a, const strided& from, double norm,
                         const strided& spare, const strided& to) const {
        axpby_range(number(1 / norm), from, number(0), spare);
        a.apply(spare, to);
        return system.norm(to);
    }

    /// Leaves the quotients in `v`. Waits.
    [[nodiscard]] double largest_quotient(const strided& v, const buffer& norms) const {
        map(x.owner(), program, "lsqr_divide", v.size, norms, v.storage);
        const double own = reduce_magnitudes(v, reduction::maximum);
        return system.ranks != nullptr ? system.ranks->largest(own) : own;
    }

    /// alpha p = A^H u - beta p;  v = M^-1 p
    void next_v() {
        system.adjoint.apply(r, a_u_, matrix_scale);
        step("lsqr_right", a_u_.storage, p_.storage);
        has_summed(own_channels, 2);
        if (!system.m) return;
        system.m.apply(p_, v_);
        dot(p_, v_, p_dot_v);
    }

    void begin() override {
        dot(r, r, r_dot_r);
        next_v();
        step("lsqr_begin", v_.storage, w_.storage);
    }

    strided a_v_;
    strided a_u_;
    strided p_;
    strided v_;
    strided w_;
    double a_norm_ = 0;
    /// A run ends where the norm of A^H r is this share of r's.
    double flat_ = 0;
};

} // namespace detail

/// lsqr(a, b, x, options) or lsqr(a, b, x, m, options), where m is positive definite and
/// approximates the inverse of A^H A.
inline constexpr detail::solver<detail::lsqr_method> lsqr;

} // namespace sparsecl
