// cuSPARSE's triangular solve and ILU(0). Buffers are allocated by the constructors, and kept.
#pragma once

#include "cusparse_matrix.hpp"

namespace bench::cuda {

/// For a matrix that holds nothing but the triangle.
template <class Value>
class triangle_solve {
public:
    triangle_solve(const problem<Value>& given, cusparseFillMode_t part,
                   cusparseDiagType_t diagonal)
        : b(given.input), x(given.rows), a_(in_csr(given)), b_(describe(b)), x_(describe(x)) {
        check(cusparseSpMatSetAttribute(a_.description.get(), CUSPARSE_SPMAT_FILL_MODE, &part,
                                        sizeof(part)));
        check(cusparseSpMatSetAttribute(a_.description.get(), CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                        sizeof(diagonal)));
        analyse();
    }

    void analyse() {
        steps_ = owned(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
        std::size_t bytes = 0;
        call(cusparseSpSV_bufferSize, &bytes);
        workspace_.grow(bytes);
        call(cusparseSpSV_analysis, workspace_.get());
    }

    void solve(Value* from, Value* to) {
        check(cusparseDnVecSetValues(b_.get(), from));
        check(cusparseDnVecSetValues(x_.get(), to));
        call(cusparseSpSV_solve);
    }

    device_array<Value> b;
    device_array<Value> x;

private:
    static std::shared_ptr<cusparseDnVecDescr> describe(const device_array<Value>& vector) {
        return owned(cusparseCreateDnVec, cusparseDestroyDnVec, vector.bytes() / sizeof(Value),
                     vector.get(), type_of<Value>);
    }

    template <class Function, class... Last>
    void call(Function function, Last... last) {
        const Value one = 1;
        check(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_.description.get(),
                       b_.get(), x_.get(), type_of<Value>, CUSPARSE_SPSV_ALG_DEFAULT, steps_.get(),
                       last...));
    }

    std::shared_ptr<cusparseContext> handle_ = owned(cusparseCreate, cusparseDestroy);
    matrix<Value> a_;
    std::shared_ptr<cusparseDnVecDescr> b_;
    std::shared_ptr<cusparseDnVecDescr> x_;
    std::shared_ptr<cusparseSpSVDescr> steps_;
    device_array<char> workspace_{0};
};

class incomplete_lu {
public:
    incomplete_lu(const problem<double>& given, cusparseSolvePolicy_t policy)
        : factors(given.values), a_(in_csr(given)), rows_(static_cast<int>(given.rows)),
          policy_(policy) {
        int bytes = 0;
        call(cusparseDcsrilu02_bufferSize, &bytes);
        workspace_.grow(static_cast<std::size_t>(bytes));
        call(cusparseDcsrilu02_analysis, policy_, workspace_.get());
    }

    /// It works in place, so the values are copied first.
    void factorise() {
        check(cudaMemcpyAsync(factors.get(), a_.values.get(), factors.bytes(),
                              cudaMemcpyDeviceToDevice));
        call(cusparseDcsrilu02, policy_, workspace_.get());
    }

    device_array<double> factors;

private:
    template <class Function, class... Last>
    void call(Function function, Last... last) {
        check(function(handle_.get(), rows_, static_cast<int>(factors.bytes() / sizeof(double)),
                       general_.get(), factors.get(), a_.rows.get(), a_.columns.get(), steps_.get(),
                       last...));
    }

    std::shared_ptr<cusparseContext> handle_ = owned(cusparseCreate, cusparseDestroy);
    std::shared_ptr<cusparseMatDescr> general_ =
        owned(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    std::shared_ptr<csrilu02Info> steps_ =
        owned(cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info);
    matrix<double> a_;
    int rows_;
    cusparseSolvePolicy_t policy_;
    device_array<char> workspace_{0};
};

/// z = U^-1 L^-1 r, which for a symmetric matrix is IC(0). Each factor is stored by rows, because
/// a transposed solve is slower.
inline std::function<void(double* r, double* z)> factor_solves(const problem<double>& given) {
    incomplete_lu lu(given, CUSPARSE_SOLVE_POLICY_USE_LEVEL);
    lu.factorise();
    const std::vector<double> values = lu.factors.to_host();
    const problem<double> factors{given.rows,    given.cols, given.row_offsets,
                                  given.columns, values,     given.input};
    const auto lower = std::make_shared<triangle_solve<double>>(
        triangle_of(factors, false).given(), CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT);
    const auto upper = std::make_shared<triangle_solve<double>>(
        triangle_of(factors, true).given(), CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT);
    return [=](double* r, double* z) {
        lower->solve(r, lower->x.get());
        upper->solve(lower->x.get(), z);
    };
}

} // namespace bench::cuda
