// The bodies of batch_solver.hpp.
#pragma once

#include "batch_solver.hpp"

#include "../automatic/check_settings.hpp"
#include "../opencl/profiling.hpp"
#include "../orderings/device_graph.hpp"
#include "batch_method.hpp"

namespace sparsecl::detail::batch {

class plan {
public:
    /// Waits.
    plan(const sparse_storage& a, std::size_t systems, const settings& given,
         const solve_options& asked)
        : count(systems), rows(a.pattern.rows), entries(a.pattern.nnz()), owner(a.pattern.owner()),
          options(with_limits_of(method_settings(checked(given, asked)), asked)) {
        constexpr std::size_t most_rows = 4096;
        require_square(rows, a.pattern.cols, "batch_solver");
        if (rows == 0 || rows > most_rows)
            fail<invalid_argument>({"batch_solver takes systems of 1 to ", most_rows, " rows, not ",
                                    rows, "; linear_solver takes any"});
        require_tolerances(options);
        choose_methods(device_graph::narrow(a.csr()), a.values.type(), given);
    }

    const std::size_t count;
    const std::size_t rows;
    const std::size_t entries;
    const context owner;
    const solve_options options;
    /// A second takes up the systems on which the first has failed.
    std::vector<batch_method> methods;

private:
    static const settings& checked(const settings& given, const solve_options& asked) {
        constexpr std::string_view keys = "solver, precond, tol, abs-tol, max-iterations";
        if (given.get("solver") == "lu" && given.get("precond"))
            fail<invalid_argument>({"in a batch, lu takes no preconditioner"});
        check_settings(given);
        for (const auto& [key, value] : given.entries()) {
            const std::string_view choices = key == "solver"    ? "cg, bicgstab, lu"
                                             : key == "precond" ? "none, jacobi, ilu0"
                                                                : "";
            if (!is_listed(key, keys))
                fail<invalid_argument>({"batch_solver has no setting `", key, "`, only ", keys});
            if (!choices.empty() && !is_listed(value, choices))
                fail<invalid_argument>({"`", key, "` cannot be ", excerpt(value),
                                        " for a batch; choose from ", choices});
        }
        if (asked.monitor || asked.record_history || !asked.column_tolerances.empty() ||
            !access::inside(asked.null_space).is_empty())
            fail<invalid_argument>(
                {"batch_solver takes no monitor, history, null space or column_tolerances"});
        return given;
    }

    void choose_methods(const csr_pattern& pattern, type_tag value, const settings& given) {
        const pattern_tables tables(pattern);
        const bool is_small = rows <= batch_method::most_dense_rows;
        const std::optional<std::string> preconditioner = given.get("precond");
        const std::string solver =
            given.get("solver").value_or(is_small && !preconditioner ? "lu" : "bicgstab");
        if (solver == "lu" && !is_small)
            fail<invalid_argument>({"in a batch, lu takes up to ", batch_method::most_dense_rows,
                                    " rows, not ", rows});
        const std::optional<std::size_t> gap = tables.row_without_diagonal();
        if (gap && preconditioner == "ilu0") fail_pivot("ILU(0)", *gap, "the pattern lacks it");
        methods.emplace_back(pattern, tables, value, solver, preconditioner.value_or("jacobi"));
        if (solver != "lu" && !preconditioner && !gap)
            methods.emplace_back(pattern, tables, value, solver, "ilu0");
    }
};

SPARSECL_BODY std::shared_ptr<const plan> make_plan(const sparse_storage& pattern,
                                                    std::size_t count, const settings& given,
                                                    const solve_options& options) {
    return new_shared<plan>(pattern, count, given, options);
}

SPARSECL_BODY std::string method_of(const plan& made) {
    return made.methods.front().name;
}

SPARSECL_BODY std::vector<batch_report> solve(const plan& made, const dense_block& values,
                                              const dense_block& b, const dense_block& x) {
    const auto in_whole_rows = [&](const dense_block& a, std::size_t cols, std::string_view name) {
        require_same_context(made.owner, a.owner());
        if (a.rows != made.count || a.cols != cols)
            fail<dimension_error>({name, " must have a row of ", cols, " for each of the ",
                                   made.count, " systems, and not be ", a.rows, " x ", a.cols});
        return a.is_row_major() && a.step == 1 ? a : packed_copy(a, layout::row_major);
    };
    const operands given{
        apart_from(in_whole_rows(values, made.entries, "the values"), x.extent()),
        apart_from(in_whole_rows(b, made.rows, "B"), x.extent()), in_whole_rows(x, made.rows, "X"),
        buffer::scratch(made.owner, tag_of<std::int32_t>, made.count * sizeof(batch_report) / 4)};
    const profile_scope scope(made.owner, "batch solve");

    std::vector<batch_report> reports;
    start from = made.options.warm_start ? start::from_guess : start::from_zero;
    for (const batch_method& method : made.methods) {
        solve_options options = made.options;
        // A method that needs several times as many iterations as there are rows makes way.
        if (&method != &made.methods.back())
            options.max_iterations = std::min(options.max_iterations / 2, 4 * made.rows);
        method.enqueue(given, std::exchange(from, start::from_failure), options);
        reports.resize(made.count);
        given.reports.read(0, given.reports.bytes(), reports.data());
        if (std::all_of(reports.begin(), reports.end(), std::mem_fn(&batch_report::converged)))
            break;
    }
    if (given.x.storage.memory() != x.storage.memory()) copy_block(given.x, x);
    made.owner.finish();
    return reports;
}

SPARSECL_BODY std::vector<batch_report> solve(const plan& made, const strided& values,
                                              const strided& b, const strided& x) {
    const auto in_rows = [&](const strided& all, std::size_t cols, std::string_view name) {
        if (all.size != saturating_product(made.count, cols))
            fail<dimension_error>({name, " must have ", cols, " elements for each of the ",
                                   made.count, " systems, and not ", all.size, " in all"});
        return dense_block{all.storage,       all.offset,        made.count, cols,
                           cols * all.stride, layout::row_major, all.stride};
    };
    return solve(made, in_rows(values, made.entries, "the values"), in_rows(b, made.rows, "b"),
                 in_rows(x, made.rows, "x"));
}

} // namespace sparsecl::detail::batch
