// A problem with no more rows than a search would have basis vectors is its own projection.
#pragma once

#include "orthonormaliser.hpp"
#include "pencil.hpp"

namespace sparsecl::detail::spectral {

/// An operator's elements, or without one the identity. Waits.
inline small_matrix elements_on_host(const pencil& given, const operator_ptr& a) {
    const dense_block unit_vectors =
        uploaded(small_matrix::identity(given.rows), given.rows, given.owner(), given.type);
    return inner_products(unit_vectors, image_of(a, unit_vectors))
        .part(0, 0, given.rows, given.rows);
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
    if (!balance.t.is_finite()) refuse_mass();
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
    if (basis.cols() < count) refuse_mass();
    schur_form all = schur_form::of_graded(basis.adjoint() * (k * basis));
    all.sort(rank);
    return uploaded(basis * all.eigenvectors(count), given.rows, given.owner(), given.type);
}

} // namespace sparsecl::detail::spectral
