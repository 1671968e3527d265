// cuSPARSE's product of a sparse and a dense matrix.
#include "cusparse_matrix.hpp"

namespace bench {
namespace {

using namespace cuda;

template <class Value>
prepared<Value> prepare_spmm(const problem<Value>& given, const matrix<Value>& a, dense_shape shape,
                             cusparseSpMMAlg_t algorithm) {
    const auto handle = sparse_handle();
    const auto blas = owned(cublasCreate, cublasDestroy);
    const auto add_columns = [=](std::size_t rows, Value* dense, Value* vector, bool to_dense) {
        const int step = shape.by_row ? static_cast<int>(shape.columns) : 1;
        for (std::size_t j = 0; j < shape.columns; ++j) {
            Value* const column = dense + (shape.by_row ? j : j * rows);
            const auto factor =
                static_cast<Value>(to_dense ? dense_shape::scale(j) : shape.weight(j));
            check(form_for<Value>(cublasSaxpy, cublasDaxpy)(
                blas.get(), static_cast<int>(rows), &factor, to_dense ? vector : column,
                to_dense ? 1 : step, to_dense ? column : vector, to_dense ? step : 1));
        }
    };
    const auto describe = [&](std::size_t rows, const device_array<Value>& dense) {
        return owned(cusparseCreateDnMat, cusparseDestroyDnMat, rows, shape.columns,
                     shape.by_row ? shape.columns : rows, dense.get(), type_of<Value>,
                     shape.by_row ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    };
    const device_array<Value> b(given.cols * shape.columns);
    const device_array<Value> c(given.rows * shape.columns);
    const auto call = [handle, a, algorithm, in = describe(given.cols, b),
                       out = describe(given.rows, c)](auto function, auto last) {
        const Value one = 1;
        const Value zero = 0;
        check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE,
                       CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a.description.get(), in.get(), &zero,
                       out.get(), type_of<Value>, algorithm, last));
    };
    add_columns(given.cols, b.get(), device_array(given.input).get(), true);
    std::size_t bytes = 0;
    call(cusparseSpMM_bufferSize, &bytes);
    const device_array<char> workspace(bytes);
    if (algorithm != CUSPARSE_SPMM_BSR_ALG1) call(cusparseSpMM_preprocess, workspace.get());
    return {[call, workspace, b, c] { call(cusparseSpMM, workspace.get()); }, wait,
            [add_columns, c, rows = given.rows] {
                const device_array<Value> y{std::vector<Value>(rows)};
                add_columns(rows, c.get(), y.get(), false);
                return y.to_host();
            }};
}

} // namespace

template <class Value>
implementations<Value> cusparse_spmm(const std::string& device, dense_shape shape,
                                     const suitable& formats) {
    if (!select_cusparse(device)) return {};
    const auto with = [shape](auto convert, cusparseSpMMAlg_t algorithm) {
        return [=](const problem<Value>& given) {
            return prepare_spmm(given, convert(given), shape, algorithm);
        };
    };
    implementations<Value> all{
        {"cusparse-csr-alg1", with(in_csr<Value>, CUSPARSE_SPMM_CSR_ALG1)},
        {"cusparse-csr-alg2", with(in_csr<Value>, CUSPARSE_SPMM_CSR_ALG2)},
        {"cusparse-csr-alg3", with(in_csr<Value>, CUSPARSE_SPMM_CSR_ALG3)},
        // The one that its manual names for each order.
        {"cusparse-coo",
         with(in_coo<Value>, shape.by_row ? CUSPARSE_SPMM_COO_ALG4 : CUSPARSE_SPMM_COO_ALG1)}};
    // It takes no cells that are stored by columns.
    const auto in_cells = [side = formats.side](const problem<Value>& given) {
        return in_bsr(given, side, CUSPARSE_ORDER_ROW);
    };
    if (formats.side > 1) all.push_back({"cusparse-bsr", with(in_cells, CUSPARSE_SPMM_BSR_ALG1)});
    return all;
}
template implementations<float> cusparse_spmm(const std::string&, dense_shape, const suitable&);
template implementations<double> cusparse_spmm(const std::string&, dense_shape, const suitable&);

} // namespace bench
