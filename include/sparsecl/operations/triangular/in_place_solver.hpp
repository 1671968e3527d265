// Solves with a triangle that it reads from the matrix's own arrays, without types.
#pragma once

#include "../../formats/storage.hpp"
#include "pivots.hpp"
#include "right_sides.hpp"
#include "schedule.hpp"

namespace sparsecl::detail::trsv {

/// It keeps the order of the rows, and nothing for each entry. Copies are cheap, and independent.
class in_place_solver {
public:
    /// It has no matrix yet. Waits.
    explicit in_place_solver(const ordered_nodes& order);

    /// Without values.
    [[nodiscard]] const row_reader& analysed() const { return plan().matrix; }
    [[nodiscard]] std::size_t depth() const { return plan().depth; }

    /// Solves with `a` from now on, a matrix with the analysed pattern. Waits to check its pivots,
    /// unless the diagonal is ones.
    void follow(operator_ptr a, const pivot_rule& pivots);

    void solve(const right_sides& sides) const;

private:
    struct solve_plan {
        explicit solve_plan(const ordered_nodes& order);

        /// It also keeps the row offsets alive, so that no solve has to find them again.
        row_reader matrix;
        bool is_upper;
        std::size_t depth;
        std::size_t count;
        buffer nodes;
        /// Empty unless some rows are in pieces.
        buffer numbers;
        schedule tasks;
    };

    [[nodiscard]] const solve_plan& plan() const;

    std::shared_ptr<const solve_plan> plan_;
    /// As an operator, a transposed view follows its matrix too.
    operator_ptr a_;
    bool has_pivots_ = false;
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "in_place_solver.ipp"
#endif
