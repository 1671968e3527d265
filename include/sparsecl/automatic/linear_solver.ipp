// The bodies of linear_solver.hpp.
#pragma once

#include "linear_solver.hpp"

#include "solver_chain.hpp"

namespace sparsecl::detail {

SPARSECL_BODY operator_ptr make_linear_solver(const sparse_storage& a, const given_data& data,
                                              const settings& given, const solve_options& options) {
    return new_shared<solver_chain>(a, data, given, options);
}

SPARSECL_BODY operator_ptr copy_of_solver(const linear_operator& solver) {
    return new_shared<solver_chain>(static_cast<const solver_chain&>(solver));
}

SPARSECL_BODY std::string method_of(const linear_operator& solver) {
    return static_cast<const solver_chain&>(solver).method();
}

SPARSECL_BODY solve_report solve_with(const linear_operator& solver, const strided& b,
                                      const strided& x) {
    return static_cast<const solver_chain&>(solver).solve(b, x, true);
}

SPARSECL_BODY std::vector<solve_report> solve_with(const linear_operator& solver,
                                                   const dense_block& given, const dense_block& x) {
    const operator_shape shape = solver.shape();
    if (given.rows != shape.cols || x.rows != shape.rows || given.cols != x.cols)
        fail<dimension_error>({"a ", shape.cols, " x ", shape.rows, " system cannot take B of ",
                               given.rows, " x ", given.cols, " and X of ", x.rows, " x ", x.cols});
    const dense_block b = apart_from(given, x.extent());
    std::vector<solve_report> reports;
    for (std::size_t j = 0; j < x.cols; ++j)
        reports.push_back(solve_with(solver, b.column(j), x.column(j)));
    return reports;
}

} // namespace sparsecl::detail
