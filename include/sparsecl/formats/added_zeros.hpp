// Remembers which entries of a pattern were given, and which are zeros that a format added.
#pragma once

#include "row_reader.hpp"

namespace sparsecl::detail {

/// The pattern that `rows` shows, for a format that may have added entries to `origin`. The reader
/// needs no row offsets. Waits.
pattern_handle stored_pattern(row_reader rows, const csr_pattern& origin);

/// Gives the transpose of a pattern with added zeros an origin of its own.
void turn_origin(const csr_pattern& from, const transposed_pattern& turned);

/// The pattern as it was before any format added zeros. It is made again if it no longer lives.
csr_pattern first_origin(const csr_pattern& pattern);

/// As require_equal_pattern(), but `given` may also be a pattern to which a format added zeros to
/// make `own`.
void require_same_pattern(const csr_pattern& own, const csr_pattern& given);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "added_zeros.ipp"
#endif
