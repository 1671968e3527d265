// Finds the dense square cells of a pattern, for the block formats.
#pragma once

#include "csr_pattern.hpp"

namespace sparsecl::detail {

/// The largest side up to `most` whose cells nine in ten of a sample of rows fill. Waits.
std::size_t natural_side(const csr_pattern& pattern, std::size_t most);

struct cell_layout {
    /// Waits.
    cell_layout(const csr_pattern& from, std::optional<std::size_t> given);
    cell_layout(std::size_t cell_side, csr_pattern cells)
        : side(cell_side), pattern(std::move(cells)) {}

    std::size_t side;
    csr_pattern pattern;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "cells.ipp"
#endif
