// The form in which preconditioners take a block of vectors. An interleaved block is either one
// vector with any stride, or has 2, 4, 8 or 16 columns and is row-major without gaps. A sparse
// product then reads the matrix once, and element-wise work sees one long vector.
#pragma once

#include "dense_block.hpp"
#include "strided_operations.hpp"

namespace sparsecl::detail {

inline constexpr std::size_t widest_interleaved = 16;

bool is_interleaved(const dense_block& a);

/// Of up to widest_interleaved columns, in scratch memory. Columns of zeros fill it up.
dense_block interleaved_copy(const dense_block& a);

/// An interleaved block with as many columns, and by default as many rows.
dense_block scratch_like(const dense_block& a, std::optional<std::size_t> rows = {});

// The rest are for interleaved blocks.

strided elements_of(const dense_block& a);

/// The kernels of `file`, for the type and the WIDTH of `a`.
program_key block_program(kernel_ref file, const dense_block& a);

/// Launches a kernel that uses FOR_EACH_IN_ROWS, and returns the number of its groups.
template <class... Arguments>
std::size_t for_each_block_row(kernel_ref file, const char* name, const dense_block& a,
                               const Arguments&... arguments) {
    const std::size_t groups = groups_for(a.owner(), a.elements());
    launch(a.owner(), block_program(file, a), name, groups, a.rows, arguments...);
    return groups;
}

/// Y = diag(factors) X, where Y may be X.
void scale_block_rows(const buffer& factors, const dense_block& x, const dense_block& y);

/// Row i of the result is row places[i] of X.
dense_block gathered_rows(const buffer& places, const dense_block& x);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "interleaved.ipp"
#endif
