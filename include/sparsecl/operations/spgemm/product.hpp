// C = A B, whole or masked, without types. It goes row by row (Gustavson, "Two fast algorithms for
// sparse matrices", 1978), in two phases (Deveci, Trott and Rajamanickam, "Multithreaded sparse
// matrix-matrix multiplication for many-core and GPU architectures", 2018).
//
// The symbolic phase counts each row's entries, and then lists its columns. A row takes the first
// of three methods that fits it:
//   a k-way merge in a lane's registers, if it is made of a few short rows of B  (merge.cl)
//   a hash table of column sets in a sub-group's local memory                    (hash.cl)
//   a bitmap that a whole work-group moves along the row                         (bitmap.cl)
//
// The merge is skipped if the mean row is too long for it. A small table is tried before a large
// one.
//
// The numeric phase has two methods. The merge has left each entry a code that tells its products
// (decode.cl). Any other row is a task of a sub-group, which looks up each product's place among
// the row's columns and adds it to an accumulator there (accumulate.cl).
#pragma once

#include "../../formats/storage.hpp"
#include "symbolic.hpp"

namespace sparsecl::detail::spgemm {

buffer values_for(const csr_pattern& c, const row_reader& a);

/// The numeric phase of the merged rows. If the codes lie in C's columns, it replaces them by
/// those.
void decode(const operands& factors, const csr_pattern& c, const buffer& codes,
            const buffer& values);

/// Completes the pattern, and writes the values of the merged rows on the way.
void write_columns_and_merged_values(const symbolic_phase& symbolic, const operands& factors,
                                     const buffer& values);

csr_arrays product(const row_reader& a, const row_reader& b,
                   const operator_code* semiring = nullptr);

csr_arrays masked_product(const row_reader& a, const row_reader& b, const csr_pattern& mask,
                          const operator_code* semiring = nullptr);

} // namespace sparsecl::detail::spgemm

#ifndef SPARSECL_COMPILED
#include "product.ipp"
#endif
