// What a linear_solver asks of its inside, whether that computes in A's own type or in pairs of
// floats.
#pragma once

#include "../solvers/solve_report.hpp"
#include "host_operands.hpp"

namespace sparsecl::detail {

/// As an operator, it solves from zero and drops the report.
class system_solver : public block_map {
public:
    /// It shares the set-up, but falls back on its own.
    [[nodiscard]] virtual operator_ptr copy() const = 0;

    /// As refreshed(), for a matrix in host memory. Waits.
    [[nodiscard]] virtual operator_ptr with_values(const host_matrix_view& a) const = 0;

    /// The settings that the next solve starts with.
    [[nodiscard]] virtual std::string method() const = 0;

    /// Starts from x. Waits.
    [[nodiscard]] virtual solve_report solve(const strided& b, const strided& x) const = 0;

    /// The same for each column, with sizes that fit.
    [[nodiscard]] virtual std::vector<solve_report> solve(const dense_block& b,
                                                          const dense_block& x) const = 0;

    /// The same for so many columns in host memory, one after the other. `x` is where the values of
    /// `guess` lie.
    [[nodiscard]] virtual std::vector<solve_report>
    solve(std::size_t columns, const host_values& b, const host_values& guess, void* x) const = 0;
};

} // namespace sparsecl::detail
