// The bridge to kernels/: each OpenCL C file as a string, so that nothing is read at run time.
#pragma once

// An installed tree has kernels/ inside include/sparsecl/, and a checkout has it beside include/.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPARSECL_QUOTE(path) #path
#if __has_include("../kernels/common/arithmetic.cl")
#define SPARSECL_KERNEL(file) SPARSECL_QUOTE(../kernels/file)
#else
#define SPARSECL_KERNEL(file) SPARSECL_QUOTE(../../../kernels/file)
#endif
// NOLINTEND(bugprone-macro-parentheses)

// Arrays, because the program cache tells them apart by address.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace sparsecl::detail::kernels {

inline constexpr char arithmetic[] =
#include SPARSECL_KERNEL(common/arithmetic.cl)
;
inline constexpr char lanes[] =
#include SPARSECL_KERNEL(common/lanes.cl)
;
inline constexpr char map_reduce[] =
#include SPARSECL_KERNEL(common/map_reduce.cl)
;
inline constexpr char totals[] =
#include SPARSECL_KERNEL(common/totals.cl)
;
inline constexpr char dense_matrix[] =
#include SPARSECL_KERNEL(dense/matrix.cl)
;
inline constexpr char norms[] =
#include SPARSECL_KERNEL(dense/norms.cl)
;
inline constexpr char vector_operations[] =
#include SPARSECL_KERNEL(dense/vector.cl)
;
inline constexpr char csr[] =
#include SPARSECL_KERNEL(formats/csr.cl)
;
inline constexpr char csr_diagonal[] =
#include SPARSECL_KERNEL(formats/csr_diagonal.cl)
;
inline constexpr char csr_statistics[] =
#include SPARSECL_KERNEL(formats/csr_statistics.cl)
;
inline constexpr char cg[] =
#include SPARSECL_KERNEL(solvers/cg.cl)
;
inline constexpr char jacobi[] =
#include SPARSECL_KERNEL(solvers/jacobi.cl)
;
inline constexpr char csr_rows[] =
#include SPARSECL_KERNEL(spmv/csr_rows.cl)
;
inline constexpr char csr_runs[] =
#include SPARSECL_KERNEL(spmv/csr_runs.cl)
;
inline constexpr char csr_tiles[] =
#include SPARSECL_KERNEL(spmv/csr_tiles.cl)
;
inline constexpr char csr_tiling[] =
#include SPARSECL_KERNEL(spmv/csr_tiling.cl)
;
inline constexpr char product_dots[] =
#include SPARSECL_KERNEL(spmv/product_dots.cl)
;
inline constexpr char product[] =
#include SPARSECL_KERNEL(spmv/product.cl)
;

} // namespace sparsecl::detail::kernels
// NOLINTEND(modernize-avoid-c-arrays)
// clang-format on

#undef SPARSECL_KERNEL
#undef SPARSECL_QUOTE
