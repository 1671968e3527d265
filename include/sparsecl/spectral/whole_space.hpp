// A problem with no more rows than a search would have basis vectors is its own projection. So is
// one whose mass matrix has no higher rank.
#pragma once

#include "masses.hpp"
#include "orthonormaliser.hpp"
#include "pencil.hpp"

namespace sparsecl::detail::spectral {

/// An operator's elements, or without one the identity. Waits.
inline small_matrix elements_on_host(const pencil& given, const operator_ptr& a) {
    given.require_whole();
    const dense_block unit_vectors =
        uploaded(small_matrix::identity(given.rows), given.rows, given.owner(), given.type);
    return inner_products(given.ranks, unit_vectors, image_of(a, unit_vectors))
        .part(0, 0, given.rows, given.rows);
}

[[noreturn]] inline void refuse_massless_motion() {
    fail<invalid_argument>(
        {"a motion without mass has no positive stiffness either: remove an unknown that nothing "
         "holds or, with Lagrange multipliers, search near a shift"});
}

/// An M-orthonormal basis for the motions that have mass, of which there are fewer than `bound`.
/// Waits.
inline std::pair<dense_block, std::size_t> range_of_mass(const pencil& given, std::size_t bound) {
    // Twice as many random vectors span them with a modest condition.
    const dense_block x =
        orthonormaliser(given.ranks).random_block(given.k()->shape(), round_up(2 * bound, quad));
    even_out_masses(*given.m_stored(), x);
    const schur_form gram =
        schur_form::of_hermitian(inner_products(given.ranks, x, image_of(given.m(), x)));
    const double noise = std::pow(given.type.unit_roundoff(), 0.75) * gram.value(x.cols - 1).real();
    std::vector<double> inverse_roots;
    for (std::size_t j = 0; j < x.cols; ++j)
        if (const double mass = gram.value(j).real(); mass > noise)
            inverse_roots.push_back(1 / std::sqrt(mass));
    const std::size_t rank = inverse_roots.size();
    require_rank(rank, 1);
    if (rank == x.cols) throw basis_is_full(bound);
    return {combined(x, gram.q.part(0, x.cols - rank, x.cols, rank) *
                            small_matrix::diagonal(inverse_roots)),
            rank};
}

/// An M-orthonormal basis T of all finite modes, by Gram-Schmidt. The stiffest unknowns come last,
/// so that they swamp no others. Motions Z without mass are in static balance:
///     T = T - Z (Z^H K Z)^-1 Z^H K T
inline small_matrix finite_modes_basis(const small_matrix& k, const small_matrix& m,
                                       double roundoff) {
    const std::size_t n = m.rows();
    small_matrix t(n, n);
    small_matrix z(n, n);
    std::size_t finite = 0;
    std::size_t massless = 0;
    const auto stiffness = [&](std::size_t i) {
        return m(i, i) == 0.0 ? HUGE_VAL : std::abs(k(i, i) / m(i, i));
    };
    for (const std::size_t i : order_by(n, stiffness)) {
        small_matrix v = -(t * (m.part(i, 0, 1, n) * t).adjoint());
        v(i, 0) = 1;
        const double mass = (v.adjoint() * (m * v))(0, 0).real();
        const double noise = 4 * static_cast<double>(n) * roundoff * m(i, i).real();
        if (mass < -noise) refuse_mass();
        if (mass <= noise)
            z.place(0, massless++, v);
        else
            t.place(0, finite++, v * small_matrix::diagonal(std::vector{1 / std::sqrt(mass)}));
    }
    t = t.part(0, 0, n, finite);
    z = z.part(0, 0, n, massless);

    schur_form balance = schur_form::of_graded(z.adjoint() * k * z);
    for (std::size_t i = 0; i < massless; ++i) balance.t(i, i) = 1.0 / balance.t(i, i);
    if (!balance.t.is_finite()) throw basis_is_full(n + 1);
    const small_matrix motions = z * balance.q;
    return t - motions * (balance.t * (motions.adjoint() * k * t));
}

/// The `count` eigenvectors of a Hermitian pencil whose eigenvalues rank lowest. Waits.
inline dense_block vectors_of_whole_space(const pencil& given, std::size_t count,
                                          const schur_form::ranking& rank) {
    const small_matrix k = elements_on_host(given, given.k());
    const small_matrix basis = given.m() ? finite_modes_basis(k, elements_on_host(given, given.m()),
                                                              given.type.unit_roundoff())
                                         : small_matrix::identity(given.rows);
    require_rank(basis.cols(), count);
    schur_form all = schur_form::of_graded(basis.adjoint() * (k * basis));
    all.sort(rank);
    return uploaded(basis * all.eigenvectors(count), given.rows, given.owner(), given.type);
}

} // namespace sparsecl::detail::spectral
