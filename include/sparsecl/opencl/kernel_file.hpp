// How a file of kernels/ describes itself, and how a header finds it.
#pragma once

#include <array>

// For #include. An installed tree has kernels/ inside include/sparsecl/, and a checkout has it
// beside include/. The path starts from a folder of include/sparsecl/, or from one within that.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPARSECL_QUOTE(path) #path
#if __has_include("../../../kernels/opencl/arithmetic.cl")
#define SPARSECL_KERNELS(file) SPARSECL_QUOTE(../../../kernels/file)
#define SPARSECL_NESTED_KERNELS(file) SPARSECL_QUOTE(../../../../kernels/file)
#else
#define SPARSECL_KERNELS(file) SPARSECL_QUOTE(../kernels/file)
#define SPARSECL_NESTED_KERNELS(file) SPARSECL_QUOTE(../../kernels/file)
#endif
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

namespace sparsecl::detail {

struct kernel_file;

/// Refers to a kernel_file, or to none.
struct kernel_ref {
    constexpr kernel_ref() = default;
    // NOLINTNEXTLINE(google-explicit-constructor)
    constexpr kernel_ref(const kernel_file& named) : file(&named) {}
    constexpr bool operator==(const kernel_ref&) const = default;

    const kernel_file* file = nullptr;
};

struct kernel_file {
    /// The files whose text must come before this one's.
    std::array<kernel_ref, 4> needs{};
    /// The names that the host defines, with spaces between them. NAME=0 has a default.
    const char* constants = "";
    const char* text = "";
};

} // namespace sparsecl::detail
