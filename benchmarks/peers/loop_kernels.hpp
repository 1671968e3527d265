// The steps of a Krylov loop that cuBLAS lacks, as kernels that NVRTC compiles.
#pragma once

#include "cuda_graph.hpp"

#include <nvrtc.h>

#include <array>

namespace bench::cuda {

inline constexpr const char* loop_source = R"(
// out[0] = (a / b) (c / d), and out[1] is its negative.
extern "C" __global__ void quotient(real* out, real* a, real* b, real* c, real* d) {
    const real value = *a / *b * (*c / *d);
    out[0] = value;
    out[1] = -value;
}

// Replaces a square by its root.
extern "C" __global__ void root(real* square, real* inverse) {
    *square = sqrt(*square);
    *inverse = 1 / *square;
}

extern "C" __global__ void multiply(int n, const real* d, const real* r, real* z) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) z[i] = d[i] * r[i];
}

// Minimises |norm e1 - H y| by Givens rotations. Each column has a thread, as has the right side.
extern "C" __global__ void least_squares(const real* hessenberg, const real* norm, real* y) {
    __shared__ real h[M + 1][M + 1];
    const int j = threadIdx.x;
    for (int i = 0; i <= M; ++i) h[j][i] = j < M && i <= j + 1 ? hessenberg[j * (M + 1) + i] : 0;
    if (j == M) h[M][0] = *norm;
    for (int k = 0; k < M; ++k) {
        __syncthreads();
        const real pivot = hypot(h[k][k], h[k][k + 1]);
        const real c = h[k][k] / pivot, s = h[k][k + 1] / pivot;
        const real upper = h[j][k], lower = h[j][k + 1];
        __syncthreads();
        h[j][k] = c * upper + s * lower;
        h[j][k + 1] = c * lower - s * upper;
    }
    for (int k = M - 1; k >= 0; --k) {
        __syncthreads();
        const real found = h[M][k] / h[k][k];
        if (j == k) y[k] = found;
        if (j < k) h[M][j] -= h[k][j] * found;
    }
}
)";

/// `architecture` is as in sm_90.
inline std::vector<char> compile_loop_kernels(const std::string& real, int architecture) {
    const std::string source = "typedef " + real +
                               " real; constexpr int M = " + std::to_string(gmres_restart) + ";" +
                               loop_source;
    const std::string target = "--gpu-architecture=sm_" + std::to_string(architecture);
    const char* const option = target.c_str();
    const auto program = owned(
        nvrtcCreateProgram, [](nvrtcProgram made) { nvrtcDestroyProgram(&made); }, source.c_str(),
        "loop_kernels", 0, nullptr, nullptr);
    check(nvrtcCompileProgram(program.get(), 1, &option));
    std::size_t size = 0;
    check(nvrtcGetCUBINSize(program.get(), &size));
    std::vector<char> binary(size);
    check(nvrtcGetCUBIN(program.get(), binary.data()));
    return binary;
}

/// The kernels stay loaded until the process ends.
template <class Value>
cudaKernel_t loop_kernel(const char* name) {
    static std::vector<char> binary;
    static cudaLibrary_t library = nullptr;
    if (library == nullptr) {
        int device = 0;
        cudaDeviceProp properties{};
        check(cudaGetDevice(&device));
        check(cudaGetDeviceProperties(&properties, device));
        binary = compile_loop_kernels(type_of<Value> == CUDA_R_64F ? "double" : "float",
                                      10 * properties.major + properties.minor);
        check(
            cudaLibraryLoadData(&library, binary.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    }
    cudaKernel_t kernel = nullptr;
    check(cudaLibraryGetKernel(&kernel, library, name));
    return kernel;
}

/// In blocks of up to 256 threads.
template <class... Arguments>
void launch(cudaKernel_t kernel, int threads, Arguments... arguments) {
    const auto block = static_cast<unsigned>(std::min(threads, 256));
    std::array<void*, sizeof...(Arguments)> pointers{&arguments...};
    check(cudaLaunchKernel(static_cast<const void*>(kernel),
                           dim3((static_cast<unsigned>(threads) + block - 1) / block), dim3(block),
                           pointers.data(), 0, stream()));
}

} // namespace bench::cuda
