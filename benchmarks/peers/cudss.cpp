// NVIDIA's cuDSS, with its threaded ordering.
#include "cuda.hpp"

#include <cudss.h>

namespace bench {
namespace {

using cuda::check;

class cudss_solver final : public direct_peer {
public:
    cudss_solver(const problem<double>& a, bool is_definite, cudssMatchingAlg_t matching)
        : row_offsets_(a.row_offsets), columns_(a.columns), values_(a.values), b_(a.input),
          x_(a.rows), handle_(cuda::owned(cudssCreate, cudssDestroy)),
          config_(cuda::owned(cudssConfigCreate, cudssConfigDestroy)),
          a_(cuda::owned(cudssMatrixCreateCsr, cudssMatrixDestroy, a.rows, a.rows, a.values.size(),
                         row_offsets_.get(), nullptr, columns_.get(), values_.get(), CUDA_R_32I,
                         CUDA_R_32I, CUDA_R_64F,
                         is_definite ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_GENERAL,
                         is_definite ? CUDSS_MVIEW_LOWER : CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO)),
          given_(column(b_, a.rows)), found_(column(x_, a.rows)) {
        check(cudssSetThreadingLayer(handle_.get(), "libcudss_mtlayer_gomp.so.1"));
        check(cudssConfigSet(config_.get(), CUDSS_CONFIG_MATCHING_ALG, &matching, sizeof matching));
    }

    void forget() override {
        data_.reset();
        cudssData_t data = nullptr;
        check(cudssDataCreate(handle_.get(), &data));
        data_ = {data,
                 [handle = handle_](cudssData_t old) { cudssDataDestroy(handle.get(), old); }};
    }
    void start() override {
        execute(CUDSS_PHASE_ANALYSIS);
        execute(CUDSS_PHASE_FACTORIZATION);
    }
    void factorise_again() override { execute(CUDSS_PHASE_REFACTORIZATION); }
    void solve() override { execute(CUDSS_PHASE_SOLVE); }
    [[nodiscard]] std::vector<double> result() const override { return x_.to_host(); }

    [[nodiscard]] double entries() const override {
        std::int64_t count = 0;
        std::size_t written = 0;
        check(cudssDataGet(handle_.get(), data_.get(), CUDSS_DATA_LU_NNZ, &count, sizeof count,
                           &written));
        return static_cast<double>(count);
    }

private:
    template <class Pointer>
    using owner = std::shared_ptr<std::remove_pointer_t<Pointer>>;

    static owner<cudssMatrix_t> column(const cuda::device_array<double>& x, std::size_t rows) {
        return cuda::owned(cudssMatrixCreateDn, cudssMatrixDestroy, rows, 1, rows, x.get(),
                           CUDA_R_64F, CUDSS_LAYOUT_COL_MAJOR);
    }

    void execute(cudssPhase_t phase) {
        check(cudssExecute(handle_.get(), phase, config_.get(), data_.get(), a_.get(), found_.get(),
                           given_.get()));
        cuda::wait();
    }

    cuda::device_array<std::int32_t> row_offsets_;
    cuda::device_array<std::int32_t> columns_;
    cuda::device_array<double> values_;
    cuda::device_array<double> b_;
    cuda::device_array<double> x_;
    owner<cudssHandle_t> handle_;
    owner<cudssConfig_t> config_;
    owner<cudssMatrix_t> a_;
    owner<cudssMatrix_t> given_;
    owner<cudssMatrix_t> found_;
    owner<cudssData_t> data_;
};

} // namespace

std::vector<direct_implementation> cudss_direct(const std::string& device, bool is_definite) {
    if (!cuda::select_device(device)) return {};
    note_version("cuDSS", {CUDSS_VERSION_MAJOR, CUDSS_VERSION_MINOR, CUDSS_VERSION_PATCH});
    if (is_definite)
        return {{"cudss", [](const problem<double>& a) {
                     return std::make_shared<cudss_solver>(triangle_of(a, false).given(), true,
                                                           CUDSS_MATCHING_ALG_NONE);
                 }}};
    const auto with = [](cudssMatchingAlg_t matching) {
        return [=](const problem<double>& a) {
            return std::make_shared<cudss_solver>(a, false, matching);
        };
    };
    return {{"cudss-unmatched", with(CUDSS_MATCHING_ALG_NONE)},
            {"cudss-matched", with(CUDSS_MATCHING_ALG_MAX_DIAG_PRODUCT)}};
}

} // namespace bench
