// Lets the solvers run on distributed vectors, with every rank taking the same path.
#pragma once

#include "../operations/row_statistics.hpp"
#include "../solvers/solver.hpp"
#include "matrix.hpp"

namespace sparsecl {
namespace detail::mpi {

/// A rank's own work, without an all-reduce of its own. If it throws within a solve, the rank goes
/// on with NaN, which ends the solve on all of them, and the error is thrown then.
inline linear_map guarded(const group& ranks, linear_map own) {
    return {.call = [&ranks, own = std::move(own)](const strided& r, const strided& z) {
        if (ranks.running_solves == 0) return ranks.together([&] { own.apply(r, z); });
        try {
            return own.apply(r, z);
        } catch (...) {
            if (!ranks.held_back) ranks.held_back = std::current_exception();
        }
        fill_range(z, scalar::of(z.type(), std::nan("")));
    }};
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

template <class Value>
linear_map map_of_matrix(const distributed::matrix<Value>& whole) {
    const auto local = whole.local();
    if (whole.comm().size() == 1)
        return {.matrix = &storage_of(local), .kept = access::inside(local)};
    return {.call = [a = access::inside(whole)](const strided& x, const strided& y) {
        a.multiply({scalar::of(y.type(), 1), x, scalar::of(y.type(), 0), y});
    }};
}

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
    if (const auto all = ranks.one_from_each(asked); all != std::vector(all.size(), asked))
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
    if (own.m && !ranks.holds_everywhere(own.m.is_diagonal)) system.m = guarded(ranks, own.m);

    ranks.together([&] { check_system(system); });
    // The NaN of a guarded failure must not stay in x.
    const strided given = system.a.call || system.m.call ? scratch_copy(own.x) : strided{};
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

/// The solvers find this through the namespace of `Method`. `m` is null, or works on a rank's own
/// elements.
template <class Method, class A, class Value, class M>
solve_report solve_across_ranks(std::type_identity<Method> /*method*/, A& a,
                                const distributed::vector<Value>& b, distributed::vector<Value>& x,
                                M* m, const solve_options& options) {
    using matrix = distributed::matrix<Value>;
    constexpr bool is_matrix = std::same_as<std::remove_const_t<A>, matrix>;
    constexpr bool is_for_least_squares = Method::kind == method_kind::least_squares;
    static_assert(is_matrix || callable_on<A, Value>,
                  "distributed vectors need a distributed matrix or a callable");
    const mpi::group& ranks = mpi::group_of(x.parts());
    linear_system system = ranks.together([&] {
        linear_system own{options, Method::kind, range_of(b.local()), range_of(x.local())};
        require_same_context(own.b.owner(), own.x.owner());
        if (!is_for_least_squares) mpi::require_partition(x.parts(), b.parts(), "x");
        if constexpr (is_matrix) {
            mpi::require_partition(b.parts(), a.row_parts(), "b");
            mpi::require_partition(x.parts(), a.column_parts(), "x");
            own.a = mpi::map_of_matrix(a);
        } else {
            own.a = mpi::guarded(ranks, map_of<Value>(a));
        }
        if constexpr (!std::is_void_v<M>) {
            require_preconditioner_fit(*m, own.x);
            own.m = preconditioner_map<Value>(*m);
        }
        return own;
    });
    if constexpr (is_for_least_squares && is_matrix) {
        const matrix adjoint = distributed::conjugate_transpose(a);
        system.adjoint = mpi::map_of_matrix(adjoint);
        system.column_norms = ranks.together([&] {
            return row_norms(reader_of(csr_matrix(system.x.owner(), adjoint.own_rows())),
                             norm_kind::two);
        });
    } else if constexpr (is_for_least_squares) {
        system.adjoint = mpi::guarded(ranks, Method::template adjoint_of<Value>(a));
    }
    return mpi::solve(b.parts(), x.parts(), system, make_method<Method>);
}

} // namespace detail
} // namespace sparsecl
