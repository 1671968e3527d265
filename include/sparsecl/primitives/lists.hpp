// Small steps on lists of indices: gathering, counting, checking, and offsets to and from keys.
#pragma once

#include "../opencl/buffer.hpp"

namespace sparsecl::detail {

/// to[i] = from[places[i]], or its conjugate.
void gather(const buffer& places, const strided& from, const buffer& to, bool conjugated = false);

/// The same into scratch memory.
buffer gathered(const buffer& places, const strided& from);

/// The CSR offsets of sorted row numbers.
buffer offsets_of_rows(const buffer& sorted_rows, std::size_t rows);

inline constexpr std::size_t histogram_bins = 1024;

/// How often each of the first n keys occurs. The last bin also takes all larger keys. Waits.
std::vector<std::uint32_t> histogram(const buffer& keys, std::size_t n);

/// How many of a few 32-bit flags are 1. Waits.
std::size_t count_set(const buffer& flags);

/// Element i of a list of indices. Waits.
std::int64_t index_at(const buffer& list, std::size_t i);

/// Waits.
std::vector<std::size_t> indices_on_host(const buffer& list);

/// Throws unless each of a user's indices is one of `bound` rows, columns or elements. Waits.
void require_inside(const buffer& list, std::size_t bound, std::string_view what);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "lists.ipp"
#endif
