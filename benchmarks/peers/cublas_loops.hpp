// The textbook Krylov loops from x = 0, in cuBLAS calls with blocking dots.
#pragma once

#include "cusparse_operator.hpp"

#include <cmath>

namespace bench::cuda {

template <class Value>
class krylov_loops {
public:
    /// With `is_fused`, geam and gemv replace runs of scal, axpy and dot.
    krylov_loops(const problem<Value>& given, linear_operator<Value> a, bool is_fused,
                 std::size_t work_vectors)
        : x(given.rows), n_(static_cast<int>(given.rows)), pitch_((n_ + 63) / 64 * 64),
          is_fused_(is_fused), a_(std::move(a)), b_(given.input),
          work_(work_vectors * static_cast<std::size_t>(pitch_)) {}

    /// `m` may be empty.
    void cg(int iterations, const linear_operator<Value>& m) {
        const auto [r, p, q] = std::array{start(), work(1), work(2)};
        Value* const z = m ? work(3) : r;
        if (m) m(r, z);
        copy(z, p);
        Value rho = dot(r, z);
        for (int i = 0; i < iterations; ++i) {
            a_(p, q);
            const Value alpha = rho / dot(p, q);
            axpy(alpha, p, x.get());
            axpy(-alpha, q, r);
            if (m) m(r, z);
            const Value old_rho = std::exchange(rho, dot(r, z));
            scale_and_add(z, rho / old_rho, p);
        }
    }

    void bicgstab(int iterations) {
        const auto [r, p, v, t] = std::array{start(), work(1), work(2), work(3)};
        Value* const shadow = b_.get();
        copy(r, p);
        Value rho = dot(shadow, r);
        for (int i = 0; i < iterations && dot(r, r) != 0; ++i) {
            a_(p, v);
            const Value alpha = rho / dot(shadow, v);
            axpy(-alpha, v, r);
            a_(r, t);
            const Value omega = dot(t, r) / dot(t, t);
            axpy(alpha, p, x.get());
            axpy(omega, r, x.get());
            axpy(-omega, t, r);
            const Value old_rho = std::exchange(rho, dot(shadow, r));
            axpy(-omega, v, p);
            scale_and_add(r, rho / old_rho * alpha / omega, p);
        }
    }

    /// In whole cycles. The fused form is classical Gram-Schmidt, once over; the other is modified.
    void gmres(int iterations) {
        start();
        for (int done = 0; done < iterations; done += gmres_restart) {
            if (done != 0) {
                a_(x.get(), work(0));
                scale_and_add(b_.get(), -1, work(0));
            }
            small_problem least_squares(normalise(work(0)));
            for (int j = 0; j < gmres_restart; ++j) {
                a_(work(j), work(j + 1));
                least_squares.add(orthogonalise(j + 1));
            }
            const std::vector<Value> y = least_squares.solve();
            check(cudaMemcpy(small_.get(), y.data(), y.size() * sizeof(Value),
                             cudaMemcpyHostToDevice));
            gemv(CUBLAS_OP_N, gmres_restart, 1, small_.get(), 1, x.get());
        }
    }

    device_array<Value> x;

private:
    /// The Hessenberg least-squares problem, by Givens rotations.
    class small_problem {
    public:
        explicit small_problem(Value norm) : right_{norm} {}

        void add(std::vector<Value> h) {
            const std::size_t j = columns_.size();
            const auto rotate = [&](std::vector<Value>& v, std::size_t k) {
                const auto [c, s] = rotations_[k];
                v[k + 1] = c * v[k + 1] - s * std::exchange(v[k], c * v[k] + s * v[k + 1]);
            };
            for (std::size_t k = 0; k < j; ++k) rotate(h, k);
            const Value pivot = std::hypot(h[j], h[j + 1]);
            rotations_.emplace_back(h[j] / pivot, h[j + 1] / pivot);
            right_.push_back(0);
            rotate(h, j);
            rotate(right_, j);
            columns_.push_back(std::move(h));
        }

        [[nodiscard]] std::vector<Value> solve() const {
            std::vector<Value> y(right_.begin(), right_.end() - 1);
            for (std::size_t k = y.size(); k-- != 0;) {
                y[k] /= columns_[k][k];
                for (std::size_t i = 0; i < k; ++i) y[i] -= columns_[k][i] * y[k];
            }
            return y;
        }

    private:
        std::vector<std::vector<Value>> columns_;
        std::vector<std::pair<Value, Value>> rotations_;
        std::vector<Value> right_;
    };

    std::vector<Value> orthogonalise(int count) {
        Value* const w = work(count);
        std::vector<Value> h(static_cast<std::size_t>(count));
        if (is_fused_) {
            gemv(CUBLAS_OP_T, count, 1, w, 0, small_.get());
            gemv(CUBLAS_OP_N, count, -1, small_.get(), 1, w);
            check(cudaMemcpy(h.data(), small_.get(), h.size() * sizeof(Value),
                             cudaMemcpyDeviceToHost));
        } else {
            for (int k = 0; k < count; ++k)
                axpy(-(h[static_cast<std::size_t>(k)] = dot(work(k), w)), work(k), w);
        }
        h.push_back(normalise(w));
        return h;
    }

    /// x = 0, and returns r.
    Value* start() {
        check(cudaMemsetAsync(x.get(), 0, x.bytes()));
        copy(b_.get(), work(0));
        return work(0);
    }

    [[nodiscard]] Value* work(int number) const {
        return work_.get() + std::ptrdiff_t{number} * pitch_;
    }
    void copy(const Value* u, Value* v) {
        check(form_for<Value>(cublasScopy, cublasDcopy)(blas_.get(), n_, u, 1, v, 1));
    }
    void scale(Value alpha, Value* v) {
        check(form_for<Value>(cublasSscal, cublasDscal)(blas_.get(), n_, &alpha, v, 1));
    }
    void axpy(Value alpha, const Value* u, Value* v) {
        check(form_for<Value>(cublasSaxpy, cublasDaxpy)(blas_.get(), n_, &alpha, u, 1, v, 1));
    }
    Value dot(const Value* u, const Value* v) {
        Value result = 0;
        check(form_for<Value>(cublasSdot, cublasDdot)(blas_.get(), n_, u, 1, v, 1, &result));
        return result;
    }
    Value normalise(Value* v) {
        const Value norm = std::sqrt(dot(v, v));
        scale(1 / norm, v);
        return norm;
    }
    void gemv(cublasOperation_t how, int columns, Value alpha, const Value* u, Value beta,
              Value* v) {
        check(form_for<Value>(cublasSgemv, cublasDgemv)(blas_.get(), how, n_, columns, &alpha,
                                                        work(0), pitch_, u, 1, &beta, v, 1));
    }
    /// v = u + beta v
    void scale_and_add(const Value* u, Value beta, Value* v) {
        const Value one = 1;
        if (is_fused_)
            return check(form_for<Value>(cublasSgeam, cublasDgeam)(
                blas_.get(), CUBLAS_OP_N, CUBLAS_OP_N, n_, 1, &beta, v, n_, &one, u, n_, v, n_));
        scale(beta, v);
        axpy(one, u, v);
    }

    std::shared_ptr<cublasContext> blas_ = owned(cublasCreate, cublasDestroy);
    int n_;
    int pitch_;
    bool is_fused_;
    linear_operator<Value> a_;
    device_array<Value> b_;
    device_array<Value> work_;
    device_array<Value> small_{gmres_restart};
};

} // namespace bench::cuda
