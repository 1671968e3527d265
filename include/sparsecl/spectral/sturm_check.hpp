// Small residuals do not show that no lower eigenvalue was missed. The inertia of K - shift M does
// (Grimes, Lewis and Simon, "A shifted block Lanczos algorithm for solving sparse symmetric
// generalized eigenproblems", 1994).
#pragma once

#include "../direct/direct.hpp"
#include "masses.hpp"
#include "pair_test.hpp"

namespace sparsecl::detail::spectral {

/// How much stiffer or lighter one part is than another. A penalty on the diagonal makes no such
/// part, as it has no low mode. Waits.
inline double contrast_of(const pencil& given) {
    const auto largest = [&](const buffer& v) {
        return largest_magnitude(strided::whole(v), given.ranks);
    };
    const sparse_storage& k = given.k_stored();
    const csr_arrays couplings =
        add_matrices(scalar::of(given.type, 1), k.arrays(), scalar::of(given.type, -1),
                     given.diagonal_with(k.diagonal()));
    // max |K(i, j)| / min K(i, i) for i != j, times max M(i, i) / min M(i, i), without the zeros
    double contrast = largest(couplings.values) * largest(inverse_masses(k));
    if (const auto m = given.m_stored())
        contrast *= largest(m->diagonal()) * largest(inverse_masses(*m));
    return contrast;
}

/// Whether the pencil has no eigenvalue below the last of these ascending pairs but the others.
/// Waits.
inline bool are_the_lowest(std::span<const measured_pair> pairs, const pencil& given,
                           const pair_test& test) {
    constexpr int most_tries = 3;
    double distance = std::max(test.doubt_of(pairs.back()), given.least_shift(0));
    for (int tries = 0; tries < most_tries; ++tries, distance *= 8) {
        const double shift = pairs.back().value.real() - distance;
        const auto may_be_below = [&](const measured_pair& pair) {
            return pair.value.real() - test.doubt_of(pair) / 2 < shift;
        };
        try {
            return std::cmp_less_equal(
                inertia_of(*make_factors(given.shifted(shift), {direct_method::ldlt})).negative,
                std::count_if(pairs.begin(), pairs.end(), may_be_below));
        } catch (const pivot_error&) { // the shift is an eigenvalue, to rounding
        }
    }
    return false;
}

} // namespace sparsecl::detail::spectral
