// Chooses what multigrid's options leave open, from the character of the matrix.
#pragma once

#include "character.hpp"
#include "classical.hpp"
#include "options.hpp"
#include "smoothed_aggregation.hpp"
#include "smoothers.hpp"

namespace sparsecl::detail::multigrid {

enum class problem_class : std::uint8_t {
    /// Finite differences, finite volumes, graphs.
    m_matrix,
    /// Scalar finite elements on a good mesh.
    elements,
    /// The same on a stretched or graded one.
    distorted_elements,
    /// Several unknowns a node, or several near-null vectors, as in elasticity.
    system,
    /// The same for a thin or a nearly incompressible body.
    stiff_system,
    /// Not Hermitian, with few entries that push, or little wind.
    transport,
    /// Stabilised finite elements in a strong wind, which aggregates cannot follow.
    cross_wind,
    /// Equations with scales of their own, which cannot be told from coefficients that jump. Unlike
    /// a smoothed restriction, the ideal one ignores them.
    scaled_rows,
};

inline problem_class class_of(const character& a, bool is_system) {
    using enum problem_class;
    if (!a.is_hermitian()) {
        if (is_system) return transport;
        if (a.skew > 0.2 && a.push > 0.02) return cross_wind;
        return a.has_scaled_rows ? scaled_rows : transport;
    }
    // Tetrahedra of a compact body have a distortion of 0.07, and those of a plate 0.1 or more.
    if (is_system) return a.distortion > 0.085 ? stiff_system : system;
    // With more coupling than a Laplacian has, it would be indefinite.
    if (a.push < 0.01 && a.coupling < 1.001) return m_matrix;
    // A good mesh gives linear and quadratic elements 0.015, and a stretched one 0.05.
    return a.distortion > 0.03 ? distorted_elements : elements;
}

/// What took the least time on each class, for the set-up and one solve.
struct recipe {
    amg_coarsening coarsening;
    double strength;
    /// If it is lower, the prolongation reaches further than the aggregates' own ties.
    double smoothing_strength;
    energy_steps steps;
    smoother_rule finest;
    smoother_rule coarse;
};

inline recipe recipe_for(problem_class kind) {
    using enum amg_smoother;
    using enum problem_class;
    constexpr amg_coarsening aggregation = amg_coarsening::aggregation;
    constexpr double usual = usual_strength;
    // clang-format off
    switch (kind) {
    case m_matrix:           return {aggregation, usual, usual, {0, 0}, {chebyshev, 2}, {chebyshev, 2}};
    case elements:           return {aggregation, usual, usual, {0, 1}, {fsai, 1, 8}, {chebyshev, 2}};
    case distorted_elements: return {aggregation, 0.35, 0.02, {2, 2}, {fsai, 1, 8}, {chebyshev, 2}};
    case system:             return {aggregation, usual, usual, {2, 2}, {fsai, 1, 8}, {chebyshev, 2}};
    case stiff_system:       return {aggregation, usual, usual, {2, 2}, {fsai, 2}, {fsai, 2}};
    case transport:          return {aggregation, usual, usual, {0, 0}, {jacobi, 2}, {jacobi, 2}};
    default:                 return {amg_coarsening::air, 0.35, 0.35, {0, 0}, {jacobi, 2}, {jacobi, 2}};
    }
    // clang-format on
}

/// The recipe for a matrix, with whatever the options name in its place.
class choices {
public:
    choices(const character& a, const amg_options& given, std::size_t near_null_vectors)
        : options(given), is_hermitian_(a.is_hermitian()),
          is_coarsening_named_(given.coarsening != amg_coarsening::automatic),
          kind_(class_of(a, given.block_size > 1 || near_null_vectors > 1)),
          own_(recipe_for(kind_)) {
        if (near_null_vectors != 0 || given.aggregation == amg_aggregation::plain)
            own_.coarsening = amg_coarsening::aggregation;
        if (is_coarsening_named_) own_.coarsening = given.coarsening;
        if (given.strength != amg_options::automatic_strength)
            own_.strength = own_.smoothing_strength = given.strength;
        for (smoother_rule* rule : {&own_.finest, &own_.coarse}) {
            if (given.smoother != amg_smoother::automatic) *rule = {given.smoother};
            if (given.sweeps != 0) rule->sweeps = given.sweeps;
        }
        options.coarsening = own_.coarsening;
        options.strength = own_.strength;
        options.smoother = own_.finest.kind;
        options.sweeps = own_.finest.sweeps;
    }

    /// Waits.
    [[nodiscard]] coarsening_factory coarsening(const csr_arrays& a,
                                                const std::optional<candidates>& near_null) const {
        const aggregation_rules rules{is_hermitian_,
                                      options.aggregation == amg_aggregation::smoothed,
                                      own_.strength, own_.smoothing_strength, own_.steps};
        if (own_.coarsening == amg_coarsening::aggregation)
            return by_aggregation(a, options.block_size, near_null, rules);
        // In a graph where everything is near everything, classical levels fill in, and aggregation
        // takes over. Those of a mesh seldom have 1.5 times the entries of A.
        const std::size_t most_entries =
            is_coarsening_named_ ? SIZE_MAX : 2 * total_entries(a.pattern);
        return [=, is_ideal = own_.coarsening == amg_coarsening::air,
                instead = coarsening_factory()](const level_matrix& level) mutable {
            if (instead) return instead(level);
            auto next = classical_coarsening::choose(level, rules.strength, is_ideal);
            if (!next || total_entries(next->a.pattern) <= most_entries) return next;
            next.reset();
            instead = by_aggregation(level.a, 1, {}, rules);
            return instead(level);
        };
    }

    [[nodiscard]] smoother_factory smoothers() const {
        // On an M-matrix, sharper bounds than Gershgorin's save no iteration.
        const bool estimates = kind_ != problem_class::m_matrix;
        return [finest = smoother_by(own_.finest, is_hermitian_, estimates),
                coarse = smoother_by(own_.coarse, is_hermitian_, estimates)](
                   const level_to_smooth& level, const smoother* earlier) {
            return (level.is_finest ? finest : coarse)(level, earlier);
        };
    }

    /// With nothing left open but the precision. The smoother is that of the finest level.
    amg_options options;

private:
    bool is_hermitian_;
    bool is_coarsening_named_;
    problem_class kind_;
    recipe own_;
};

} // namespace sparsecl::detail::multigrid
