// Converts between dense matrices and sparse ones.
#pragma once

#include "format.hpp"
#include "storage.hpp"

namespace sparsecl::detail {

/// The elements that are not zero. Waits.
csr_arrays nonzeros_of(const dense_block& a, type_tag index);

/// `to` holds zeros.
void write_dense(const row_reader& from, const dense_block& to);

/// Throws unless `to` has the shape of the matrix.
void overwrite_dense(row_reader from, const dense_block& to);

template <class Index, any_matrix Matrix>
csr_arrays arrays_of(const Matrix& a) {
    if constexpr (sparse_format<Matrix>)
        return storage_of(a).arrays();
    else
        return nonzeros_of(block_of(a), tag_of<Index>);
}

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "dense_conversion.ipp"
#endif
