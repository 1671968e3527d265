// cuSPARSE's triangular solve and ILU(0). Buffers are allocated by the constructors, and kept.
#pragma once

#include "cusparse_matrix.hpp"

namespace bench::cuda {

/// For a matrix that holds nothing but the triangle. Copies share their arrays.
template <class Value>
class triangle_solve {
public:
    triangle_solve(const problem<Value>& given, matrix<Value> a, cusparseSpSVAlg_t algorithm)
        : a_(std::move(a)), on_(given), algorithm_(algorithm) {
        analyse();
    }

    void analyse() {
        steps_ = owned(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
        std::size_t bytes = 0;
        call(cusparseSpSV_bufferSize, &bytes);
        workspace_.grow(bytes);
        call(cusparseSpSV_analysis, workspace_.get());
    }

    void operator()(Value* from, Value* to) const {
        on_.point_at(from, to);
        call(cusparseSpSV_solve);
    }

private:
    template <class Function, class... Last>
    void call(Function function, Last... last) const {
        const Value one = 1;
        check(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_.description.get(),
                       on_.in.get(), on_.out.get(), type_of<Value>, algorithm_, steps_.get(),
                       last...));
    }

    std::shared_ptr<cusparseContext> handle_ = sparse_handle();
    matrix<Value> a_;
    dense_operands<Value> on_;
    cusparseSpSVAlg_t algorithm_;
    std::shared_ptr<cusparseSpSVDescr> steps_;
    device_array<char> workspace_{0};
};

template <class Value>
struct triangle_way {
    std::string name;
    std::function<triangle_solve<Value>(const problem<Value>&)> make;
};

/// Each format and algorithm. The usual one comes first.
template <class Value>
std::vector<triangle_way<Value>> triangle_ways(bool is_upper, bool has_unit_diagonal) {
    std::vector<triangle_way<Value>> all;
    const auto add = [&](const std::string& name, auto convert, cusparseSpSVAlg_t algorithm) {
        const auto make = [=](const problem<Value>& given) {
            const matrix<Value> a = convert(given);
            a.set(CUSPARSE_SPMAT_FILL_MODE,
                  is_upper ? CUSPARSE_FILL_MODE_UPPER : CUSPARSE_FILL_MODE_LOWER);
            a.set(CUSPARSE_SPMAT_DIAG_TYPE,
                  has_unit_diagonal ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT);
            return triangle_solve<Value>(given, a, algorithm);
        };
        all.push_back({name, make});
    };
    add("csr", in_csr<Value>, CUSPARSE_SPSV_ALG_DEFAULT);
#if CUSPARSE_VERSION >= CUSPARSE_WITH_NEW_INTERFACES
    add("csr-alg1", in_csr<Value>, CUSPARSE_SPSV_ALG1);
    add("csr-alg2", in_csr<Value>, CUSPARSE_SPSV_ALG2);
#endif
    for (const std::size_t height : {32U, 256U})
        add(
            "sell-" + std::to_string(height),
            [=](const auto& given) { return in_sell(given, height); }, CUSPARSE_SPSV_ALG_DEFAULT);
    return all;
}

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
                              cudaMemcpyDeviceToDevice, stream()));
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

    std::shared_ptr<cusparseContext> handle_ = sparse_handle();
    std::shared_ptr<cusparseMatDescr> general_ =
        owned(cusparseCreateMatDescr, cusparseDestroyMatDescr);
    std::shared_ptr<csrilu02Info> steps_ =
        owned(cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info);
    matrix<double> a_;
    int rows_;
    cusparseSolvePolicy_t policy_;
    device_array<char> workspace_{0};
};

} // namespace bench::cuda
