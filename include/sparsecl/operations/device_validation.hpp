// Checks on the device that a user's index buffers are what we would store. Each call waits.
#pragma once

#include "../formats/csr_pattern.hpp"
#include "../formats/ell_part.hpp"

namespace sparsecl::detail {

void validate_on_device(const csr_pattern& given);

/// The same for MCSR's other entries.
void validate_off_diagonal(const csr_pattern& given);

/// Returns the pattern of the entries.
csr_pattern validate_coo(std::size_t rows, std::size_t cols, const buffer& row_indices,
                         const buffer& columns);

/// `tail` has HYB's other entries, if there are any. Returns the pattern of them all.
pattern_handle validate_ell(std::size_t rows, std::size_t cols, const ell_part& layout,
                            const buffer& columns, const csr_pattern& tail = {});

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "device_validation.ipp"
#endif
