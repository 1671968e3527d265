// What a linear_solver asks of its inside, whether that computes in A's own type or in pairs of
// floats.
#pragma once

#include "../solvers/solve_report.hpp"
#include "host_operands.hpp"

namespace sparsecl::detail {

/// As an operator, it solves from zero and drops the report.
class system_solver : public vector_map {
public:
    /// It shares the set-up, but falls back on its own.
    [[nodiscard]] virtual operator_ptr copy() const = 0;

    /// As refreshed(), for a matrix in host memory. Waits.
    [[nodiscard]] virtual operator_ptr with_values(const host_matrix_view& a) const = 0;

    /// The settings that the next solve starts with.
    [[nodiscard]] virtual std::string method() const = 0;

    /// Starts from x. Waits.
    [[nodiscard]] virtual solve_report solve(const strided& b, const strided& x) const = 0;

    /// The same in host memory, with sizes that fit. `x` is where the values of `guess` lie.
    [[nodiscard]] virtual solve_report solve(const host_values& b, const host_values& guess,
                                             void* x) const = 0;
};

} // namespace sparsecl::detail
