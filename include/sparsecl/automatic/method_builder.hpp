// Makes the solver and the preconditioners that settings name.
#pragma once

#include "../amg/amg.hpp"
#include "../coupled/ams.hpp"
#include "../coupled/cpr.hpp"
#include "../coupled/schur.hpp"
#include "../operations/cast.hpp"
#include "../operations/survey.hpp"
#include "../optimize/choice.hpp"
#include "../orderings/block_size.hpp"
#include "../preconditioners/block_jacobi.hpp"
#include "../preconditioners/chebyshev.hpp"
#include "../preconditioners/fsai.hpp"
#include "../preconditioners/gauss_seidel.hpp"
#include "../preconditioners/ic0.hpp"
#include "../preconditioners/ilu.hpp"
#include "../preconditioners/jacobi.hpp"
#include "../preconditioners/subdomains.hpp"
#include "../solvers/bicgstab.hpp"
#include "../solvers/cg.hpp"
#include "../solvers/cocg.hpp"
#include "../solvers/gmres.hpp"
#include "../solvers/idr.hpp"
#include "../solvers/lsqr.hpp"
#include "../solvers/minres.hpp"
#include "../solvers/pipelined_cg.hpp"
#include "../solvers/refine.hpp"
#include "../solvers/stored_solver.hpp"
#include "data_steps.hpp"
#include "direct_solve.hpp"
#include "method_settings.hpp"
#include "normal_equations.hpp"

namespace sparsecl::detail {

/// Whether the method is multigrid, or may become that, with its block size left open.
inline bool finds_block_size(const method_settings& m, const csr_pattern& a) {
    return (m.name().empty() || m.name() == "amg") && !m.word("block") &&
           !is_listed(m.word("coarsening").value_or(""), "classical, air") &&
           row_space(a).total() > amg_options{}.coarsest_rows;
}

/// For settings that have been checked. Its calls wait.
class method_builder {
public:
    /// For a preconditioner of the given matrix, and not for those that it nests.
    given_data data{};
    std::function<void(solve_event, std::string_view)> log{};
    /// For the analysis of a direct solver.
    std::function<void(const factor_summary&)> review{};

    /// `fast` is a's layout, or null if that is not at hand. The settings override the options.
    [[nodiscard]] std::shared_ptr<const stored_solver> solver(const method_settings& own,
                                                              const sparse_storage& a,
                                                              layout_ptr fast,
                                                              solve_options options) const {
        options = with_limits_of(own, std::move(options));
        options.restart = own.count("restart", options.restart);
        options.shadow_vectors = own.count("shadow-vectors", options.shadow_vectors);
        if (own.word("null-space")) options.null_space = null_space::constants();
        require_tolerances(options);

        const index_space rows = row_space(a.pattern);
        if (!fast) fast = layout_for(a.arrays());
        if (own.is_direct() && rows.map) // FGMRES mends what rounding leaves
            return new_shared<stored_solver>(calls_of(fgmres_definition), fast,
                                             on_subdomains(own, a), std::move(options));
        if (own.is_direct()) {
            // The usual tolerances are not the user's own.
            const bool has_tolerance = own.word("tol") || options.absolute_tolerance != 0 ||
                                       !options.column_tolerances.empty() ||
                                       (options.tolerance != solve_options{}.tolerance &&
                                        options.tolerance != usual_tolerance(a.values.type()));
            return new_shared<stored_solver>(direct_method_calls(has_tolerance), fast,
                                             factors_of(own, a), std::move(options));
        }
        const method_definition& method = definition_of(own);
        const bool is_least_squares = method.kind == method_kind::least_squares;
        if (!is_least_squares)
            require_square(rows.total(), column_space(a.pattern).total(), "every solver but lsqr");
        const operator_ptr m =
            is_least_squares ? for_least_squares(own, a) : preconditioner_of(own, a, fast);
        if (!m && (method.needs_preconditioner || own.flag("mixed")))
            fail<invalid_argument>(
                {method.needs_preconditioner ? "refine" : "`mixed`",
                 " needs a preconditioner, and none suits this matrix; name one"});
        return new_shared<stored_solver>(calls_of(method), fast, m, std::move(options));
    }

    /// That of a solver, in the precision that the solver asks for.
    [[nodiscard]] operator_ptr preconditioner_of(const method_settings& solver,
                                                 const sparse_storage& a,
                                                 const layout_ptr& fast) const {
        const type_tag value = a.values.type();
        if (!solver.flag("mixed") || !value.needs_fp64())
            return part(solver.part("precond"), a, fast);
        const type_tag low = value.in_single_precision();
        method_builder in_low = *this;
        in_low.data = copy_of(data, low);
        return in_precision(value, in_low.part(solver.part("precond"),
                                               csr_storage(cast_copy(a.arrays(), low)), nullptr));
    }

    /// What a stored_solver keeps of a matrix.
    static layout_ptr layout_for(const csr_arrays& a) {
        return row_space(a.pattern).map ? in_csr(a) : fastest_by_model(a);
    }

private:
    static stored_solver::method_calls calls_of(const method_definition& method) {
        return {std::bind_front(check_and_solve, method),
                std::bind_front(solve_in_lock_step, method)};
    }

    static const method_definition& definition_of(const method_settings& solver) {
        const std::string name = solver.name();
        if (name == "cg") return solver.flag("pipelined") ? pipelined_cg_definition : cg_definition;
        if (name == "minres") return minres_definition;
        if (name == "cocg") return cocg_definition;
        if (name == "bicgstab") return bicgstab_definition;
        if (name == "gmres") return gmres_definition;
        if (name == "fgmres") return fgmres_definition;
        if (name == "idr") return idr_definition;
        return name == "lsqr" ? lsqr_definition : refine_definition;
    }

    [[nodiscard]] operator_ptr for_least_squares(const method_settings& solver,
                                                 const sparse_storage& a) const {
        const std::string name = solver.part("precond").name();
        if (name == "none") return nullptr;
        if (row_space(a.pattern).map)
            fail<invalid_argument>({"on several ranks, lsqr takes no preconditioner"});
        const bool is_jacobi = name == "jacobi";
        return new_shared<of_normal_equations>(
            preconditioner_of(solver, *of_normal_equations::matrix_for(a, is_jacobi), nullptr),
            is_jacobi);
    }

    /// Null for none.
    [[nodiscard]] operator_ptr part(const method_settings& own, const sparse_storage& a,
                                    const layout_ptr& fast) const {
        if (own.is_solver())
            return solver(own, a, fast, {.tolerance = 1e-2, .max_iterations = 1000});
        const std::string name = own.name();
        if (row_space(a.pattern).map && !is_listed(name, "none, amg")) return on_subdomains(own, a);
        const double weight = own.number("weight", 1);
        const relaxation_options relaxation{weight, own.flag("multicolour")};
        const factor_options factors{own.number("shift", 0), own.flag("multicolour"),
                                     own.count("sweeps", 0), own.flag("reorder"),
                                     own.flag("match")};
        const ilut_limits limits{own.number("drop", ilut_limits{}.drop_tolerance),
                                 own.count("fill", ilut_limits{}.fill)};
        if (name == "jacobi" || name == "l1-jacobi")
            return make_jacobi(a, {weight, name != "jacobi"});
        if (name == "block-jacobi") return make_block_jacobi(a, own.count("block", 3), weight);
        if (name == "gauss-seidel") return make_gauss_seidel(a, triangle::lower, relaxation);
        if (name == "ssor") return make_ssor(a, relaxation);
        if (name == "chebyshev")
            return make_chebyshev(a, {own.count("degree", chebyshev_options{}.degree)});
        if (name == "ic0") return make_ic0(a, factors);
        if (name == "ilu0") return make_ilu0(a, factors);
        if (name == "iluk") return make_iluk(a, own.count("level", 1), factors);
        if (name == "ilut") return make_ilut(a, limits, factors);
        if (name == "block-ilu") return make_block_ilu(a, own.count("block", 4096), factors);
        if (name == "fsai")
            return make_fsai(a, {own.count("power", fsai_options{}.power),
                                 own.count("row-entries", fsai_options{}.row_entries)});
        if (own.is_direct()) return factors_of(own, a);
        if (name == "cpr") return cpr(own, a);
        if (name == "schur") return schur(own, a);
        if (name == "ams") return ams(own, a);
        return name == "amg" ? multigrid(own, a) : nullptr;
    }

    /// A part that works on one process, for a matrix on several. A direct solver gets all rows on
    /// one of them. Incomplete factors overlap, unless that would spoil a symmetry.
    [[nodiscard]] operator_ptr on_subdomains(const method_settings& own,
                                             const sparse_storage& a) const {
        const std::string name = own.name();
        if (is_listed(name, "cpr, schur, ams"))
            fail<invalid_argument>({name, " does not work on several ranks"});
        const auto make = [&](const sparse_storage& block) { return part(own, block, nullptr); };
        if (own.is_direct()) return made_for_whole(a, make);
        const map_ptr rows = row_space(a.pattern).map;
        map_ptr domain = rows->owners(
            0, name == "block-jacobi" ? std::max<std::size_t>(own.count("block", 3), 1) : 1);
        if (name == "l1-jacobi") domain = rows; // it sums whole rows
        if (is_listed(name, factorisation_names))
            if (const matrix_survey kind = survey(a, {}); !kind.is_hermitian && !kind.is_symmetric)
                domain = rows;
        return set_up<subdomain_preconditioner>(a, domain, make);
    }

    /// Empty unless the option names a part.
    static preconditioner_factory factory(const method_settings& own, std::string_view option) {
        if (!own.word(option)) return {};
        return [nested = own.part(option)](const sparse_storage& inner) {
            settings all = nested.all();
            if (finds_block_size(nested, inner.csr()))
                all.set(nested.key_of("block"), join({block_size_of(inner.csr())}));
            return method_builder().part(method_settings(all, nested.key()), inner, nullptr);
        };
    }

    /// The enumerator at the place that the option's value has among `names`, or else `usual`.
    template <class Enum>
    static Enum named(const method_settings& own, std::string_view option,
                      std::span<const std::string_view> names, Enum usual) {
        const auto found = std::find(names.begin(), names.end(), own.word(option).value_or(""));
        return found == names.end() ? usual : static_cast<Enum>(found - names.begin());
    }

    [[nodiscard]] operator_ptr factors_of(const method_settings& own,
                                          const sparse_storage& a) const {
        const auto method = static_cast<direct_method>(
            std::find(direct_method_names.begin(), direct_method_names.end(), own.name()) -
            direct_method_names.begin());
        const direct_options options{
            .ordering = named(own, "ordering", fill_ordering_names, fill_ordering::automatic),
            .single_precision = own.flag("mixed"),
            .accepts_singular = true,
            .max_bytes = own.count("max-bytes", 0)};
        operator_ptr factors = make_factors(a, {method, options, review});
        if (log) log(solve_event::set_up, to_string(summary_of_factors(*factors)) + "\n");
        return factors;
    }

    [[nodiscard]] operator_ptr multigrid(const method_settings& own,
                                         const sparse_storage& a) const {
        amg_options options;
        options.block_size = own.count("block", options.block_size);
        if (own.word("aggregation") == "plain") options.aggregation = amg_aggregation::plain;
        if (own.word("cycle") == "w") options.cycle = amg_cycle::w;
        options.coarsening = named(own, "coarsening", amg_coarsening_names, options.coarsening);
        options.precision = named(own, "precision", amg_precision_names, options.precision);
        const bool has_own_smoother = is_listed(own.part("smoother").name(), own_smoother_names);
        if (has_own_smoother)
            options.smoother = named(own, "smoother", amg_smoother_names, options.smoother);
        options.sweeps = own.count("sweeps", options.sweeps);
        options.strength = own.number("strength", options.strength);
        options.coarsest_rows = own.count("coarsest-rows", options.coarsest_rows);
        options.max_levels = own.count("max-levels", options.max_levels);
        options.gathered_rows = own.count("gathered-rows", options.gathered_rows);

        const std::optional<dense_block> vectors = near_null_vectors(data, row_space(a.pattern));
        operator_ptr m = make_amg(a, options, vectors ? &*vectors : nullptr,
                                  has_own_smoother ? nullptr : factory(own, "smoother"),
                                  factory(own, "coarsest"));
        if (log) log(solve_event::set_up, to_string(summary_of(*m)));
        return m;
    }

    static operator_ptr cpr(const method_settings& own, const sparse_storage& a) {
        const std::size_t block =
            own.word("block") ? own.count("block", 0) : block_size_of(a.csr(), 31);
        if (block == 1 && !own.word("block"))
            fail<invalid_argument>(
                {"cpr found no blocks in the matrix; give the unknowns of a cell "
                 "by `",
                 own.key_of("block"), "`"});
        return make_cpr(a, block,
                        {own.count("pressure-index", 0), own.count("sweeps", cpr_options{}.sweeps)},
                        factory(own, "pressure"), factory(own, "second-stage"));
    }

    /// The rows of the first block.
    [[nodiscard]] std::size_t split_of(const method_settings& own, const sparse_storage& a) const {
        const std::size_t rows = a.pattern.rows;
        if (own.word("split")) return own.count("split", 0);
        if (data.mass) return rows - std::min(rows, data.mass->pattern.rows);
        const std::size_t found = first_zero_on_diagonal(a);
        if (found == 0 || found == rows)
            fail<invalid_argument>(
                {"schur found no second block that starts with a zero on the "
                 "diagonal; put the velocities first, and give their number by `",
                 own.key_of("split"), "`"});
        return found;
    }

    [[nodiscard]] operator_ptr schur(const method_settings& own, const sparse_storage& a) const {
        const std::optional<csr_storage> mass(data.mass);
        return make_schur(a, split_of(own, a), mass ? &*mass : nullptr, factory(own, "velocity"),
                          factory(own, "pressure"));
    }

    [[nodiscard]] operator_ptr ams(const method_settings& own, const sparse_storage& a) const {
        if (!data.gradient || !data.coordinates)
            fail<invalid_argument>({"ams needs the discrete gradient and the nodes' coordinates"});
        return make_ams(a, csr_storage(*data.gradient), *data.coordinates, factory(own, "nodal"));
    }
};

} // namespace sparsecl::detail
