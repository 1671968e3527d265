// cuSPARSE and cuBLAS as peers.
#include "cusparse_triangle.hpp"

#include <array>

namespace bench {
namespace {

using namespace cuda;

/// y = A x, with everything allocated beforehand.
template <class Value>
class product {
public:
    product(const problem<Value>& given, matrix<Value> a, cusparseSpMVAlg_t algorithm,
            bool preprocess)
        : x(given.input), y(given.rows), a_(std::move(a)), algorithm_(algorithm),
          x_(owned(cusparseCreateDnVec, cusparseDestroyDnVec, given.cols, x.get(), type_of<Value>)),
          y_(owned(cusparseCreateDnVec, cusparseDestroyDnVec, given.rows, y.get(),
                   type_of<Value>)) {
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        workspace_ = device_array<char>(bytes);
        if (preprocess) call(cusparseSpMV_preprocess, workspace_.get());
    }

    void enqueue() { call(cusparseSpMV, workspace_.get()); }

    device_array<Value> x;
    device_array<Value> y;

private:
    template <class Function, class Last>
    void call(Function function, Last last) {
        const Value one = 1;
        const Value zero = 0;
        check(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_.description.get(),
                       x_.get(), &zero, y_.get(), type_of<Value>, algorithm_, last));
    }

    std::shared_ptr<cusparseContext> handle_ = owned(cusparseCreate, cusparseDestroy);
    matrix<Value> a_;
    cusparseSpMVAlg_t algorithm_;
    std::shared_ptr<cusparseDnVecDescr> x_;
    std::shared_ptr<cusparseDnVecDescr> y_;
    device_array<char> workspace_{0};
};

/// BSR through the older interface, which has kernels of its own.
template <class Value>
prepared<Value> prepare_bsrmv(const problem<Value>& given, std::size_t side,
                              cusparseOrder_t order) {
    const auto handle = owned(cusparseCreate, cusparseDestroy);
    const auto description = owned(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    const matrix<Value> a = in_bsr(given, side, order);
    const device_array<Value> x(given.input);
    const device_array<Value> y(given.rows);
    const std::array sizes{static_cast<int>(given.rows / side), static_cast<int>(given.cols / side),
                           static_cast<int>(given.values.size() / side / side),
                           static_cast<int>(side)};
    const auto enqueue = [=] {
        const Value one = 1;
        const Value zero = 0;
        const auto bsrmv = std::get<sizeof(Value) / 8>(std::pair(&cusparseSbsrmv, &cusparseDbsrmv));
        check(bsrmv(
            handle.get(),
            order == CUSPARSE_ORDER_ROW ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN,
            CUSPARSE_OPERATION_NON_TRANSPOSE, sizes[0], sizes[1], sizes[2], &one, description.get(),
            a.values.get(), a.rows.get(), a.columns.get(), sizes[3], x.get(), &zero, y.get()));
    };
    return {enqueue, wait, [y] { return y.to_host(); }};
}

prepared<double> prepare_spmm(const problem<double>& given, const matrix<double>& a,
                              dense_shape shape, cusparseSpMMAlg_t algorithm) {
    const auto handle = owned(cusparseCreate, cusparseDestroy);
    const auto blas = owned(cublasCreate, cublasDestroy);
    const auto add_columns = [=](std::size_t rows, double* dense, double* vector, bool to_dense) {
        const int step = shape.by_row ? static_cast<int>(shape.columns) : 1;
        for (std::size_t j = 0; j < shape.columns; ++j) {
            double* const column = dense + (shape.by_row ? j : j * rows);
            const double factor = to_dense ? dense_shape::scale(j) : shape.weight(j);
            check(cublasDaxpy(blas.get(), static_cast<int>(rows), &factor,
                              to_dense ? vector : column, to_dense ? 1 : step,
                              to_dense ? column : vector, to_dense ? step : 1));
        }
    };
    const auto describe = [&](std::size_t rows, const device_array<double>& dense) {
        check(cudaMemset(dense.get(), 0, dense.bytes()));
        return owned(cusparseCreateDnMat, cusparseDestroyDnMat, rows, shape.columns,
                     shape.by_row ? shape.columns : rows, dense.get(), CUDA_R_64F,
                     shape.by_row ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    };
    const device_array<double> b(given.cols * shape.columns);
    const device_array<double> c(given.rows * shape.columns);
    const auto call = [handle, a, algorithm, in = describe(given.cols, b),
                       out = describe(given.rows, c)](auto function, auto last) {
        const double one = 1;
        const double zero = 0;
        check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE,
                       CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a.description.get(), in.get(), &zero,
                       out.get(), CUDA_R_64F, algorithm, last));
    };
    add_columns(given.cols, b.get(), device_array(given.input).get(), true);
    std::size_t bytes = 0;
    call(cusparseSpMM_bufferSize, &bytes);
    const device_array<char> workspace(bytes);
    call(cusparseSpMM_preprocess, workspace.get());
    return {[call, workspace, b, c] { call(cusparseSpMM, workspace.get()); }, wait,
            [add_columns, c, rows = given.rows] {
                const device_array<double> y{std::vector<double>(rows)};
                add_columns(rows, c.get(), y.get(), false);
                return y.to_host();
            }};
}

/// The textbook loop with blocking dots. p is updated by geam in one pass, or by scal and axpy.
prepared<double> prepare_cg(const problem<double>& given, bool by_geam, bool with_ic0) {
    const auto blas = owned(cublasCreate, cublasDestroy);
    const auto a =
        std::make_shared<product<double>>(given, in_csr(given), CUSPARSE_SPMV_CSR_ALG1, true);
    const device_array<double> b(given.input);
    const device_array<double> x(given.rows);
    const device_array<double> r(given.rows);
    const device_array<double> z = with_ic0 ? device_array<double>(given.rows) : r;
    const auto precondition = with_ic0 ? factor_solves(given) : [](double*, double*) {};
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
        precondition(r.get(), z.get());
        check(cublasDcopy(blas.get(), n, z.get(), 1, p, 1));
        double rho = dot(r.get(), z.get());
        for (int i = 0; i < cg_iterations(with_ic0); ++i) {
            a->enqueue();
            const double alpha = rho / dot(p, q);
            axpy(alpha, p, x.get());
            axpy(-alpha, q, r.get());
            precondition(r.get(), z.get());
            const double next_rho = dot(r.get(), z.get());
            const double beta = next_rho / rho;
            const double one = 1;
            if (by_geam) {
                check(cublasDgeam(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &beta, p, n, &one,
                                  z.get(), n, p, n));
            } else {
                check(cublasDscal(blas.get(), n, &beta, p, 1));
                axpy(one, z.get(), p);
            }
            rho = next_rho;
        }
    };
    return {solve, wait, [x] { return x.to_host(); }};
}

} // namespace

template <class Value>
implementations<Value> cusparse_spmv(const std::string& device, const suitable& formats) {
    if (!select_device(device)) return {};
    implementations<Value> all;
    const auto add = [&](const std::string& name, auto convert, cusparseSpMVAlg_t algorithm,
                         bool preprocess) {
        all.push_back({"cusparse-" + name, [=](const problem<Value>& given) -> prepared<Value> {
                           const auto a = std::make_shared<product<Value>>(given, convert(given),
                                                                           algorithm, preprocess);
                           return {[a] { a->enqueue(); }, wait, [a] { return a->y.to_host(); }};
                       }});
    };
    add("csr-alg1", in_csr<Value>, CUSPARSE_SPMV_CSR_ALG1, true);
    add("csr-alg1-no-preprocess", in_csr<Value>, CUSPARSE_SPMV_CSR_ALG1, false);
    add("csr-alg2", in_csr<Value>, CUSPARSE_SPMV_CSR_ALG2, true);
    add("coo-alg1", in_coo<Value>, CUSPARSE_SPMV_COO_ALG1, true);
    add("coo-alg2", in_coo<Value>, CUSPARSE_SPMV_COO_ALG2, true);
    for (const std::size_t height : {32U, 256U})
        if (formats.sell)
            add(
                "sell-" + std::to_string(height),
                [=](const auto& given) { return in_sell(given, height); }, CUSPARSE_SPMV_SELL_ALG1,
                true);
    if (formats.side == 1) return all;
    for (const cusparseOrder_t order : {CUSPARSE_ORDER_ROW, CUSPARSE_ORDER_COL}) {
        const std::string name = order == CUSPARSE_ORDER_ROW ? "bsr-by-row" : "bsr-by-column";
        const std::size_t side = formats.side;
        add(
            name, [=](const auto& given) { return in_bsr(given, side, order); },
            CUSPARSE_SPMV_ALG_DEFAULT, true);
        all.push_back({"cusparse-" + name + "-bsrmv",
                       [=](const auto& given) { return prepare_bsrmv(given, side, order); }});
    }
    return all;
}
template implementations<float> cusparse_spmv(const std::string&, const suitable&);
template implementations<double> cusparse_spmv(const std::string&, const suitable&);

implementations<double> cusparse_spmm(const std::string& device, dense_shape shape) {
    if (!select_device(device)) return {};
    const auto with = [shape](auto convert, cusparseSpMMAlg_t algorithm) {
        return [=](const problem<double>& given) {
            return prepare_spmm(given, convert(given), shape, algorithm);
        };
    };
    return {{"cusparse-csr-alg1", with(in_csr<double>, CUSPARSE_SPMM_CSR_ALG1)},
            {"cusparse-csr-alg2", with(in_csr<double>, CUSPARSE_SPMM_CSR_ALG2)},
            {"cusparse-csr-alg3", with(in_csr<double>, CUSPARSE_SPMM_CSR_ALG3)},
            // The one that its manual names for each order.
            {"cusparse-coo",
             with(in_coo<double>, shape.by_row ? CUSPARSE_SPMM_COO_ALG4 : CUSPARSE_SPMM_COO_ALG1)}};
}

implementations<double> cusparse_cg(const std::string& device, bool with_ic0) {
    if (!select_device(device)) return {};
    return {{"cusparse-csr-axpy",
             [=](const auto& given) { return prepare_cg(given, false, with_ic0); }},
            {"cusparse-csr-geam",
             [=](const auto& given) { return prepare_cg(given, true, with_ic0); }}};
}

} // namespace bench
