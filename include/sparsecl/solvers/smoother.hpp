// Operators that also improve a guess, and the stationary iteration that makes one of any other.
#pragma once

#include "../dense/strided_operations.hpp"
#include "../formats/storage.hpp"

namespace sparsecl::detail {

/// As an operator it takes b, and gives the x that its sweeps reach from zero.
class smoother : public vector_map {
public:
    /// The same for the adjoint sweeps from `start`, which is a whole buffer and may be
    /// overwritten. One after the other, the two are symmetric if A is.
    virtual void resume(const strided& b, const strided& start, const strided& x) const = 0;
};

/// x += M^-1 (b - A x), `sweeps` times. Its start may be any vector, and x itself.
class stationary_iteration final : public smoother {
public:
    /// Without an `adjoint`, m serves as its own.
    stationary_iteration(operator_ptr a, operator_ptr m, std::size_t sweeps,
                         operator_ptr adjoint = {})
        : a_(std::move(a)), m_(std::move(m)), adjoint_(std::move(adjoint)), sweeps_(sweeps) {}

    [[nodiscard]] operator_shape shape() const override { return a_->shape(); }

    void resume(const strided& b, const strided& start, const strided& x) const override {
        if (!start.is_same_as(x)) copy_disjoint(start, x);
        sweep(adjoint_ ? *adjoint_ : *m_, b, x, sweeps_);
    }

    /// The same on a matrix with new values, which it shares.
    [[nodiscard]] std::shared_ptr<stationary_iteration>
    on(const std::shared_ptr<const sparse_storage>& a) const {
        return new_shared<stationary_iteration>(a, m_->refreshed(*a), sweeps_,
                                                adjoint_ ? adjoint_->refreshed(*a) : nullptr);
    }

private:
    void compute(const strided& b, const strided& x) const override {
        m_->apply(b, x);
        sweep(*m_, b, x, sweeps_ - 1);
    }

    void sweep(const linear_operator& m, const strided& b, const strided& x,
               std::size_t count) const {
        const scalar one = scalar::of(x.type(), 1);
        for (; count != 0; --count) {
            const strided r = scratch_like(b);
            a_->residual(b, x, r);
            m.multiply({one, r, one, x});
        }
    }

    operator_ptr a_;
    operator_ptr m_;
    operator_ptr adjoint_;
    std::size_t sweeps_;
};

} // namespace sparsecl::detail
