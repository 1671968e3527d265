// Block Arnoldi with Krylov-Schur restarts (Stewart, "A Krylov-Schur algorithm for large
// eigenproblems", 2001). For a self-adjoint operator it is thick-restart Lanczos (Wu and Simon,
// 2000), with full reorthogonalisation.
#pragma once

#include "masses.hpp"
#include "orthonormaliser.hpp"

namespace sparsecl::detail::spectral {

/// An operator whose outer eigenvalues stand for the wanted ones.
struct transformation {
    operator_ptr op;
    bool is_self_adjoint = false;
    /// That of the inner product, or null.
    std::shared_ptr<const sparse_storage> mass{};
    /// Least for the most wanted eigenvalue of `op`.
    schur_form::ranking rank{};
    /// If `op` is (K - shift M)^-1 M.
    std::optional<complex_number> shift{};
};

/// It keeps  op V = V H + N B,  for an orthonormal [V N] in which N is one block.
class krylov_schur {
public:
    /// The most columns of V.
    static std::size_t capacity_for(std::size_t count, std::size_t width) {
        constexpr std::size_t further_blocks = 16;
        return round_up(2 * count, width) + further_blocks * width;
    }

    /// A block finds up to `width` copies of an eigenvalue. Waits.
    krylov_schur(const transformation& given, const operator_shape& shape, std::size_t count,
                 std::size_t width)
        : given_(given), count_(count), width_(width), capacity_(capacity_for(count, width)),
          orthonormaliser_(shape.ranks, given.mass),
          basis_(dense_block::scratch(*shape.owner, shape.value, shape.rows, capacity_ + width)),
          h_(capacity_ + width, capacity_) {
        const dense_block start = orthonormaliser_.random_block(shape, width);
        if (given.mass) even_out_masses(*given.mass, start);
        // An image has nothing of the massless unknowns that a shifted inverse cannot see.
        copy_block(given.shift ? image_of(given.op, start) : start, next_block());
        orthonormaliser_.extend(next_block(), width);
    }

    /// Adds blocks to V until it is full, or has had `most` and holds enough for the wanted pairs.
    /// Returns their number. Waits.
    std::size_t expand(std::size_t most) {
        std::size_t steps = 0;
        for (; size_ < capacity_ && (steps < most || size_ < count_); ++steps) {
            const dense_block from = next_block();
            // But for rounding, Lanczos' next vectors are coupled only to the last two blocks.
            const std::size_t coupled = given_.is_self_adjoint && steps != 0 ? size_ - width_ : 0;
            size_ += width_;
            given_.op->apply(from, next_block());
            h_.place(
                0, size_ - width_,
                orthonormaliser_.extend(columns_of(basis_, 0, size_ + width_), width_, coupled));
        }
        const small_matrix h = h_.part(0, 0, size_, size_);
        ritz_ = given_.is_self_adjoint ? schur_form::of_hermitian(h) : schur_form::of(h);
        ritz_.sort(given_.rank);
        coupling_ = h_.part(size_, 0, width_, size_) * ritz_.q;
        return steps;
    }

    /// The most wanted first.
    [[nodiscard]] const schur_form& ritz() const { return ritz_; }

    /// Whether the wanted Schur vectors are as good as rounding lets them get.
    [[nodiscard]] bool is_at_rounding() const {
        double largest = 0;
        for (std::size_t i = 0; i < size_; ++i)
            largest = std::max(largest, std::abs(ritz_.value(i)));
        for (std::size_t i = 0; i < count_; ++i)
            if (coupling_.column_norm(i) > 8 * basis_.type().unit_roundoff() * largest)
                return false;
        return true;
    }

    /// The wanted Ritz vectors. With a shift they take one more step of inverse iteration, which
    /// costs nothing, and removes the rough errors that K would magnify (Ericsson and Ruhe, "The
    /// spectral transformation Lanczos method", 1980).
    [[nodiscard]] dense_block vectors() const {
        const small_matrix y = ritz_.eigenvectors(count_);
        small_matrix weights(size_ + width_, count_);
        weights.place(0, 0, y);
        if (given_.shift) {
            std::vector<complex_number> inverses;
            for (std::size_t i = 0; i < count_; ++i) inverses.push_back(1.0 / ritz_.value(i));
            weights.place(size_, 0,
                          h_.part(size_, 0, width_, size_) * y * small_matrix::diagonal(inverses));
        }
        return combined(columns_of(basis_, 0, weights.rows()), weights);
    }

    /// Shrinks a full V to the more wanted of its Schur vectors. Waits.
    void restart() {
        const std::size_t kept = round_up(count_ + (capacity_ - count_) / 3, width_);
        const dense_block next = next_block();
        copy_block(combined(columns_of(basis_, 0, size_), ritz_.q.part(0, 0, size_, kept)),
                   columns_of(basis_, 0, kept));
        size_ = kept;
        copy_block(next, next_block());
        h_ = small_matrix(h_.rows(), h_.cols());
        h_.place(0, 0, ritz_.t.part(0, 0, kept, kept));
        h_.place(kept, 0, coupling_.part(0, 0, width_, kept));
    }

private:
    [[nodiscard]] dense_block next_block() const { return columns_of(basis_, size_, width_); }

    const transformation& given_;
    std::size_t count_;
    std::size_t width_;
    std::size_t capacity_;
    orthonormaliser orthonormaliser_;
    /// [V N], and the columns of V.
    dense_block basis_;
    std::size_t size_ = 0;
    /// H above B.
    small_matrix h_;
    schur_form ritz_;
    /// B in the basis of H's Schur vectors.
    small_matrix coupling_;
};

} // namespace sparsecl::detail::spectral
