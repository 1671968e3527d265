// Extends an orthonormal basis by a block, with block Gram-Schmidt and SVQB (Stathopoulos and Wu,
// "A block orthogonalization procedure with constant synchronization requirements", 2002).
#pragma once

#include "../host/schur_form.hpp"
#include "../preconditioners/lanczos.hpp"
#include "tall_blocks.hpp"

namespace sparsecl::detail::spectral {

[[noreturn]] inline void refuse_mass() {
    fail<invalid_argument>({"the mass matrix is not positive definite, nor semidefinite"});
}

/// A basis has taken up all motions that have mass.
struct basis_is_full : invalid_argument {
    explicit basis_is_full(std::size_t wanted)
        : invalid_argument("the mass matrix is too near to singular for a basis of modes"),
          columns(wanted) {}

    /// More than the rank of M.
    std::size_t columns;
};

inline void require_rank(std::size_t rank, std::size_t count) {
    if (rank < count)
        fail<invalid_argument>({"the mass matrix has rank ", rank, ", so there are not ", count,
                                " finite eigenvalues"});
}

/// The Gram matrix D U L U^H D of some vectors, where D has their norms before any projection.
struct scaled_gram {
    scaled_gram(const small_matrix& before, const small_matrix& gram) {
        if (!gram.is_finite())
            fail<invalid_argument>(
                {"the search for eigenpairs has met NaN or infinity, from a defective eigenvalue "
                 "at the shift, a preconditioner, or the range of the entries"});
        for (std::size_t j = 0; j < gram.rows(); ++j) {
            norms.push_back(std::sqrt(std::abs(before(j, j))));
            inverses.push_back(norms[j] > 0 ? 1 / norms[j] : 0);
        }
        const small_matrix scaling = small_matrix::diagonal(inverses);
        form = schur_form::of_hermitian(scaling * gram * scaling);
    }

    /// Of L, ascending.
    [[nodiscard]] double value(std::size_t j) const { return form.value(j).real(); }

    /// The roots of L raised to `power`, with none of L below `least`.
    [[nodiscard]] small_matrix roots(double power, double least) const {
        std::vector<double> all;
        for (std::size_t j = 0; j < norms.size(); ++j)
            all.push_back(std::pow(std::max(value(j), least), power / 2));
        return small_matrix::diagonal(all);
    }

    std::vector<double> norms;
    std::vector<double> inverses;
    schur_form form;
};

class orthonormaliser {
public:
    /// In the inner product x^H M y, or without M in the usual one.
    explicit orthonormaliser(const collective* ranks, operator_ptr mass = {})
        : ranks_(ranks), mass_(std::move(mass)) {}

    /// Each call gives others, and each run the same.
    dense_block random_block(const operator_shape& like, std::size_t cols) {
        const strided all =
            random_vector({like.value, like.owner, like.rows * cols, 0, ranks_}, {}, ++seed_);
        return dense_block::whole(all.storage, like.rows, cols, layout::row_major);
    }

    /// Replaces W, the last `width` columns of the basis, and returns the H with old W = basis H.
    /// Random vectors stand in for directions that W lacks. If W is known to lie mostly along the
    /// columns from `first` on, the first pass reads only those.
    small_matrix extend(const dense_block& basis, std::size_t width, std::size_t first = 0) {
        constexpr std::size_t most_passes = 8;
        const double noise = 16 * static_cast<double>(width) * basis.type().unit_roundoff();
        const std::size_t known = basis.cols - width;
        const dense_block w = columns_of(basis, known, width);
        small_matrix h(basis.cols, width);
        h.place(known, 0, small_matrix::identity(width));
        for (std::size_t pass = 0; pass < most_passes; ++pass, first = 0) {
            // C = V^H M W;  W = (W - V C) T, with a T that makes it orthonormal
            const dense_block used = columns_of(basis, first, basis.cols - first);
            const small_matrix products = inner_products(ranks_, used, image_of(mass_, w));
            const small_matrix c = products.part(0, 0, known - first, width);
            const small_matrix own = products.part(c.rows(), 0, width, width);
            const scaled_gram gram(own, own - c.adjoint() * c);
            const small_matrix t =
                small_matrix::diagonal(gram.inverses) * gram.form.q * gram.roots(-1, noise);
            const small_matrix removed = c * t;
            small_matrix weights(used.cols, width);
            weights.place(0, 0, -removed);
            weights.place(c.rows(), 0, t);
            copy_block(combined(used, weights), w);

            const small_matrix r = h.part(known, 0, width, width);
            h.place(first, 0, h.part(first, 0, c.rows(), width) + c * r);
            h.place(known, 0,
                    gram.roots(1, noise) * gram.form.q.adjoint() *
                        small_matrix::diagonal(gram.norms) * r);
            if (first == 0 && is_harmless(gram, removed)) return h;
            // What two passes have both lost in the noise was no more than rounding.
            for (std::size_t j = 0; pass > 1 && j < width && gram.value(j) <= noise; ++j) {
                copy_block(random_block({w.type(), &w.owner(), w.rows}, 1), columns_of(w, j, 1));
                h.place(known + j, 0, small_matrix(1, width));
            }
        }
        throw basis_is_full(basis.cols);
    }

private:
    /// Whether a pass has left W orthonormal to rounding. W inherits the errors of V times what was
    /// `removed`, and from block to block these must fade.
    static bool is_harmless(const scaled_gram& gram, const small_matrix& removed) {
        for (std::size_t j = 0; j < removed.cols(); ++j)
            if (removed.column_norm(j) > 0.5) return false;
        return gram.value(0) > 0.25;
    }

    const collective* ranks_;
    operator_ptr mass_;
    cl_uint seed_ = 0;
};

} // namespace sparsecl::detail::spectral
