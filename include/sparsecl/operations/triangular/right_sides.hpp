// The vectors that one launch of a triangular solve takes side by side.
#pragma once

#include "../../formats/format.hpp"

namespace sparsecl::detail::trsv {

/// Each b is its x, or else apart from every x.
struct right_sides {
    /// These throw unless the operands fit a system of `rows` equations.
    static right_sides of(const context& owner, std::size_t rows, const strided& b,
                          const strided& x);
    /// The columns, some at a time.
    static std::vector<right_sides> of(const context& owner, std::size_t rows,
                                       const dense_block& given, const dense_block& x);

    /// The first of them.
    strided b;
    strided x;
    /// From each b and x to the next.
    size_pair steps{};
    std::size_t count = 1;
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "right_sides.ipp"
#endif
