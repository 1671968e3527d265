// Prefix sums of indices, and the compaction that stands on them.
#pragma once

#include "../opencl/buffer.hpp"
#include "../opencl/program_key.hpp"

namespace sparsecl::detail {

/// `counts` has n counts and one spare element. Replaces each by the sum of those before it, so
/// that the last is the total. Returns a buffer whose second channel starts with that in 64 bits.
buffer scan(const buffer& counts);

/// Scans, and returns the total even if an index cannot hold it. Waits.
std::size_t scan_to_total(const buffer& counts);

program_key list_program(type_tag index);

/// Scans flags, and returns the positions of those that were set. Waits.
buffer compact(const buffer& flags);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "scan.ipp"
#endif
