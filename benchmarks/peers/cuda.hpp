// CUDA's memory and handles, owned.
#pragma once

#include "peers.hpp"

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusparse.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench::cuda {

template <class Status>
void check(Status status) {
    if (status != 0)
        throw std::runtime_error("CUDA status " + std::to_string(static_cast<int>(status)));
}

inline void check(cusparseStatus_t status) {
    if (status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES) throw refusal("insufficient resources");
    if (status == CUSPARSE_STATUS_NOT_SUPPORTED ||
        status == CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED)
        throw refusal("not supported");
    if (status != CUSPARSE_STATUS_SUCCESS)
        throw std::runtime_error("cuSPARSE status " + std::to_string(status));
}

inline void check(cudaError_t status) {
    // Reading the error clears it.
    if (status == cudaErrorMemoryAllocation) throw refusal(cudaGetErrorString(cudaGetLastError()));
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline bool select_device(const std::string& name) {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess) return false;
    for (int i = 0; i < count; ++i) {
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, i));
        if (name == properties.name) return cudaSetDevice(i) == cudaSuccess;
    }
    return false;
}

inline void wait() {
    check(cudaDeviceSynchronize());
}

template <class T>
class device_array {
public:
    /// Of zeros, so that no earlier result can pass a check.
    explicit device_array(std::size_t size) : size_(size) {
        void* memory = nullptr;
        check(cudaMalloc(&memory, bytes()));
        memory_ = {memory, cudaFree};
        if (size != 0) check(cudaMemset(memory, 0, bytes()));
    }
    explicit device_array(const std::vector<T>& host) : device_array(host.size()) {
        check(cudaMemcpy(get(), host.data(), bytes(), cudaMemcpyHostToDevice));
    }

    /// Loses the content if it has to allocate.
    void grow(std::size_t size) {
        if (size <= size_) return;
        memory_.reset();
        *this = device_array(size);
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

template <class Value>
inline constexpr cudaDataType type_of = sizeof(Value) == sizeof(double) ? CUDA_R_64F : CUDA_R_32F;

/// The one of a function's S and D forms that takes `Value`.
template <class Value, class ForFloat, class ForDouble>
auto form_for(ForFloat* for_float, ForDouble* for_double) {
    if constexpr (type_of<Value> == CUDA_R_64F)
        return for_double;
    else
        return for_float;
}

/// What `create` makes from `arguments`, released by `destroy`.
template <class Object, class Status, class... Parameters, class Destroy, class... Arguments>
std::shared_ptr<Object> owned(Status (*create)(Object**, Parameters...), Destroy destroy,
                              Arguments... arguments) {
    Object* raw = nullptr;
    check(create(&raw, static_cast<Parameters>(arguments)...));
    return {raw, destroy};
}

} // namespace bench::cuda
