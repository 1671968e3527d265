// Estimates the ends of the spectrum of M A by Lanczos steps, for Hermitian A and a definite M.
#pragma once

#include "../dense/strided_operations.hpp"
#include "../formats/wide_copy.hpp"
#include "../operations/collective.hpp"

#include SPARSECL_KERNELS(preconditioners/lanczos.cl)

namespace sparsecl::detail {

/// A symmetric tridiagonal matrix. Element i of `beside` lies before the diagonal in row i.
struct tridiagonal {
    std::vector<double> main;
    std::vector<double> beside;

    /// Of `sign` times this matrix T, by bisection: all eigenvalues are below x if x I - T has only
    /// positive pivots. It is 0 if all are negative.
    [[nodiscard]] double largest_eigenvalue(double sign = 1) const {
        double low = 0;
        double high = 0;
        for (std::size_t i = 0; i < main.size(); ++i) high += std::abs(main[i]) + 2 * beside[i];
        for (int halving = 0; halving < 40; ++halving) {
            const double x = (low + high) / 2;
            double pivot = 1;
            for (std::size_t i = 0; i < main.size() && pivot > 0; ++i)
                pivot = x - sign * main[i] - beside[i] * beside[i] / pivot;
            (pivot > 0 ? high : low) = x;
        }
        return high;
    }
};

/// See fill_randomly in kernels/preconditioners/lanczos.cl. `inverses` may be empty.
inline strided random_vector(const operator_shape& like, const buffer& inverses = {},
                             cl_uint seed = 0) {
    const buffer values = buffer::scratch(*like.owner, like.value, like.rows);
    map(*like.owner, {{kernels::lanczos}, like.value}, "fill_randomly", like.rows,
        place_among(like.ranks, like.rows).first, seed, inverses, values);
    return strided::whole(values);
}

/// The eigenvalues of the result lie among those of M A. `inverses` are those of A's diagonal, and
/// zeros there leave rows out. Waits once.
inline tridiagonal lanczos(const linear_operator& a, const linear_operator& m,
                           const buffer& inverses, std::size_t most_steps) {
    const strided u = random_vector(a.shape(), inverses);
    const strided v = scratch_like(u);
    const strided a_v = scratch_like(u);
    const strided old = scratch_like(u);
    const context& ctx = u.owner();
    const program_key program{{kernels::lanczos}, u.type()};
    const collective* const ranks = a.shape().ranks;
    const std::size_t steps = std::min(most_steps, place_among(ranks, u.size).total);
    pending_all_reduce dots;
    const buffer partials = make_partials(ctx, u.type(), 2);
    const buffer coefficients = buffer::scratch(ctx, u.type().real_part(), 2 * steps);
    for (cl_uint step = 0; step < steps; ++step) {
        m.apply(u, v);
        a.apply(v, a_v);
        map(ctx, program, "lanczos_dots", u.size, u.storage, v.storage, a_v.storage, partials);
        if (ranks != nullptr) {
            dots.note(0, 2, groups_for(ctx, u.size));
            dots.share(partials, *ranks);
        }
        map(ctx, program, "lanczos_step", u.size, step, partials, a_v.storage, u.storage,
            old.storage, coefficients);
    }

    // After a beta this small, the vectors so far span an invariant space.
    constexpr double least_beta = 1e-5;
    std::vector<double> found = widened<double>(coefficients);
    // Unlike devices may round differently, but all ranks must go on alike.
    if (ranks != nullptr) ranks->follow_first(found.data(), found.size() * sizeof(double));
    tridiagonal t;
    for (std::size_t step = 0; step < steps && found[2 * step + 1] > (step == 0 ? 0 : least_beta);
         ++step) {
        t.main.push_back(found[2 * step]);
        t.beside.push_back(step == 0 ? 0 : found[2 * step + 1]);
    }
    return t;
}

} // namespace sparsecl::detail
