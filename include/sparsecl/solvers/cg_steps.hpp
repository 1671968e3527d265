// The work vectors of conjugate gradients and the launches of kernels/solvers/cg.cl.
#pragma once

#include "../formats/format.hpp"

namespace sparsecl::detail {

/// The head of the device's state_t.
struct cg_progress {
    enum class reason : cl_uint { running, small_enough, breakdown, not_finite };

    cl_ulong iterations = 0;
    reason stop = reason::running;
    float log2_residual = 0;
};

class cg_steps {
public:
    /// `diagonal` is empty unless z = diagonal r. With `own_z`, the caller computes z.
    cg_steps(const strided& x, buffer diagonal, bool own_z)
        : r(scratch_like(x)), p(scratch_like(x)), q(scratch_like(x)), z(own_z ? q : r), x_(x),
          diagonal_(std::move(diagonal)),
          sums_(buffer::scratch(x.owner(), x.type(), channel_start(x.owner(), states) + state_room)),
          program_{{kernels::cg},
                   x.type(),
                   {},
                   {{{"DIAGONAL", diagonal_.size() != 0}, {"OWN_Z", own_z}}}} {}

    /// Scales r to a norm near 1, so that no inner product depends on the size of b. Returns the
    /// power of two that r is then measured in.
    double normalise_residual(double norm) {
        const int range = x_.type().needs_fp64() ? 1000 : 120;
        unit_ = std::ldexp(1.0, std::clamp(std::ilogb(norm), -range, range));
        scale_range(scalar::of(r.type(), 1 / unit_), r);
        return unit_;
    }

    /// p = z;  rho = r . z
    void begin() const {
        if (diagonal_.size() != 0)
            multiply_elements(strided::whole(diagonal_), r, p);
        else
            copy_disjoint(z, p);
        partial_dot(r, p, sums_, r_dot_z);
        launch(x_.owner(), program_, "cg_begin", 1, sums_,
               static_cast<cl_uint>(groups_for(x_.owner(), x_.size)));
    }

    /// q = A p;  alpha = rho / (p . q);  r -= alpha q
    template <class Storage>
    void update_residual(const Storage& a) const {
        const std::size_t count =
            a.multiply_and_dot({scalar::of(p.type(), 1), p, scalar::of(p.type(), 0), q}, sums_);
        map(x_.owner(), program_, "cg_residual", x_.size, sums_, static_cast<cl_uint>(count),
            q.storage, diagonal_, r.storage);
    }

    /// x += alpha p;  beta = (r . z) / rho;  p = z + beta p. Stops once the norm of r, in its unit,
    /// is down to `goal`.
    void update_direction(double goal) const {
        if (!z.is_same_as(r)) partial_dot(r, z, sums_, r_dot_z);
        const type_tag real = x_.type().real_part();
        map(x_.owner(), program_, "cg_direction", x_.size, sums_, scalar::of(real, goal),
            scalar::of(real, unit_), z.storage, diagonal_, p.storage, x_);
    }

    /// Waits.
    [[nodiscard]] cg_progress look() const {
        cg_progress progress;
        sums_.read(channel_start(x_.owner(), states) * x_.type().bytes, sizeof(progress), &progress);
        return progress;
    }

    const strided r;
    const strided p;
    const strided q;
    /// Shares q's memory, which is free by the time z is written.
    const strided z;

private:
    static constexpr cl_uint r_dot_z = 1;
    static constexpr std::size_t states = 3;
    static constexpr std::size_t state_room = 32;

    strided x_;
    buffer diagonal_;
    buffer sums_;
    recipe program_;
    double unit_ = 1;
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
