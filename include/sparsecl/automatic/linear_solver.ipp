// The bodies of linear_solver.hpp.
#pragma once

#include "linear_solver.hpp"

#include "paired_solver.hpp"

namespace sparsecl::detail {

SPARSECL_BODY operator_ptr make_linear_solver(const sparse_storage& a, const given_data& data,
                                              const settings& given, const solve_options& options) {
    return new_shared<solver_chain>(a, data, given, options);
}

SPARSECL_BODY operator_ptr make_linear_solver(const context& ctx, const host_matrix_view& a,
                                              const given_data& data, const settings& given,
                                              const solve_options& options) {
    if (a.values.type.needs_fp64() && !ctx.device().has_fp64)
        return new_shared<paired_solver>(ctx, a, data, given, options);
    return make_linear_solver(csr_storage(a.uploaded(ctx)), data, given, options);
}

SPARSECL_BODY solve_report solve_with(const system_solver& solver, const host_values& b,
                                      const host_values& guess, void* x) {
    const operator_shape shape = solver.shape();
    return together(shape.ranks, [&] {
        if (b.size != shape.cols || guess.size != shape.rows)
            fail<dimension_error>({"a ", shape.cols, " x ", shape.rows,
                                   " system needs b and x of those sizes, not ", b.size, " and ",
                                   guess.size});
        return solver.solve(1, b, guess, x)[0];
    });
}

SPARSECL_BODY void require_sides_fit(const system_solver& solver, size_pair b, size_pair x) {
    const operator_shape shape = solver.shape();
    together(shape.ranks, [&] {
        if (b[0] != shape.cols || x[0] != shape.rows || b[1] != x[1])
            fail<dimension_error>({"a ", shape.cols, " x ", shape.rows, " system cannot take B of ",
                                   b[0], " x ", b[1], " and X of ", x[0], " x ", x[1]});
    });
}

} // namespace sparsecl::detail
