// A triangle laid out for solving, with its values, and without types.
//
// The analysis finds the rows' levels and sorts them (levels.hpp), cuts them into slices for a
// sub-group each (schedule.hpp), and copies the entries in that order. A solve then takes the
// slices in tiles (tiling.hpp), or in one of the ways of kernels/operations/triangular/schedule.cl.
#pragma once

#include "pivots.hpp"
#include "right_sides.hpp"
#include "schedule.hpp"
#include "tiling.hpp"

namespace sparsecl::detail::trsv {

/// All that depends on the pattern alone.
struct layout {
    /// `row_numbers`, unless empty, has the element of b and x that each row stands for. Nodes in
    /// tiles come with the value type that those were cut for. Waits.
    layout(const ordered_nodes& order, buffer row_numbers, std::optional<type_tag> tiled_for);

    [[nodiscard]] std::size_t lanes() const;
    /// The slots of a lane that lie together.
    [[nodiscard]] cl_uint pack() const { return tasks ? 1 : entries_per_round; }

    csr_pattern pattern;
    bool is_upper;
    std::size_t depth;
    buffer numbers;
    buffer nodes;
    /// Only one of these two is there.
    std::optional<schedule> tasks;
    std::optional<tiling> tiles;
    buffer slices;
    std::size_t slots = 0;
    /// For each slot, the place among the sorted nodes of the one that it needs. Tiles have their
    /// own.
    buffer sources;
    /// For each node, its element of b and x, or -1 for a piece.
    buffer targets;
};

/// Copies are cheap, and independent.
class solver {
public:
    solver() = default;
    /// It has no values yet. Waits.
    solver(const ordered_nodes& order, const buffer& numbers, type_tag value);

    [[nodiscard]] const layout& laid_out() const;

    /// `a` has the layout's pattern. Waits, unless the diagonal is ones.
    void load(const row_reader& a, const pivot_rule& pivots);

    /// With `sweeps`, it only approximates, by Jacobi: x = D^-1 b, and then so many times x = D^-1
    /// (b - N x), with N the strict triangle. The layout then has no levels.
    void solve(const right_sides& sides, std::size_t sweeps = 0) const;
    void solve(const strided& b, const strided& x, std::size_t sweeps = 0) const;
    void solve(const dense_block& b, const dense_block& x, std::size_t sweeps = 0) const;

private:
    std::shared_ptr<const layout> layout_;
    buffer values_;
    /// Empty for a diagonal of ones.
    buffer inverses_;
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "solver.ipp"
#endif
