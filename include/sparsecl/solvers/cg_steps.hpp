// The work vectors of conjugate gradients and the launches of kernels/solvers/cg.cl.
#pragma once

#include "../formats/format.hpp"

namespace sparsecl::detail {

/// The head of the device's state_t. The residual is the one that the latest step started from.
struct cg_progress {
    enum class reason : cl_uint { running, small_enough, breakdown, not_finite };

    cl_ulong iterations = 0;
    reason stop = reason::running;
    float log2_residual = 0;
};

class cg_steps {
public:
    /// `diagonal` is empty unless z = diagonal r. With `own_z`, the caller computes z.
    SPARSECL_NOINLINE cg_steps(const strided& x, buffer diagonal, bool own_z)
        : r(scratch_like(x)), p(scratch_like(x)), q(scratch_like(x)), z(own_z ? q : r), x_(x),
          diagonal_(std::move(diagonal)),
          sums_(make_partials(x.owner(), x.type(), sides + 2 * side_channels)),
          program_{{kernels::cg},
                   x.type(),
                   {},
                   {{{"DIAGONAL", diagonal_.size() != 0}, {"OWN_Z", own_z}}}} {}

    /// Starts from the residual in r, whose norm is given: p = z, and the sums for the first step.
    /// Scales r and A by powers of two, so that inner products stay in range whatever their sizes.
    template <class Precondition>
    void begin(const sparse_storage& a, double norm, Precondition& precondition) {
        unit_ = power_of_two_near(norm);
        scale_range(scalar::of(r.type(), 1 / unit_), r);
        if (has_own_z()) precondition(*this);
        if (diagonal_.size() != 0)
            multiply_elements(strided::whole(diagonal_), r, p);
        else
            copy_disjoint(z, p);

        if (diagonal_.size() == 0 && !has_own_z()) { // q . q comes near 1
            a.multiply({scalar::of(p.type(), 1), p, scalar::of(p.type(), 0), q});
            matrix_scale_ = 1 / power_of_two_near(euclidean_norm(q));
        } else { // r . r and r . z come to lie equally far from 1
            shift_ = power_of_two_near(std::sqrt(std::sqrt(euclidean_norm(p))));
            for (const strided* vector : {&r, &p})
                scale_range(scalar::of(r.type(), 1 / shift_), *vector);
        }
        sums_.set_to_zero();
        partial_dot(r, p, sums_, channel(r_dot_z));
        partial_dot(r, r, sums_, channel(r_dot_r));
    }

    /// q = A p;  alpha = (r . z) / (p . q);  x += alpha p;  r -= alpha q;  and unless the caller
    /// computes z, the next p. Stops instead if the norm of r, in its unit, is down to `goal`.
    void advance(const sparse_storage& a, double goal) {
        const type_tag real = x_.type().real_part();
        const std::size_t count =
            a.multiply({scalar::of(p.type(), matrix_scale_), p, scalar::of(p.type(), 0), q},
                       {sums_, diagonal_});
        map(x_.owner(), program_, "cg_step", x_.size, sums_, side_, static_cast<cl_uint>(count),
            scalar::of(real, goal / shift_), scalar::of(real, unit_ * matrix_scale_ * shift_),
            q.storage, diagonal_, r.storage, p.storage, x_);
        side_ = 1 - side_;
    }

    /// From the caller's z:  beta = (r . z) / (old r . z);  p = z + beta p
    void update_direction() const {
        partial_dot(r, z, sums_, channel(r_dot_z));
        map(x_.owner(), program_, "cg_direction", x_.size, sums_, side_, z.storage, p.storage);
    }

    /// Waits.
    [[nodiscard]] cg_progress look() const {
        cg_progress progress;
        sums_.read(channel_start(x_.owner(), channel(state)) * x_.type().bytes, sizeof(progress),
                   &progress);
        progress.log2_residual += static_cast<float>(std::ilogb(shift_));
        return progress;
    }

    /// A power of two near the norm that the run began with. Goals and progress are measured in it.
    [[nodiscard]] double unit() const { return unit_; }
    [[nodiscard]] bool has_own_z() const { return !z.is_same_as(r); }

    const strided r;
    const strided p;
    const strided q;
    /// Shares q's memory, which is free by the time z is written.
    const strided z;

private:
    // The layout of the sums, as in the kernels.
    static constexpr cl_uint sides = 2;
    enum side_channel : cl_uint { r_dot_z, r_dot_r, old_q_dot_p, state, side_channels };

    [[nodiscard]] cl_uint channel(side_channel which) const {
        return sides + side_ * side_channels + which;
    }

    /// Scaling by it is exact, and both it and its inverse fit in the value type.
    [[nodiscard]] double power_of_two_near(double norm) const {
        const int range = x_.type().needs_fp64() ? 1000 : 120;
        if (norm == 0 || !std::isfinite(norm)) return 1;
        return std::ldexp(1.0, std::clamp(std::ilogb(norm), -range, range));
    }

    strided x_;
    buffer diagonal_;
    buffer sums_;
    recipe program_;
    double unit_ = 1;
    double shift_ = 1;
    double matrix_scale_ = 1;
    cl_uint side_ = 0;
};

/// How many iterations to enqueue before the next look. A look drains the queue, and iterations
/// past the end waste their products, so this aims at half of what the rate so far predicts.
inline std::size_t next_batch(const cg_progress& progress, double goal) {
    constexpr double fewest = 4;
    constexpr double most = 64;
    const auto done = static_cast<double>(progress.iterations);
    const double gained = -static_cast<double>(progress.log2_residual);
    const double left = gained > 0 ? done * (-std::log2(goal) - gained) / gained : most;
    return static_cast<std::size_t>(std::max(fewest, std::min({left / 2, done, most})));
}

} // namespace sparsecl::detail
