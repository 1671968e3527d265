// cuSPARSE's SpMV in each of its formats and algorithms, with everything allocated beforehand.
#pragma once

#include "cusparse_matrix.hpp"

#include <array>

namespace bench::cuda {

/// y = A x
template <class Value>
using linear_operator = std::function<void(Value* x, Value* y)>;

template <class Value>
linear_operator<Value> by_spmv(const problem<Value>& given, const matrix<Value>& a,
                               cusparseSpMVAlg_t algorithm, bool preprocess) {
    const auto describe = [](const device_array<Value>& vector) {
        return owned(cusparseCreateDnVec, cusparseDestroyDnVec, vector.bytes() / sizeof(Value),
                     vector.get(), type_of<Value>);
    };
    const device_array<Value> any_x(given.cols);
    const device_array<Value> any_y(given.rows);
    const auto in = describe(any_x);
    const auto out = describe(any_y);
    const auto call = [=, handle = owned(cusparseCreate, cusparseDestroy)](auto function,
                                                                           auto last) {
        const Value one = 1;
        const Value zero = 0;
        check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a.description.get(),
                       in.get(), &zero, out.get(), type_of<Value>, algorithm, last));
    };
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    const device_array<char> workspace(bytes);
    if (preprocess) call(cusparseSpMV_preprocess, workspace.get());
    return [=](Value* x, Value* y) {
        check(cusparseDnVecSetValues(in.get(), x));
        check(cusparseDnVecSetValues(out.get(), y));
        call(cusparseSpMV, workspace.get());
    };
}

/// BSR through the older interface, which has kernels of its own.
template <class Value>
linear_operator<Value> by_bsrmv(const problem<Value>& given, std::size_t side,
                                cusparseOrder_t order) {
    const auto handle = owned(cusparseCreate, cusparseDestroy);
    const auto description = owned(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    const matrix<Value> a = in_bsr(given, side, order);
    const std::array sizes{static_cast<int>(given.rows / side), static_cast<int>(given.cols / side),
                           static_cast<int>(given.values.size() / side / side),
                           static_cast<int>(side)};
    return [=](Value* x, Value* y) {
        const Value one = 1;
        const Value zero = 0;
        const auto bsrmv = form_for<Value>(cusparseSbsrmv, cusparseDbsrmv);
        check(bsrmv(
            handle.get(),
            order == CUSPARSE_ORDER_ROW ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN,
            CUSPARSE_OPERATION_NON_TRANSPOSE, sizes[0], sizes[1], sizes[2], &one, description.get(),
            a.values.get(), a.rows.get(), a.columns.get(), sizes[3], x, &zero, y));
    };
}

template <class Value>
struct operator_maker {
    std::string name;
    std::function<linear_operator<Value>(const problem<Value>&)> make;
};

/// The usual one comes first.
template <class Value>
std::vector<operator_maker<Value>> operator_makers(const suitable& formats) {
    std::vector<operator_maker<Value>> all;
    const auto add = [&](const std::string& name, auto convert, cusparseSpMVAlg_t algorithm,
                         bool preprocess) {
        all.push_back({name, [=](const problem<Value>& given) {
                           return by_spmv(given, convert(given), algorithm, preprocess);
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
        all.push_back(
            {name + "-bsrmv", [=](const auto& given) { return by_bsrmv(given, side, order); }});
    }
    return all;
}

} // namespace bench::cuda
