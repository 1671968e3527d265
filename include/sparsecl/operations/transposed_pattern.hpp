// Turns a CSR pattern round, once for all who share it.
#pragma once

#include "../formats/csr_pattern.hpp"

namespace sparsecl::detail {

/// That of the usual method on a GPU.
program_key counting_program(const context& ctx, type_tag index);

transposed_pattern transpose_pattern(const csr_pattern& from);

const transposed_pattern& transposed_pattern_of(const csr_pattern& from);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "transposed_pattern.ipp"
#endif
