// Lets the solvers run on distributed vectors, with every rank taking the same path.
#pragma once

#include "../operations/row_statistics.hpp"
#include "../operations/transposed.hpp"
#include "../solvers/operator_handle.hpp"
#include "../solvers/solver.hpp"
#include "matrix.hpp"

namespace sparsecl {
namespace detail::mpi {

/// A rank's own work, without an all-reduce of its own. If it throws within a solve, the rank goes
/// on with NaN, which ends the solve on all of them, and the error is thrown then.
inline operator_ptr guarded(const partition& parts, const operator_ptr& own) {
    return make_operator(own->shape(), [parts, own](const strided& r, const strided& z) {
        const group& ranks = group_of(parts);
        if (ranks.running_solves == 0) return ranks.together([&] { own->apply(r, z); });
        try {
            return own->apply(r, z);
        } catch (...) {
            if (!ranks.held_back) ranks.held_back = std::current_exception();
        }
        fill_range(z, scalar::of(z.type(), std::nan("")));
    });
}

class running_solve {
public:
    explicit running_solve(const group& ranks) : ranks_(&ranks) { ++ranks.running_solves; }
    running_solve(const running_solve&) = delete;
    running_solve& operator=(const running_solve&) = delete;
    ~running_solve() {
        if (--ranks_->running_solves == 0) ranks_->held_back = nullptr;
    }

private:
    const group* ranks_;
};

/// For a collective preconditioner. A solve has checked its vectors already.
inline void require_own_parts(const partition& parts, const strided& r, const strided& z) {
    if (group_of(parts).running_solves != 0) return;
    group_of(parts).together([&] {
        require_alike(r, z);
        require_same_context(r.owner(), parts.comm().context());
        if (r.size != parts.count())
            fail<dimension_error>({"expected ", parts.count(), " values, not ", r.size});
    });
}

/// A rank's own preconditioner, which it keeps alive. Throws unless that has so many rows.
template <class Value, class M>
operator_ptr fitting(const std::shared_ptr<const M>& m, const context& ctx, std::size_t rows) {
    operator_ptr own = preconditioner_of<Value>(m);
    if (!own) fail<invalid_argument>({"the operator is empty"});
    require_preconditioner_fit(own, ctx, rows);
    return own;
}

/// The typed face of a collective preconditioner, whose misuse on one rank throws on all.
template <class Value>
class collective_handle : public operator_handle<Value> {
public:
    /// z = M^-1 r, on this rank's elements. Collective.
    void operator()(const vector_view<const Value>& r, const vector_view<Value>& z) const {
        require_own_parts(parts_, range_of(r), range_of(z));
        operator_handle<Value>::operator()(r, z);
    }

protected:
    explicit collective_handle(const partition& parts)
        : operator_handle<Value>(nullptr), parts_(parts) {}

    partition parts_;
};

/// Throws unless all ranks ask for the same. Any one's monitor can stop them all.
inline solve_options agreed_options(const group& ranks, const solve_options& own,
                                    bool has_preconditioner) {
    const auto number = [](auto value) { return static_cast<double>(value); };
    const std::array asked{own.tolerance,
                           own.absolute_tolerance,
                           number(own.max_iterations),
                           number(own.restart),
                           number(own.shadow_vectors),
                           number(own.warm_start),
                           number(access::inside(own.null_space).is_empty()),
                           number(has_preconditioner)};
    const auto all = ranks.one_from_each(asked);
    if (std::ranges::count(all, asked) != std::ssize(all))
        fail<invalid_argument>(
            {"the ranks ask for different options, or only some have a preconditioner"});
    solve_options options = own;
    if (!ranks.holds_everywhere(!own.monitor))
        options.monitor = [&](std::size_t iterations, double residual) {
            return ranks.holds_everywhere(
                ranks.together([&] { return !own.monitor || own.monitor(iterations, residual); }));
        };
    return options;
}

inline solve_report solve(const partition& equations, const partition& unknowns,
                          const linear_system& own, const method_maker& make) {
    const group& ranks = group_of(unknowns);
    ranks.together([&] {
        require_tolerances(own.options);
        if (ranks.size > 1 && access::inside(own.options.null_space).has_vectors())
            fail<invalid_argument>(
                {"on several ranks, the only null space is that of the constants"});
    });
    const solve_options options = agreed_options(ranks, own.options, static_cast<bool>(own.m));
    linear_system system{options, own.kind, own.b, own.x, own.a, own.adjoint, own.m};
    system.ranks = ranks.size > 1 ? &ranks : nullptr;
    system.equations = equations.total();
    system.unknowns = unknowns.total();
    system.first_equation = static_cast<std::size_t>(equations.first());
    system.first_unknown = static_cast<std::size_t>(unknowns.first());
    system.column_norms = own.column_norms;
    // A solver folds a diagonal into its own steps, which then differ.
    if (own.m && !ranks.holds_everywhere(own.m->as_diagonal() != nullptr))
        system.m = guarded(unknowns, own.m);

    ranks.together([&] { check_system(system); });
    // The NaN of a guarded failure must not stay in x.
    const bool may_throw = !system.a->is_explicit() || (system.m && !system.m->is_explicit());
    const strided given = may_throw ? scratch_copy(own.x) : strided{};
    solve_report report;
    try {
        const running_solve running(ranks);
        report = solve_system(system, [&](const linear_system& form) {
            return ranks.together([&] { return make(form); });
        });
        ranks.throw_if_any(std::exchange(ranks.held_back, nullptr));
    } catch (...) {
        if (given.size != 0) copy_disjoint(given, own.x);
        throw;
    }
    return report;
}

} // namespace detail::mpi

namespace detail {

template <class Value>
inline constexpr bool is_distributed_vector<distributed::vector<Value>> = true;

/// The solvers find this through the namespace of `Solver`. m() gives null, or what works on a
/// rank's own elements. It may throw on one rank alone.
template <class Solver, class A, class Value, class Preconditioner>
solve_report solve_across_ranks(const Solver& /*solver*/, A& a, const distributed::vector<Value>& b,
                                distributed::vector<Value>& x, Preconditioner m,
                                const solve_options& options) {
    using matrix = distributed::matrix<Value>;
    constexpr bool is_matrix = std::same_as<std::remove_const_t<A>, matrix>;
    constexpr bool needs_adjoint = Solver::definition.kind == method_kind::least_squares;
    static_assert(is_matrix || callable_on<A, Value>,
                  "distributed vectors need a distributed matrix or a callable");
    const mpi::group& ranks = mpi::group_of(x.parts());
    linear_system system = ranks.together([&] {
        linear_system own{options, Solver::definition.kind, range_of(b.local()),
                          range_of(x.local())};
        require_same_context(own.b.owner(), own.x.owner());
        if (!needs_adjoint) mpi::require_partition(x.parts(), b.parts(), "x");
        own.a = operator_of<Value>(std::addressof(a));
        own.m = m();
        if (!own.a || (!own.m && Solver::definition.needs_preconditioner))
            fail<invalid_argument>({"the operator is empty"});
        if constexpr (is_matrix) {
            mpi::require_partition(b.parts(), a.row_parts(), "b");
            mpi::require_partition(x.parts(), a.column_parts(), "x");
        } else {
            if (needs_adjoint) own.adjoint = mpi::guarded(x.parts(), adjoint_of(own.a));
            own.a = mpi::guarded(x.parts(), own.a);
        }
        return own;
    });
    if constexpr (needs_adjoint && is_matrix) {
        const matrix adjoint = distributed::conjugate_transpose(a);
        system.adjoint = as_operator(adjoint);
        system.column_norms = ranks.together([&] {
            return row_norms(reader_of(csr_matrix(system.x.owner(), adjoint.own_rows())),
                             norm_kind::two);
        });
    }
    return mpi::solve(b.parts(), x.parts(), system, Solver::definition.make);
}

} // namespace detail
} // namespace sparsecl
