// Eigenvalues of small dense matrices, by the QR algorithm (Golub and Van Loan, Matrix
// Computations, 2013, sections 7.4 to 7.6 and 8.3).
#pragma once

#include "../core/attributes.hpp"
#include "small_matrix.hpp"

#include <functional>

namespace sparsecl::detail {

/// A = Q T Q^H, with a unitary Q and an upper triangular T, whose diagonal has the eigenvalues.
class schur_form {
public:
    /// For any finite matrix.
    static schur_form of(small_matrix a);
    /// For the Hermitian part of one. T is then real, diagonal and ascending.
    static schur_form of_hermitian(const small_matrix& a);

    /// The same, but slower. Up to 256 rows, it finds even the smallest eigenvalues of a definite
    /// matrix accurately, however its rows are scaled.
    static schur_form of_graded(const small_matrix& a);

    [[nodiscard]] complex_number value(std::size_t i) const { return t(i, i); }

    using ranking = std::function<double(complex_number)>;
    /// Puts the eigenvalues in the order of rising rank.
    void sort(const ranking& rank);

    /// For the first so many eigenvalues, with a norm of 1.
    [[nodiscard]] small_matrix eigenvectors(std::size_t count) const;

    small_matrix t;
    small_matrix q;

private:
    void reduce_to_hessenberg();
    void exchange_with_next(std::size_t i);
};

/// Orthonormal columns whose span holds those of `a`, and as many, even if those are dependent.
small_matrix orthonormal_columns(small_matrix a);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "schur_form.ipp"
#endif
