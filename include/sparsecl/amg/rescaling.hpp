// Undoes a scaling of single unknowns or equations, with their signs or phases, so that the
// constants are near-null vectors again.
#pragma once

#include "character.hpp"
#include "strength.hpp"
#include "tentative.hpp"

#include SPARSECL_KERNELS(amg/rescaling.cl)

namespace sparsecl::detail::multigrid {

/// Multigrid is built for diag(left) A diag(right).
struct rescaling {
    buffer left;
    buffer right;

    [[nodiscard]] csr_arrays of(const csr_arrays& a) const {
        csr_arrays scaled{a.pattern,
                          buffer::recycled(a.pattern.owner(), a.values.type(), a.pattern.nnz())};
        for_each_row(a, kernels::amg_rescaling, "scale_both_sides", left, right, scaled.values);
        return scaled;
    }
};

inline buffer vector_for(const csr_arrays& a) {
    return buffer::recycled(a.pattern.owner(), a.values.type(), a.pattern.rows);
}

inline buffer conjugated(const buffer& v, const csr_arrays& like) {
    buffer result = vector_for(like);
    map(v.owner(), like.program(kernels::amg_rescaling), "conjugate_elements", v.size(), v, result);
    return result;
}

/// The signs or phases v for which conj(v(i)) votes(i, j) v(j) is mostly positive. They are settled
/// within aggregates, and then between those in the same way. Waits.
inline buffer agreeing_phases(const csr_arrays& votes, std::size_t depth = 0) {
    constexpr std::size_t most_levels = 30;
    const context& ctx = votes.pattern.owner();
    const program_key program = votes.program(kernels::amg_rescaling);
    const csr_arrays sizes = magnitudes_of(votes);
    const aggregates groups =
        aggregate(sizes, strong_entries(sizes, usual_strength, judged_by::both_ends).kept);

    const auto shared = [&](const char* step, const auto&... others) {
        buffer next = vector_for(votes);
        for_each_row(votes, program, step, others..., next);
        groups.nodes.share(next);
        return next;
    };

    buffer phases;
    // The root, and the four steps in which nodes joined it.
    for (int step = 0; step < 5; ++step)
        phases = shared("spread_phases", groups.of_nodes, groups.of_roots, phases);
    // The votes between aggregates are clearer once their members have been put right.
    for (int pass = 0; pass < (depth == 0 ? 2 : 1); ++pass) {
        buffer coarse;
        if (groups.all.total() > 1 && depth < most_levels) {
            const csr_arrays t = spread(groups, 1, {phases}, {}).by_entry();
            const csr_arrays between =
                overlapped(repeated_product()(spread_adjoint(t), repeated_product()(votes, t)));
            coarse =
                groups.all.import(agreeing_phases(between, depth + 1), row_space(between.pattern));
        }
        map(ctx, program, "join_phases", phases.size(), groups.of_nodes, coarse, phases);
        for (int step = 0; step < 4; ++step) phases = shared("vote_on_phases", phases);
    }
    return phases;
}

/// A vector that A maps much nearer to zero than the constants. None if there is no sign of one.
/// Waits.
inline std::optional<buffer> better_than_constants(const level_matrix& level, character found) {
    constexpr double clear_gain = 0.5;
    constexpr int relaxations = 32;
    const context& ctx = level.a.pattern.owner();
    const program_key program = level.a.program(kernels::amg_rescaling);
    const double to_beat = clear_gain * found.misfits[0];

    // The entries of finite elements that push leave the sum of their row at 0, but a wrong sign
    // does not.
    std::optional<buffer> phases;
    if (found.misfit_where_pushed > 0.1 || (level.a.values.type().is_complex() && to_beat > 0.01)) {
        const csr_arrays votes{level.a.pattern,
                               buffer::scratch(ctx, level.a.values.type(), level.a.pattern.nnz())};
        for_each_row(level.a, program, "measure_votes", level.diagonal, level.roots, votes.values);
        const buffer tried = agreeing_phases(votes);
        const character turned{
            level_matrix(rescaling{conjugated(tried, level.a), tried}.of(level.a))};
        if (turned.push <= clear_gain * found.push || turned.misfits[0] < to_beat) {
            phases = tried;
            found = turned;
        }
    }

    cl_uint power = 0;
    for (const cl_uint other : {1U, 2U})
        if (found.misfits[other] < std::min(clear_gain * found.misfits[0], found.misfits[power]))
            power = other;
    // A matrix that was scaled to a unit diagonal shows it only in rows that the pulls outweigh.
    const bool is_blind =
        power == 0 && found.is_hermitian() && found.push < 0.3 && found.outweighed > 2e-3;
    if (power == 0 && !phases && !is_blind) return {};
    buffer v = vector_for(level.a);
    map(ctx, program, "fill_guess", v.size(), power, level.diagonal, phases.value_or(buffer()), v);
    // The diagonal tells the scaling only as far as the coefficients and the mesh are even.
    for (int step = 0; step < relaxations && (power != 0 || is_blind); ++step) {
        const buffer next = vector_for(level.a);
        for_each_row(level.a, program, "relax_guess", level.diagonal, level.roots, v, next);
        level.rows().share(next);
        v = next;
    }
    return v;
}

/// None if the constants will do. Waits.
inline std::optional<rescaling> rescaling_for(const level_matrix& level, const character& found) {
    const std::optional<buffer> right = better_than_constants(level, found);
    std::optional<buffer> left = right;
    if (!found.is_hermitian()) {
        const level_matrix turned = level.with_adjoint(adjoint_arrays(level.a));
        left = better_than_constants(turned, character(turned));
    }
    if (!left && !right) return {};
    const buffer ones = candidates::constants(level.a.pattern, level.a.values.type(), 1).values;
    return rescaling{left ? conjugated(*left, level.a) : ones, right.value_or(ones)};
}

} // namespace sparsecl::detail::multigrid
