// A stable radix sort of indices.
#pragma once

#include "../opencl/buffer.hpp"

namespace sparsecl::detail {

struct sorted_keys {
    buffer keys;
    /// What travelled with each key.
    buffer order;
};

/// Sorts keys below `bound` into scratch memory. `order` travels with them; without it, their
/// positions do.
sorted_keys sort(const buffer& keys, std::size_t bound, const buffer& order = {});

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "sort.ipp"
#endif
