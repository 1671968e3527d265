// Whatever fails on one rank, and wherever, all ranks throw and can go on.
#include "shim/shim.hpp"
#include "support/multigrid.hpp"
#include "support/ranks.hpp"

using test::ranks;

namespace {

/// Lets the last rank's device fail ever later, until `work` gets through. Returns how often it
/// threw.
template <class Work>
std::size_t failures_of(shim::call kind, std::size_t step, Work work) {
    for (std::size_t failures = 0;; ++failures) {
        scl::detail::state_of(test::context()).pool.give_up_idle();
        std::optional<shim::fault> fault;
        if (test::is_last_rank()) fault.emplace(kind, failures * step);
        try {
            work();
            return failures;
        } catch (const scl::error& failure) {
            test::check_contains(failure.what(), scl::detail::join({"rank ", ranks().size() - 1}));
        }
    }
}

} // namespace

TEST_CASE("a device that fails or is full in a set-up or a solve throws on all ranks", "[mpi]") {
    if (ranks().size() == 1) return; // it then runs as without MPI
    const test::linear_problem given = test::transport{14, 1}.by_elements();
    const dist::partition rows = dist::partition::even(ranks(), given.a.rows);
    const auto a = test::spread(given.a, rows);
    const dist::vector b = test::spread(given.b, rows);
    dist::vector<double> x(rows);
    const auto make = [&] { return dist::amg(a, {.coarsest_rows = 12, .gathered_rows = 12}); };
    CHECK(failures_of(shim::call::enqueue, 127, make) > 5);
    const dist::amg m = make();
    const auto solve = [&] { scl::cg(a, b, x, m, {.warm_start = false}); };
    CHECK(failures_of(shim::call::enqueue, 53, solve) > 5);
    CHECK(failures_of(shim::call::allocation, 2, solve) > 5);
    CHECK(test::error_of(x.gather(), given.solution()) < 1e-6);

    // These two have handlers for a full device, which some ranks must not reach without the
    // others.
    const auto choose = [&] { return scl::linear_solver(a, "solver=gmres"); };
    CHECK(failures_of(shim::call::allocation, 17, choose) > 2);
    const scl::linear_solver solver = choose();
    const scl::dense_matrix<double> sides(test::context(), rows.count(), 3,
                                          test::random(1).values<double>(3 * rows.count()));
    scl::dense_matrix<double> unknowns(test::context(), rows.count(), 3);
    CHECK(failures_of(shim::call::allocation, 1, [&] { solver.solve(sides, unknowns); }) > 2);
}

TEST_CASE("an error passes the handlers that only some ranks have reached", "[mpi]") {
    const auto a = test::spread(test::laplacian<double>(40), dist::partition::even(ranks(), 40));
    auto x = test::spread(std::vector(40, 1.0), a.row_parts());
    int handled = 0;
    const auto fails_early = [&] {
        if (test::is_last_rank()) throw scl::io_error("early");
        try {
            (void)dist::amg(a);
        } catch (const std::exception&) {
            ++handled;
        }
    };
    CHECK_REFUSED(scl::io_error, "early", ranks().together(fails_early));
    CHECK(handled == 0);

    const auto rethrows_on_one = [&] {
        try {
            scl::cg(a, x, x, {.tolerance = -1});
        } catch (const scl::error&) {
            if (test::is_last_rank()) throw;
        }
    };
    CHECK_REFUSED(scl::invalid_argument, "0 or more", ranks().together(rethrows_on_one));

    auto y = x.clone();
    auto fails_before_its_exchange = [&, calls = 0](const scl::vector<double>& from,
                                                    scl::vector<double>& to) mutable {
        if (++calls == 14 && test::is_last_rank()) throw scl::io_error("late");
        scl::copy(from, y.local());
        dist::multiply(a, y, y);
        scl::copy(y.local(), to);
    };
    CHECK_REFUSED(scl::io_error, "late", scl::cg(fails_before_its_exchange, x.clone(), x));
    CHECK(x.gather() == std::vector(40, 1.0));
    if (ranks().size() > 1)
        CHECK_REFUSED(scl::invalid_argument, "only some ranks",
                      test::is_last_rank() ? scl::eigenpairs(a, a) : scl::eigenpairs(a));
}
