// A triangle laid out for solving, with its values, and without types.
//
// The analysis finds the rows' levels and sorts them (levels.hpp), cuts them into slices for a
// sub-group each (schedule.hpp), and copies the entries in that order. A solve then takes the
// slices in one of the ways that kernels/operations/triangular/schedule.cl describes.
#pragma once

#include "pivots.hpp"
#include "right_sides.hpp"
#include "schedule.hpp"

namespace sparsecl::detail::trsv {

/// All that depends on the pattern alone.
struct layout {
    /// `row_numbers`, unless empty, has the element of b and x that each row stands for. Waits.
    explicit layout(const ordered_nodes& order, buffer row_numbers = {});

    [[nodiscard]] std::size_t lanes() const;

    csr_pattern pattern;
    bool is_upper;
    std::size_t depth;
    buffer numbers;
    buffer nodes;
    schedule tasks;
    buffer slices;
    /// For each slot, the place among the sorted nodes of the one that it needs.
    buffer sources;
    /// For each node, its element of b and x, or -1 for a piece.
    buffer targets;
};

/// Copies are cheap, and independent.
class solver {
public:
    solver() = default;
    /// It has no values yet. Waits.
    solver(const ordered_nodes& order, const buffer& numbers);

    [[nodiscard]] const layout& laid_out() const;

    /// `a` has the layout's pattern. Waits, unless the diagonal is ones.
    void load(const row_reader& a, const pivot_rule& pivots);

    /// With `sweeps`, it only approximates, by Jacobi: x = D^-1 b, and then so many times x = D^-1
    /// (b - N x), with N the strict triangle. The layout then has no levels.
    void solve(const strided& b, const strided& x, std::size_t sweeps = 0) const;

    void solve(const dense_block& b, const dense_block& x) const;

private:
    void solve_columns(const right_sides& sides, std::size_t sweeps) const;

    std::shared_ptr<const layout> layout_;
    buffer values_;
    /// Empty for a diagonal of ones.
    buffer inverses_;
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "solver.ipp"
#endif
