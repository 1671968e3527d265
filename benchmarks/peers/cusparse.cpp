// cuSPARSE and cuBLAS as peers.
#include "peers.hpp"

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusparse.h>

#include <memory>
#include <stdexcept>

namespace bench {
namespace {

template <class Status>
void check(Status status) {
    if (status != 0)
        throw std::runtime_error("CUDA status " + std::to_string(static_cast<int>(status)));
}

bool select_device(const std::string& name) {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess) return false;
    for (int i = 0; i < count; ++i) {
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, i));
        if (name == properties.name) return cudaSetDevice(i) == cudaSuccess;
    }
    return false;
}

void wait() {
    check(cudaDeviceSynchronize());
}

template <class T>
class device_array {
public:
    explicit device_array(std::size_t size) : size_(size) {
        void* memory = nullptr;
        check(cudaMalloc(&memory, bytes()));
        memory_ = {memory, cudaFree};
    }
    explicit device_array(const std::vector<T>& host) : device_array(host.size()) {
        check(cudaMemcpy(get(), host.data(), bytes(), cudaMemcpyHostToDevice));
    }

    [[nodiscard]] T* get() const { return static_cast<T*>(memory_.get()); }
    [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
    [[nodiscard]] std::vector<T> to_host() const {
        std::vector<T> host(size_);
        check(cudaMemcpy(host.data(), get(), bytes(), cudaMemcpyDeviceToHost));
        return host;
    }

private:
    std::size_t size_;
    std::shared_ptr<void> memory_;
};

/// y = A x, with everything allocated beforehand.
template <class Value>
class product {
public:
    product(const problem<Value>& given, cusparseSpMVAlg_t algorithm, bool preprocess)
        : x(given.input), y(given.rows), offsets_(given.row_offsets), columns_(given.columns),
          values_(given.values), algorithm_(algorithm) {
        const auto rows = static_cast<std::int64_t>(given.rows);
        const auto cols = static_cast<std::int64_t>(given.cols);
        check(cusparseCreate(&handle_));
        check(cusparseCreateCsr(&a_, rows, cols, given.row_offsets.back(), offsets_.get(),
                                columns_.get(), values_.get(), CUSPARSE_INDEX_32I,
                                CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
        check(cusparseCreateDnVec(&x_, cols, x.get(), type));
        check(cusparseCreateDnVec(&y_, rows, y.get(), type));
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        workspace_ = device_array<char>(bytes);
        if (preprocess) call(cusparseSpMV_preprocess, workspace_.get());
    }
    product(const product&) = delete;
    product& operator=(const product&) = delete;
    ~product() {
        cusparseDestroyDnVec(y_);
        cusparseDestroyDnVec(x_);
        cusparseDestroySpMat(a_);
        cusparseDestroy(handle_);
    }

    void enqueue() { call(cusparseSpMV, workspace_.get()); }

    device_array<Value> x;
    device_array<Value> y;

private:
    static constexpr cudaDataType type = sizeof(Value) == sizeof(double) ? CUDA_R_64F : CUDA_R_32F;

    template <class Function, class Last>
    void call(Function function, Last last) {
        const Value one = 1;
        const Value zero = 0;
        check(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, x_, &zero, y_, type,
                       algorithm_, last));
    }

    device_array<std::int32_t> offsets_;
    device_array<std::int32_t> columns_;
    device_array<Value> values_;
    device_array<char> workspace_{0};
    cusparseSpMVAlg_t algorithm_;
    cusparseHandle_t handle_ = nullptr;
    cusparseSpMatDescr_t a_ = nullptr;
    cusparseDnVecDescr_t x_ = nullptr;
    cusparseDnVecDescr_t y_ = nullptr;
};

/// The textbook loop with blocking dots. p is updated by geam in one pass, or by scal and axpy.
prepared<double> prepare_cg(const problem<double>& given, bool by_geam) {
    cublasHandle_t raw = nullptr;
    check(cublasCreate(&raw));
    const std::shared_ptr<cublasContext> blas(raw, cublasDestroy);
    const auto a = std::make_shared<product<double>>(given, CUSPARSE_SPMV_CSR_ALG1, true);
    const device_array<double> b(given.input);
    const device_array<double> x(given.rows);
    const device_array<double> r(given.rows);
    const auto n = static_cast<int>(given.rows);

    const auto solve = [=] {
        double* const p = a->x.get();
        double* const q = a->y.get();
        const auto dot = [&](const double* u, const double* v) {
            double result = 0;
            check(cublasDdot(blas.get(), n, u, 1, v, 1, &result));
            return result;
        };
        const auto axpy = [&](double alpha, const double* u, double* v) {
            check(cublasDaxpy(blas.get(), n, &alpha, u, 1, v, 1));
        };
        check(cudaMemsetAsync(x.get(), 0, x.bytes()));
        check(cublasDcopy(blas.get(), n, b.get(), 1, r.get(), 1));
        check(cublasDcopy(blas.get(), n, b.get(), 1, p, 1));
        double rho = dot(r.get(), r.get());
        for (int i = 0; i < cg_iterations; ++i) {
            a->enqueue();
            const double alpha = rho / dot(p, q);
            axpy(alpha, p, x.get());
            axpy(-alpha, q, r.get());
            const double next_rho = dot(r.get(), r.get());
            const double beta = next_rho / rho;
            const double one = 1;
            if (by_geam) {
                check(cublasDgeam(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &beta, p, n, &one,
                                  r.get(), n, p, n));
            } else {
                check(cublasDscal(blas.get(), n, &beta, p, 1));
                axpy(one, r.get(), p);
            }
            rho = next_rho;
        }
    };
    return {solve, wait, [x] { return x.to_host(); }};
}

} // namespace

template <class Value>
implementations<Value> cusparse_spmv(const std::string& device) {
    if (!select_device(device)) return {};
    const auto with = [](cusparseSpMVAlg_t algorithm, bool preprocess) {
        return [=](const problem<Value>& given) -> prepared<Value> {
            const auto a = std::make_shared<product<Value>>(given, algorithm, preprocess);
            return {[a] { a->enqueue(); }, wait, [a] { return a->y.to_host(); }};
        };
    };
    return {{"cusparse-csr-alg1", with(CUSPARSE_SPMV_CSR_ALG1, true)},
            {"cusparse-csr-alg1-no-preprocess", with(CUSPARSE_SPMV_CSR_ALG1, false)},
            {"cusparse-csr-alg2", with(CUSPARSE_SPMV_CSR_ALG2, true)}};
}
template implementations<float> cusparse_spmv(const std::string&);
template implementations<double> cusparse_spmv(const std::string&);

implementations<double> cusparse_cg(const std::string& device) {
    if (!select_device(device)) return {};
    return {{"cusparse-csr-axpy", [](const auto& given) { return prepare_cg(given, false); }},
            {"cusparse-csr-geam", [](const auto& given) { return prepare_cg(given, true); }}};
}

} // namespace bench
