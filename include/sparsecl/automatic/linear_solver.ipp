// The bodies of linear_solver.hpp.
#pragma once

#include "linear_solver.hpp"

#include "paired_solver.hpp"

namespace sparsecl::detail {

SPARSECL_BODY operator_ptr make_linear_solver(const sparse_storage& a, const given_data& data,
                                              const settings& given, const solve_options& options) {
    return new_shared<solver_chain>(a, data, given, options);
}

inline bool needs_pairs(const context& ctx, type_tag value) {
    return value.needs_fp64() && !ctx.device().has_fp64;
}

/// Null for a solver_chain.
inline const paired_solver* as_paired(const linear_operator& solver) {
    const operator_shape shape = solver.shape();
    return needs_pairs(*shape.owner, shape.value) ? static_cast<const paired_solver*>(&solver)
                                                  : nullptr;
}

inline std::shared_ptr<csr_storage> uploaded(const context& ctx, const host_matrix_view& a) {
    auto matrix = new_shared<csr_storage>(a.pattern_on(ctx), a.type);
    matrix->values.write(0, matrix->values.bytes(), a.values.data);
    return matrix;
}

SPARSECL_BODY operator_ptr make_linear_solver(const context& ctx, const host_matrix_view& a,
                                              const given_data& data, const settings& given,
                                              const solve_options& options) {
    if (needs_pairs(ctx, a.type)) return new_shared<paired_solver>(ctx, a, data, given, options);
    return make_linear_solver(*uploaded(ctx, a), data, given, options);
}

SPARSECL_BODY operator_ptr copy_of_solver(const linear_operator& solver) {
    if (const paired_solver* paired = as_paired(solver)) return new_shared<paired_solver>(*paired);
    return new_shared<solver_chain>(static_cast<const solver_chain&>(solver));
}

SPARSECL_BODY operator_ptr refreshed_from_host(const linear_operator& solver,
                                               const host_matrix_view& a) {
    if (const paired_solver* paired = as_paired(solver)) return paired->with_values(a);
    return solver.refreshed(*uploaded(*solver.shape().owner, a));
}

SPARSECL_BODY std::string method_of(const linear_operator& solver) {
    if (const paired_solver* paired = as_paired(solver)) return paired->method();
    return static_cast<const solver_chain&>(solver).method();
}

SPARSECL_BODY solve_report solve_with(const linear_operator& solver, const strided& b,
                                      const strided& x) {
    require_same_context(*solver.shape().owner, x.owner()); // which rules out a paired_solver
    return static_cast<const solver_chain&>(solver).solve(b, x, true);
}

SPARSECL_BODY solve_report solve_with(const linear_operator& solver, const host_values& b,
                                      const host_values& guess, void* x) {
    const operator_shape shape = solver.shape();
    if (b.size != shape.cols || guess.size != shape.rows)
        fail<dimension_error>({"a ", shape.cols, " x ", shape.rows,
                               " system needs b and x of those sizes, not ", b.size, " and ",
                               guess.size});
    if (const paired_solver* paired = as_paired(solver))
        return paired->solve(b, guess, static_cast<double*>(x));
    const auto on_device = [&](const host_values& v) {
        strided copy = strided::whole(buffer::scratch(*shape.owner, v.type, v.size));
        upload(v.data, v.size, copy);
        return copy;
    };
    const strided unknowns = on_device(guess);
    solve_report report = solve_with(solver, on_device(b), unknowns);
    download(unknowns, x);
    return report;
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
