// Lets the solvers run on distributed vectors, with every rank taking the same path.
#pragma once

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

inline linear_map map_of_blocks(const blocks& a) {
    return {.call = [a](const strided& x, const strided& y) {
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

template <class Method>
solve_report solve(const partition& equations, const partition& unknowns,
                   const linear_system& own) {
    const group& ranks = group_of(unknowns);
    ranks.together([&] {
        if (!(own.options.tolerance >= 0 && own.options.absolute_tolerance >= 0))
            fail<invalid_argument>({"a tolerance must be 0 or more"});
        if (ranks.size > 1 && access::inside(own.options.null_space).has_vectors())
            fail<invalid_argument>(
                {"on several ranks, the only null space is that of the constants"});
    });
    const solve_options options = agreed_options(ranks, own.options, static_cast<bool>(own.m));
    linear_system system{options, own.b, own.x, own.a, own.adjoint, own.m};
    system.ranks = ranks.size > 1 ? &ranks : nullptr;
    system.equations = equations.total();
    system.unknowns = unknowns.total();
    // A solver folds a diagonal into its own steps, which then differ.
    if (own.m && !ranks.holds_everywhere(own.m.is_diagonal)) system.m = guarded(ranks, own.m);

    std::optional<Method> chosen;
    ranks.together([&] {
        prepare_system(system, Method::is_for_least_squares);
        chosen.emplace(system);
    });
    ++ranks.running_solves;
    const std::unique_ptr<std::size_t, void (*)(std::size_t*)> running(
        &ranks.running_solves, [](std::size_t* count) { --*count; });
    solve_report report = driver(system, *chosen).solve();
    ranks.throw_if_any(std::exchange(ranks.held_back, nullptr));
    return report;
}

} // namespace detail::mpi

namespace distributed {

/// The solvers call this. `m` is null, or works on a rank's own elements.
template <class Method, class A, class Value, class M>
solve_report solve_across_ranks(std::type_identity<Method> /*method*/, A& a, const vector<Value>& b,
                                vector<Value>& x, M* m, const solve_options& options) {
    using namespace detail;
    linear_system system{options, range_of(b.local()), range_of(x.local())};
    if (!Method::is_for_least_squares || b.parts().comm() != x.parts().comm())
        mpi::require_partition(x.parts(), b.parts(), "x");
    if constexpr (std::same_as<std::remove_const_t<A>, matrix<Value>>) {
        mpi::require_partition(b.parts(), a.row_parts(), "b");
        mpi::require_partition(x.parts(), a.column_parts(), "x");
        const auto whole = [](const matrix<Value>& given) -> linear_map {
            const auto local = given.local();
            if (given.comm().size() > 1) return mpi::map_of_blocks(access::inside(given));
            return {.matrix = &storage_of(local), .kept = access::inside(local)};
        };
        system.a = whole(a);
        if constexpr (Method::is_for_least_squares) system.adjoint = whole(conjugate_transpose(a));
    } else {
        static_assert(callable_on<A, Value>,
                      "distributed vectors need a distributed matrix or a callable");
        system.a = map_of<Value>(a);
        if constexpr (Method::is_for_least_squares)
            system.adjoint = Method::template adjoint_of<Value>(a);
    }
    x.parts().comm().together([&] {
        if constexpr (!std::is_void_v<M>) {
            require_preconditioner_fit(*m, system.x);
            system.m = preconditioner_map<Value>(*m);
        }
    });
    return mpi::solve<Method>(b.parts(), x.parts(), system);
}

} // namespace distributed
} // namespace sparsecl
