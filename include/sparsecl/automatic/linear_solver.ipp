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
    if (b.size != shape.cols || guess.size != shape.rows)
        fail<dimension_error>({"a ", shape.cols, " x ", shape.rows,
                               " system needs b and x of those sizes, not ", b.size, " and ",
                               guess.size});
    return solver.solve(b, guess, x);
}

SPARSECL_BODY std::vector<solve_report> solve_with(const system_solver& solver,
                                                   const dense_block& given, const dense_block& x) {
    const operator_shape shape = solver.shape();
    if (given.rows != shape.cols || x.rows != shape.rows || given.cols != x.cols)
        fail<dimension_error>({"a ", shape.cols, " x ", shape.rows, " system cannot take B of ",
                               given.rows, " x ", given.cols, " and X of ", x.rows, " x ", x.cols});
    const dense_block b = apart_from(given, x.extent());
    std::vector<solve_report> reports;
    for (std::size_t j = 0; j < x.cols; ++j)
        reports.push_back(solver.solve(b.column(j), x.column(j)));
    return reports;
}

} // namespace sparsecl::detail
