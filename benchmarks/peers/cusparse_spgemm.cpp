// cuSPARSE's sparse products and transpose as peers. Buffers are allocated by the first call and
// kept, the result's too.
#include "cusparse_matrix.hpp"
#include "pattern_check.hpp"

#include <array>

namespace bench {
namespace {

using namespace cuda;

constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

/// A CSR result whose arrays come once its size is known.
template <class Value>
struct result_matrix {
    result_matrix(std::size_t row_count, std::size_t col_count)
        : rows(row_count), offsets(rows + 1),
          description(owned(cusparseCreateCsr, cusparseDestroySpMat, rows, col_count, 0,
                            offsets.get(), nullptr, nullptr, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_BASE_ZERO, type_of<Value>)) {}

    void make_room() {
        std::array<std::int64_t, 3> size{};
        check(cusparseSpMatGetSize(description.get(), &size[0], &size[1], &size[2]));
        make_room(static_cast<std::size_t>(size[2]));
    }
    void make_room(std::size_t entries) {
        columns.grow(entries);
        values.grow(entries);
        check(
            cusparseCsrSetPointers(description.get(), offsets.get(), columns.get(), values.get()));
    }

    [[nodiscard]] std::vector<Value> times(const std::vector<Value>& x) const {
        const indices starts = offsets.to_host();
        const indices at = columns.to_host();
        const std::vector<Value> entries = values.to_host();
        return problem<Value>{rows, x.size(), starts, at, entries, x}.product();
    }

    [[nodiscard]] row_checksums pattern() const {
        return checksums_of(offsets.to_host(), columns.to_host());
    }

    std::size_t rows;
    device_array<std::int32_t> offsets;
    device_array<std::int32_t> columns{0};
    device_array<Value> values{0};
    std::shared_ptr<cusparseSpMatDescr> description;
};

template <class Value>
class sparse_product {
public:
    sparse_product(const factors<Value>& given, cusparseSpGEMMAlg_t algorithm)
        : c(given.a.rows, given.b.cols), a_(in_csr(given.a)),
          b_(&given.a == &given.b ? a_ : in_csr(given.b)), algorithm_(algorithm) {}

    void multiply() {
        steps_ = owned(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
        with_buffers(1, [&] { scaled(cusparseSpGEMM_workEstimation, &sizes_[0], pointers_[0]); });
        if (algorithm_ == CUSPARSE_SPGEMM_ALG1) {
            scaled(cusparseSpGEMM_compute, &sizes_[1], nullptr);
        } else {
            constexpr float chunk_fraction = 0.2F; // as in NVIDIA's sample
            with_buffers(4, [&] {
                scaled(cusparseSpGEMM_estimateMemory, chunk_fraction, &sizes_[2], pointers_[2],
                       pointers_[2] != nullptr ? &sizes_[1] : nullptr);
            });
        }
        buffers_[1].grow(sizes_[1]);
        scaled(cusparseSpGEMM_compute, &sizes_[1], buffers_[1].get());
        c.make_room();
        scaled(cusparseSpGEMM_copy);
        // NVIDIA's sample frees the estimate's buffer before it allocates the next.
        workspace = sizes_[0] + std::max(sizes_[1], sizes_[2]);
    }

    void plan() {
        steps_ = owned(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
        with_buffers(1,
                     [&] { bare(cusparseSpGEMMreuse_workEstimation, &sizes_[0], pointers_[0]); });
        with_buffers(2 + 4 + 8, [&] {
            bare(cusparseSpGEMMreuse_nnz, &sizes_[1], pointers_[1], &sizes_[2], pointers_[2],
                 &sizes_[3], pointers_[3]);
        });
        buffers_[0] = buffers_[1] = device_array<char>(0);
        c.make_room();
        with_buffers(16, [&] { bare(cusparseSpGEMMreuse_copy, &sizes_[4], pointers_[4]); });
        workspace = sizes_[3] + sizes_[4];
    }
    void multiply_values() { scaled(cusparseSpGEMMreuse_compute); }

    result_matrix<Value> c;
    std::size_t workspace = 0;

private:
    /// Calls `step` without the buffers that have a bit in `which`, for their sizes, then with
    /// them.
    template <class Step>
    void with_buffers(unsigned which, Step step) {
        pointers_ = {};
        step();
        for (std::size_t i = 0; i < buffers_.size(); ++i) {
            if ((which >> i & 1U) == 0) continue;
            buffers_[i].grow(std::max<std::size_t>(sizes_[i], 1));
            pointers_[i] = buffers_[i].get();
        }
        step();
    }

    template <class Function, class... Last>
    void scaled(Function function, Last... last) {
        const Value one = 1;
        const Value zero = 0;
        check(function(handle_.get(), plain, plain, &one, a_.description.get(),
                       b_.description.get(), &zero, c.description.get(), type_of<Value>, algorithm_,
                       steps_.get(), last...));
    }
    template <class Function, class... Last>
    void bare(Function function, Last... last) {
        check(function(handle_.get(), plain, plain, a_.description.get(), b_.description.get(),
                       c.description.get(), algorithm_, steps_.get(), last...));
    }

    std::shared_ptr<cusparseContext> handle_ = sparse_handle();
    matrix<Value> a_;
    matrix<Value> b_;
    cusparseSpGEMMAlg_t algorithm_;
    std::shared_ptr<cusparseSpGEMMDescr> steps_;
    std::vector<device_array<char>> buffers_{5, device_array<char>(0)};
    std::array<std::size_t, 5> sizes_{};
    std::array<void*, 5> pointers_{};
};

template <class Value>
product_implementation<Value> implement(const std::string& name, cusparseSpGEMMAlg_t algorithm,
                                        bool reuse) {
    const auto prepare = [=](const factors<Value>& given) -> prepared<Value> {
        const auto held = std::make_shared<sparse_product<Value>>(given, algorithm);
        reuse ? held->plan() : held->multiply();
        return {[=] { reuse ? held->multiply_values() : held->multiply(); }, wait,
                [held, x = given.b.input] { return held->c.times(x); }, held->workspace,
                [held] { return held->c.pattern(); }};
    };
    return {"cusparse-csr-" + name, prepare};
}

prepared<double> prepare_transpose(const problem<double>& given) {
    const auto handle = sparse_handle();
    const matrix<double> a = in_csr(given);
    result_matrix<double> turned(given.cols, given.rows);
    turned.make_room(given.values.size());
    const auto call = [=, rows = given.rows, cols = given.cols,
                       nnz = given.values.size()](auto function, auto last) {
        check(function(handle.get(), static_cast<int>(rows), static_cast<int>(cols),
                       static_cast<int>(nnz), a.values.get(), a.rows.get(), a.columns.get(),
                       turned.values.get(), turned.offsets.get(), turned.columns.get(), CUDA_R_64F,
                       CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1,
                       last));
    };
    std::size_t bytes = 0;
    call(cusparseCsr2cscEx2_bufferSize, &bytes);
    const device_array<char> workspace(bytes);
    return {[=] { call(cusparseCsr2cscEx2, workspace.get()); }, wait,
            [turned, x = given.input] { return turned.times(x); }, bytes,
            [turned] { return turned.pattern(); }};
}

} // namespace

template <class Value>
std::vector<product_implementation<Value>> cusparse_spgemm(const std::string& device) {
    if (!select_cusparse(device)) return {};
    return {implement<Value>("alg1", CUSPARSE_SPGEMM_ALG1, false),
            implement<Value>("alg2", CUSPARSE_SPGEMM_ALG2, false),
            implement<Value>("alg3", CUSPARSE_SPGEMM_ALG3, false)};
}
template std::vector<product_implementation<float>> cusparse_spgemm(const std::string&);
template std::vector<product_implementation<double>> cusparse_spgemm(const std::string&);

std::vector<product_implementation<double>> cusparse_spgemm_reuse(const std::string& device) {
    if (!select_cusparse(device)) return {};
    return {implement<double>("deterministic", CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC, true),
            implement<double>("nondeterministic", CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC, true)};
}

implementations<double> cusparse_transpose(const std::string& device) {
    if (!select_cusparse(device)) return {};
    return {{"cusparse-csr", prepare_transpose}};
}

} // namespace bench
