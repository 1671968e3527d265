// Operators that also improve a guess, and the stationary iteration that makes one of any other.
#pragma once

#include "../formats/storage.hpp"

namespace sparsecl::detail {

/// As an operator it takes b, and gives the x that its sweeps reach from zero.
class smoother : public block_map {
public:
    /// Sets x to what the adjoint sweeps reach from `start`, which is a whole buffer. apply() and
    /// then this make a symmetric operator if A is symmetric.
    virtual void resume(const dense_block& b, const dense_block& start,
                        const dense_block& x) const = 0;

    /// Whether `start` may be x itself, and any vector.
    [[nodiscard]] virtual bool resumes_in_place() const { return false; }
};

/// x += weight M^-1 (b - A x), once for each of the weights.
class stationary_iteration final : public smoother {
public:
    /// Without an `adjoint`, m serves as its own.
    stationary_iteration(operator_ptr a, operator_ptr m, std::size_t sweeps,
                         operator_ptr adjoint = {})
        : a_(std::move(a)), m_(std::move(m)), adjoint_(std::move(adjoint)), sweeps_(sweeps) {}
    stationary_iteration(operator_ptr a, operator_ptr m, std::vector<double> weights)
        : a_(std::move(a)), m_(std::move(m)), sweeps_(weights.size()),
          weights_(std::move(weights)) {}

    [[nodiscard]] operator_shape shape() const override { return a_->shape(); }

    [[nodiscard]] bool resumes_in_place() const override { return true; }

    void resume(const dense_block& b, const dense_block& start,
                const dense_block& x) const override {
        if (!elements_of(start).is_same_as(elements_of(x))) copy_block(start, x);
        sweep(adjoint_ ? *adjoint_ : *m_, b, x, 0);
    }

    /// The same on a matrix with new values, which it shares. M is made from `block`.
    [[nodiscard]] std::shared_ptr<stationary_iteration> on(const operator_ptr& a,
                                                           const sparse_storage& block) const {
        return new_shared<stationary_iteration>(a, m_->refreshed(block), sweeps_,
                                                adjoint_ ? adjoint_->refreshed(block) : nullptr);
    }

private:
    [[nodiscard]] double weight(std::size_t k) const { return weights_.empty() ? 1 : weights_[k]; }

    void compute(const dense_block& b, const dense_block& x) const override {
        m_->apply(b, x, weight(0));
        sweep(*m_, b, x, 1);
    }

    void sweep(const linear_operator& m, const dense_block& b, const dense_block& x,
               std::size_t first) const {
        for (std::size_t k = first; k < sweeps_; ++k) {
            const dense_block r = scratch_like(b);
            a_->residual(b, x, r);
            m.multiply_block(scalar::of(x.type(), weight(k)), r, scalar::of(x.type(), 1), x);
        }
    }

    operator_ptr a_;
    operator_ptr m_;
    operator_ptr adjoint_;
    std::size_t sweeps_;
    /// Empty if all are 1.
    std::vector<double> weights_;
};

} // namespace sparsecl::detail
