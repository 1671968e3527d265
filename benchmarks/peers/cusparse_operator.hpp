// cuSPARSE's SpMV in each of its formats and algorithms, with everything allocated beforehand.
#pragma once

#include "cusparse_experimental.hpp"
#include "row_order.hpp"

#include <array>

namespace bench::cuda {

template <class Value>
linear_operator<Value> by_spmv(const problem<Value>& given, const matrix<Value>& a,
                               cusparseSpMVAlg_t algorithm, bool preprocess) {
    const dense_operands<Value> on(given);
    const auto call = [=, handle = sparse_handle()](auto function, auto last) {
        const Value one = 1;
        const Value zero = 0;
        check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a.description.get(),
                       on.in.get(), &zero, on.out.get(), type_of<Value>, algorithm, last));
    };
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    const device_array<char> workspace(bytes);
    if (preprocess) call(cusparseSpMV_preprocess, workspace.get());
    return [=](Value* x, Value* y) {
        on.point_at(x, y);
        call(cusparseSpMV, workspace.get());
    };
}

/// BSR through the older interface, which has kernels of its own.
template <class Value>
linear_operator<Value> by_bsrmv(const problem<Value>& given, std::size_t side,
                                cusparseOrder_t order) {
    const auto handle = sparse_handle();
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

/// An operator on vectors that are kept in its own order, so that no call pays for reordering.
template <class Value>
struct ordered_operator {
    linear_operator<Value> apply;
    row_order order{};

    void operator()(Value* x, Value* y) const { apply(x, y); }
};

/// cuSPARSE's SELL has no order of its own, so the unknowns are renumbered with the rows.
template <class Value>
ordered_operator<Value> by_sorted_sell(const problem<Value>& given, std::size_t window) {
    const row_order order = row_order::by_length(given, window);
    const csr_arrays<Value> sorted = order.applied(given, true);
    return {by_spmv(given, in_sell(sorted.with(given.input), 32), CUSPARSE_SPMV_SELL_ALG1, true),
            order};
}

template <class Value>
struct operator_maker {
    std::string name;
    std::function<ordered_operator<Value>(const problem<Value>&)> make;
};

/// The usual one comes first.
template <class Value>
std::vector<operator_maker<Value>> operator_makers(const suitable& formats) {
    std::vector<operator_maker<Value>> all;
    const auto add_call = [&](const std::string& name, auto make, auto... arguments) {
        all.push_back({name, [=](const problem<Value>& given) {
                           return ordered_operator<Value>{make(given, arguments...)};
                       }});
    };
    const auto add = [&](const std::string& name, auto convert, cusparseSpMVAlg_t algorithm,
                         bool preprocess) {
        add_call(name, [=](const problem<Value>& given) {
            return by_spmv(given, convert(given), algorithm, preprocess);
        });
    };
    add("csr-alg1", in_csr<Value>, CUSPARSE_SPMV_CSR_ALG1, true);
    add("csr-alg1-no-preprocess", in_csr<Value>, CUSPARSE_SPMV_CSR_ALG1, false);
    add("csr-alg2", in_csr<Value>, CUSPARSE_SPMV_CSR_ALG2, true);
#if CUSPARSE_VERSION >= CUSPARSE_WITH_NEW_INTERFACES
    add_call("csr-op1", by_spmv_op<Value>, CUSPARSE_SPMVOP_ALG1);
    add_call("csr-op2", by_spmv_op<Value>, CUSPARSE_SPMVOP_ALG2);
    add_call("symmetric", by_symmetric_spmv<Value>);
#endif
    add("coo-alg1", in_coo<Value>, CUSPARSE_SPMV_COO_ALG1, true);
    add("coo-alg2", in_coo<Value>, CUSPARSE_SPMV_COO_ALG2, true);
    for (const std::size_t height : {32U, 256U})
        if (formats.sell)
            add(
                "sell-" + std::to_string(height),
                [=](const auto& given) { return in_sell(given, height); }, CUSPARSE_SPMV_SELL_ALG1,
                true);
    if (formats.sorted_sell) {
        add_call("sell-sorted-256", by_sorted_sell<Value>, 256U);
        add_call("sell-sorted-4096", by_sorted_sell<Value>, 4096U);
        add_call("sell-sorted-all", by_sorted_sell<Value>, 1U << 31U);
    }
    if (formats.side == 1) return all;
    for (const cusparseOrder_t order : {CUSPARSE_ORDER_ROW, CUSPARSE_ORDER_COL}) {
        const std::string name = order == CUSPARSE_ORDER_ROW ? "bsr-by-row" : "bsr-by-column";
        const std::size_t side = formats.side;
        add(
            name, [=](const auto& given) { return in_bsr(given, side, order); },
            CUSPARSE_SPMV_ALG_DEFAULT, true);
        add_call(name + "-bsrmv", by_bsrmv<Value>, side, order);
    }
    return all;
}

} // namespace bench::cuda
