// The textbook Krylov loops from x = 0, in cuBLAS calls. Their scalars stay on the device and they
// never test for convergence, so a whole solve can be captured as a graph.
#pragma once

#include "cusparse_operator.hpp"
#include "loop_kernels.hpp"

namespace bench::cuda {

template <class Value>
class krylov_loops {
public:
    /// With `is_fused`, geam and gemv replace runs of scal, axpy and dot.
    krylov_loops(const std::vector<Value>& b, linear_operator<Value> a, bool is_fused,
                 std::size_t work_vectors)
        : x(b.size()), n_(static_cast<int>(b.size())), pitch_((n_ + 63) / 64 * 64),
          is_fused_(is_fused), a_(std::move(a)), b_(b),
          work_(work_vectors * static_cast<std::size_t>(pitch_)) {
        check(cublasSetStream(blas_.get(), stream()));
        // Without a workspace of its own, each captured call would allocate one.
        check(cublasSetWorkspace(blas_.get(), workspace_.get(), workspace_.bytes()));
        check(cublasSetPointerMode(blas_.get(), CUBLAS_POINTER_MODE_DEVICE));
    }

    /// `m` may be empty.
    void cg(int iterations, const linear_operator<Value>& m) {
        const auto [r, p, q] = std::array{start(), work(1), work(2)};
        auto [rho, old_rho, curvature, alpha, beta] = scalars<5>();
        Value* const z = m ? work(3) : r;
        if (m) m(r, z);
        copy(z, p);
        dot(r, z, rho);
        for (int i = 0; i < iterations; ++i) {
            a_(p, q);
            divide(rho, dot(p, q, curvature), alpha);
            axpy(alpha, p, x.get());
            axpy(minus(alpha), q, r);
            if (m) m(r, z);
            std::swap(rho, old_rho);
            scale_and_add(z, divide(dot(r, z, rho), old_rho, beta), p);
        }
    }

    void bicgstab(int iterations) {
        const auto [r, p, v, t] = std::array{start(), work(1), work(2), work(3)};
        auto [rho, old_rho, above, below, alpha, beta, omega] = scalars<7>();
        Value* const shadow = b_.get();
        copy(r, p);
        dot(shadow, r, rho);
        for (int i = 0; i < iterations; ++i) {
            a_(p, v);
            divide(rho, dot(shadow, v, below), alpha);
            axpy(minus(alpha), v, r);
            a_(r, t);
            divide(dot(t, r, above), dot(t, t, below), omega);
            axpy(alpha, p, x.get());
            axpy(omega, r, x.get());
            axpy(minus(omega), t, r);
            std::swap(rho, old_rho);
            launch(quotient_, 1, beta, dot(shadow, r, rho), old_rho, alpha, omega);
            axpy(minus(omega), v, p);
            scale_and_add(r, beta, p);
        }
    }

    /// In whole cycles. The fused form is classical Gram-Schmidt, once over; the other is modified.
    void gmres(int iterations) {
        const auto [norm, factor] = scalars<2>();
        start();
        for (int done = 0; done < iterations; done += gmres_restart) {
            if (done != 0) {
                a_(x.get(), work(0));
                scale_and_add(b_.get(), minus(one()), work(0));
            }
            normalise(work(0), norm, factor);
            for (int j = 0; j < gmres_restart; ++j) {
                a_(work(j), work(j + 1));
                orthogonalise(j + 1, hessenberg_.get() + std::ptrdiff_t{j} * column_length, factor);
            }
            launch(least_squares_, column_length, hessenberg_.get(), norm, y_.get());
            gemv(CUBLAS_OP_N, gmres_restart, one(), y_.get(), one(), x.get());
        }
    }

    device_array<Value> x;

private:
    static constexpr int column_length = gmres_restart + 1;
    static constexpr std::size_t most_scalars = 7;

    /// Each has room for its negative behind it.
    template <std::size_t Count>
    [[nodiscard]] std::array<Value*, Count> scalars() const {
        static_assert(Count <= most_scalars);
        std::array<Value*, Count> places{};
        for (std::size_t k = 0; k < Count; ++k) places[k] = scalars_.get() + 2 * k;
        return places;
    }
    /// For one() and for what divide() gave.
    static Value* minus(Value* scalar) { return scalar + 1; }
    [[nodiscard]] Value* one() const { return constants_.get(); }
    [[nodiscard]] Value* zero() const { return constants_.get() + 2; }

    Value* divide(Value* above, Value* below, Value* result) {
        launch(quotient_, 1, result, above, below, one(), one());
        return result;
    }

    /// `factor` is a scalar to work in.
    void orthogonalise(int count, Value* h, Value* factor) {
        Value* const w = work(count);
        if (is_fused_) {
            gemv(CUBLAS_OP_T, count, one(), w, zero(), h);
            gemv(CUBLAS_OP_N, count, minus(one()), h, one(), w);
        } else {
            for (int k = 0; k < count; ++k)
                axpy(minus(divide(dot(work(k), w, h + k), one(), factor)), work(k), w);
        }
        normalise(w, h + count, factor);
    }

    void normalise(Value* v, Value* norm, Value* factor) {
        launch(root_, 1, dot(v, v, norm), factor);
        scale(factor, v);
    }

    /// x = 0, and returns r.
    Value* start() {
        check(cudaMemsetAsync(x.get(), 0, x.bytes(), stream()));
        copy(b_.get(), work(0));
        return work(0);
    }

    [[nodiscard]] Value* work(int number) const {
        return work_.get() + std::ptrdiff_t{number} * pitch_;
    }
    void copy(const Value* u, Value* v) {
        check(form_for<Value>(cublasScopy, cublasDcopy)(blas_.get(), n_, u, 1, v, 1));
    }
    void scale(const Value* alpha, Value* v) {
        check(form_for<Value>(cublasSscal, cublasDscal)(blas_.get(), n_, alpha, v, 1));
    }
    void axpy(const Value* alpha, const Value* u, Value* v) {
        check(form_for<Value>(cublasSaxpy, cublasDaxpy)(blas_.get(), n_, alpha, u, 1, v, 1));
    }
    Value* dot(const Value* u, const Value* v, Value* result) {
        check(form_for<Value>(cublasSdot, cublasDdot)(blas_.get(), n_, u, 1, v, 1, result));
        return result;
    }
    void gemv(cublasOperation_t how, int columns, const Value* alpha, const Value* u,
              const Value* beta, Value* v) {
        check(form_for<Value>(cublasSgemv, cublasDgemv)(blas_.get(), how, n_, columns, alpha,
                                                        work(0), pitch_, u, 1, beta, v, 1));
    }
    /// v = u + beta v
    void scale_and_add(const Value* u, const Value* beta, Value* v) {
        if (is_fused_)
            return check(form_for<Value>(cublasSgeam, cublasDgeam)(
                blas_.get(), CUBLAS_OP_N, CUBLAS_OP_N, n_, 1, beta, v, n_, one(), u, n_, v, n_));
        scale(beta, v);
        axpy(one(), u, v);
    }

    device_array<char> workspace_{std::size_t{32} << 20U}; // as cuBLAS's manual advises
    std::shared_ptr<cublasContext> blas_ = owned(cublasCreate, cublasDestroy);
    cudaKernel_t quotient_ = loop_kernel<Value>("quotient");
    cudaKernel_t root_ = loop_kernel<Value>("root");
    cudaKernel_t least_squares_ = loop_kernel<Value>("least_squares");
    int n_;
    int pitch_;
    bool is_fused_;
    linear_operator<Value> a_;
    device_array<Value> b_;
    device_array<Value> work_;
    device_array<Value> constants_{std::vector<Value>{1, -1, 0}};
    device_array<Value> scalars_{2 * most_scalars};
    device_array<Value> hessenberg_{std::size_t{column_length} * gmres_restart};
    device_array<Value> y_{gmres_restart};
};

} // namespace bench::cuda
