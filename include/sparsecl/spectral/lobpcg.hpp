// The locally optimal block preconditioned conjugate gradient method, for the smallest eigenvalues
// (Knyazev, "Toward the optimal preconditioned eigensolver", 2001), on an orthonormal basis
// (Duersch, Shao, Yang and Gu, "A robust and efficient implementation of LOBPCG", 2018).
#pragma once

#include "orthonormaliser.hpp"
#include "pencil.hpp"

#include <bit>

namespace sparsecl::detail::spectral {

/// Its basis is [X P W]: the Ritz vectors, the last steps, and the preconditioned residuals.
class lobpcg {
public:
    /// With some more vectors than are wanted, which widen the gap to the rest of the spectrum.
    static std::size_t width_for(std::size_t count) {
        const std::size_t least = count + std::max<std::size_t>(3, count / 8);
        return least <= widest_interleaved ? std::bit_ceil(least)
                                           : round_up(least, widest_interleaved / 2);
    }

    /// Waits.
    lobpcg(const pencil& given, std::size_t count)
        : pencil_(given), width_(width_for(count)), orthonormaliser_(given.ranks, given.m()),
          basis_(dense_block::scratch(given.owner(), given.type, given.rows, 3 * width_)),
          spare_(block_beside(basis_, basis_.cols)) {
        const dense_block start = orthonormaliser_.random_block(given.k()->shape(), width_);
        const dense_block x = columns_of(basis_, 0, width_);
        given.equilibration()->apply(start, x);
        orthonormaliser_.extend(x, width_);
        take_ritz_vectors(inner_products(pencil_.ranks, x, image_of(given.k(), x)));
    }

    /// Ascending.
    [[nodiscard]] const measured_block& current() const { return current_; }

    /// The preconditioner may be null. Waits.
    void iterate(const operator_ptr& preconditioner) {
        // W = T (K X - M X diag(values)), made orthonormal to X and P
        const std::size_t known = projected_.rows();
        const dense_block all = columns_of(basis_, 0, known + width_);
        const dense_block w = columns_of(basis_, known, width_);
        preconditioner ? preconditioner->apply(current_.residuals, w)
                       : copy_block(current_.residuals, w);
        orthonormaliser_.extend(all, width_);

        // H = [X P W]^H K [X P W]. Only P^H K P is carried over, so rounding does not build up.
        small_matrix h(all.cols, all.cols);
        h.place(0, 0, projected_);
        const auto place_with_mirror = [&](std::size_t first, const small_matrix& columns) {
            h.place(first, 0, columns.adjoint());
            h.place(0, first, columns);
        };
        place_with_mirror(known, inner_products(pencil_.ranks, all, image_of(pencil_.k(), w)));
        place_with_mirror(0, inner_products(pencil_.ranks, all, current_.k_x));
        take_ritz_vectors(h);
    }

private:
    /// Rayleigh-Ritz. The next P is an orthonormal basis for the part of the old X that the next X
    /// has left behind.
    void take_ritz_vectors(const small_matrix& h) {
        const schur_form ritz = schur_form::of_hermitian(h);
        const std::size_t size = h.rows();
        small_matrix weights(size, std::min(size, 2 * width_));
        weights.place(0, 0, ritz.q.part(0, 0, size, width_));
        projected_ = small_matrix(weights.cols(), weights.cols());
        if (const std::size_t rest = size - width_; rest != 0) {
            const small_matrix others = ritz.q.part(0, width_, size, rest);
            const small_matrix q = orthonormal_columns(others.part(0, 0, width_, rest).adjoint());
            weights.place(0, width_, others * q);
            projected_.place(width_, width_,
                             q.adjoint() * (ritz.t.part(width_, width_, rest, rest) * q));
        }
        combine(columns_of(basis_, 0, size), weights, columns_of(spare_, 0, weights.cols()));
        std::swap(basis_, spare_);
        current_ = {};
        current_ = pencil_.measure(columns_of(basis_, 0, width_), width_);
    }

    const pencil& pencil_;
    std::size_t width_;
    orthonormaliser orthonormaliser_;
    dense_block basis_;
    dense_block spare_;
    /// As large as [X P], with P^H K P in its corner.
    small_matrix projected_;
    measured_block current_;
};

} // namespace sparsecl::detail::spectral
