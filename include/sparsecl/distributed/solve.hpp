// Lets the solvers, and solve() and linear_solver, take distributed matrices and vectors.
#pragma once

#include "../automatic/linear_solver.hpp"
#include "../solvers/across_ranks.hpp"
#include "matrix.hpp"

namespace sparsecl {
namespace detail::mpi {

/// Null on one rank, where all runs as it does without MPI.
inline const collective* several(const distributed::communicator& comm) {
    return comm.size() > 1 ? &group_of(comm) : nullptr;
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
        on_all([&] { operator_handle<Value>::operator()(r, z); });
    }
    void operator()(const dense_view<const Value>& r, const dense_view<Value>& z) const {
        on_all([&] { operator_handle<Value>::operator()(r, z); });
    }

protected:
    explicit collective_handle(const partition& parts)
        : operator_handle<Value>(nullptr), parts_(parts) {}

    void refresh_from(const distributed::matrix<Value>& a) {
        require_partition(a.row_parts(), parts_, "the matrix");
        this->inside_ = parts_.comm().together([&] { return this->held().refreshed(*part_of(a)); });
    }

    partition parts_;

private:
    /// Within a solve, its own checks serve.
    template <class Work>
    void on_all(Work work) const {
        group_of(parts_).is_within_a_call() ? work() : group_of(parts_).together(work);
    }
};

} // namespace detail::mpi

namespace distributed {

/// For solve_options: the span of the columns, of which these are this rank's rows.
template <detail::any_dense Matrix>
requires floating_value<detail::value_of<Matrix>>
[[nodiscard]] sparsecl::null_space null_space(const communicator& comm, const Matrix& columns) {
    using namespace detail;
    sparsecl::null_space space;
    access::inside(space) =
        comm.together([&] { return null_basis(block_of(columns), mpi::several(comm)); });
    return space;
}

} // namespace distributed

namespace detail {

template <class Value>
inline constexpr bool is_distributed_vector<distributed::vector<Value>> = true;

// The templates of the serial headers find what follows through their arguments' namespace.

/// m() gives null, or what works on a rank's own elements. It may throw on one rank alone.
template <class Solver, class A, class Value, class Preconditioner>
solve_report solve_across_ranks(const Solver& /*solver*/, A& a, const distributed::vector<Value>& b,
                                distributed::vector<Value>& x, Preconditioner m,
                                const solve_options& options) {
    constexpr bool is_matrix = distributed_matrix<A>;
    static_assert(is_matrix || callable_on<A, Value>,
                  "distributed vectors need a distributed matrix or a callable");
    const distributed::communicator& comm = x.parts().comm();
    return comm.together([&] {
        require_same_context(b.local().context(), x.local().context());
        if (Solver::definition.kind != method_kind::least_squares)
            mpi::require_partition(x.parts(), b.parts(), "x");
        operator_ptr whole = operator_of<Value>(std::addressof(a));
        if constexpr (is_matrix) {
            mpi::require_partition(b.parts(), a.row_parts(), "b");
            mpi::require_partition(x.parts(), a.column_parts(), "x");
        } else if (whole && comm.size() > 1) {
            whole = guarded(mpi::group_of(comm), whole, true);
        }
        const operator_ptr own = m();
        const auto solve = [&] {
            return check_and_solve(Solver::definition, whole, range_of(b.local()),
                                   range_of(x.local()), own, options);
        };
        // A failure is to leave x as it was. On several ranks, check_and_solve() sees to that.
        const bool may_throw = !is_matrix || options.monitor || (own && !own->is_explicit());
        if (comm.size() > 1 || !may_throw) return solve();
        const strided guess = scratch_copy(range_of(x.local()));
        try {
            return solve();
        } catch (...) {
            copy_disjoint(guess, range_of(x.local()));
            throw;
        }
    });
}

template <class Value>
operator_ptr make_solver_across_ranks(const distributed::matrix<Value>& a, const given_data& data,
                                      const settings& given, const solve_options& options) {
    return a.comm().together([&] {
        const std::string asked = join({to_string(given), data.coordinates ? " coordinates" : "",
                                        data.near_null ? " near-null" : "", " ", options.restart});
        mpi::group_of(a.comm()).require_same(std::as_bytes(std::span(asked)),
                                             "the ranks give different settings, options or data");
        const auto part = a.rows() == a.cols() ? mpi::square_part_of(a) : mpi::part_of(a);
        return make_linear_solver(*part, data, given, options);
    });
}

template <class Value>
operator_ptr refresh_across_ranks(const system_solver& solver,
                                  const distributed::matrix<Value>& a) {
    return a.comm().together([&] { return solver.refreshed(*mpi::part_of(a)); });
}

template <class Value>
solve_report solve_across_ranks(const system_solver& solver, const distributed::vector<Value>& b,
                                distributed::vector<Value>& x) {
    const distributed::communicator& comm = x.parts().comm();
    if (b.parts().comm() != comm || solver.shape().ranks != mpi::several(comm))
        fail<invalid_argument>({"the operands belong to different communicators"});
    return comm.together([&] { return solver.solve(range_of(b.local()), range_of(x.local())); });
}

} // namespace detail
} // namespace sparsecl
