// SpMV through the interfaces that cuSPARSE 12.9 calls experimental.
#pragma once

#include "cusparse_matrix.hpp"

#if CUSPARSE_VERSION >= CUSPARSE_WITH_NEW_INTERFACES
namespace bench::cuda {

/// From CSR, with a plan and no epilogue.
template <class Value>
linear_operator<Value> by_spmv_op(const problem<Value>& given, cusparseSpMVOpAlg_t algorithm) {
    const auto handle = sparse_handle();
    const matrix<Value> a = in_csr(given);
    const dense_operands<Value> on(given);
    std::size_t bytes = 0;
    check(cusparseSpMVOp_bufferSize(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE,
                                    a.description.get(), on.in.get(), on.out.get(), on.out.get(),
                                    type_of<Value>, algorithm, &bytes));
    const device_array<char> workspace(bytes);
    cusparseSpMVOpDescr_t raw_steps = nullptr;
    check(cusparseSpMVOp_createDescr(handle.get(), &raw_steps, CUSPARSE_OPERATION_NON_TRANSPOSE,
                                     a.description.get(), on.in.get(), on.out.get(), on.out.get(),
                                     type_of<Value>, algorithm, workspace.get()));
    // Each deleter holds what its object refers to.
    const std::shared_ptr<cusparseSpMVOpDescr> steps(
        raw_steps, [handle, a, on, workspace](auto* made) { cusparseSpMVOp_destroyDescr(made); });
    cusparseSpMVOpPlan_t raw_plan = nullptr;
    check(cusparseSpMVOp_createPlan(handle.get(), steps.get(), &raw_plan, nullptr, 0));
    const std::shared_ptr<cusparseSpMVOpPlan> plan(
        raw_plan, [steps](auto* made) { cusparseSpMVOp_destroyPlan(made); });
    return [=](Value* x, Value* y) {
        const Value one = 1;
        const Value zero = 0;
        on.point_at(x, y);
        check(cusparseSpMVOp(handle.get(), plan.get(), &one, &zero, on.in.get(), on.out.get(),
                             on.out.get()));
    };
}

/// From the lower triangle of a symmetric matrix.
template <class Value>
linear_operator<Value> by_symmetric_spmv(const problem<Value>& given) {
    if (!given.is_symmetric()) throw refusal("the matrix is not symmetric");
    const matrix<Value> a = in_csr(triangle_of(given, false).given());
    a.set(CUSPARSE_SPMAT_SYMMETRY_TYPE, CUSPARSE_SYMMETRIC);
    a.set(CUSPARSE_SPMAT_STORAGE, CUSPARSE_STORE_LOWER);
    const dense_operands<Value> on(given);
    const auto steps = owned(cusparseSpMV_createDescr, cusparseSpMV_destroyDescr);
    const auto set = [&](cusparseApiParam_t parameter, auto value) {
        check(cusparseSpMVDescrSetParam(steps.get(), parameter, &value, sizeof(value)));
    };
    const auto call = [=, handle = sparse_handle()](auto function, auto... last) {
        const Value one = 1;
        const Value zero = 0;
        check(function(handle.get(), &one, a.description.get(), on.in.get(), &zero, on.out.get(),
                       on.out.get(), type_of<Value>, steps.get(), last...));
    };
    set(CUSPARSE_PARAM_OP, CUSPARSE_OPERATION_NON_TRANSPOSE);
    set(CUSPARSE_PARAM_ALG, CUSPARSE_SPMV_ALG_DEFAULT);
    std::size_t bytes = 0;
    call(cusparseSpMVGeneric_bufferSize, &bytes);
    const device_array<char> workspace(bytes);
    set(CUSPARSE_PARAM_BUFFER, static_cast<void*>(workspace.get()));
    call(cusparseSpMVGeneric_preprocess);
    return [on, call, workspace](Value* x, Value* y) {
        on.point_at(x, y);
        call(cusparseSpMVGeneric);
    };
}

} // namespace bench::cuda
#endif
