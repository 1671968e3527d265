// A triangle in tiles of consecutive rows, for devices whose groups may wait for each other. See
// kernels/operations/triangular/tiles.cl.
#pragma once

#include "levels.hpp"
#include "right_sides.hpp"

namespace sparsecl::detail::trsv {

class tiling {
public:
    /// The nodes sorted by tiles, which become their blocks, unless another schedule is quicker.
    /// They have no `numbers`.
    static std::optional<ordered_nodes> if_it_pays(const ordered_nodes& order, type_tag value);

    /// For such nodes, and their slices in packs.
    tiling(const ordered_nodes& order, const buffer& slices, const buffer& sources, type_tag value);

    void solve(const right_sides& sides, const buffer& targets, const buffer& values,
               const buffer& inverses) const;

private:
    /// The results that a tile keeps in local memory.
    std::size_t room_;
    std::size_t tiles_a_launch_;
    buffer firsts_;
    buffer slices_;
    buffer codes_;
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "tiling.ipp"
#endif
