// Usage: mpiexec -n RANKS sparsecl_ranks [SIDE [cubes]]
// Times the solvers on the Laplacian of a cube in slabs. On one rank it also times the serial ones,
// and what neighbours add. With `cubes`, each of 8, 27, ... ranks has a whole cube, and it counts
// the messages of multigrid. weak_scaling.py makes its model from these outputs.
#include "neighbours.hpp"
#include "on_ranks.hpp"

#include <models/slab.hpp>

#include <chrono>
#include <iostream>

namespace bench {
namespace {

/// The median of seven warm calls, in microseconds.
template <class Call>
double time_of(const scl::context& ctx, Call call) {
    std::array<double, 8> times{};
    for (double& time : times) {
        MPI_Barrier(MPI_COMM_WORLD);
        const auto start = std::chrono::steady_clock::now();
        call();
        ctx.finish();
        time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                   .count();
    }
    std::sort(times.begin() + 1, times.end());
    return times[4];
}

template <class... Words>
void say(const Words&... words) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) (std::cout << ... << words) << '\n';
}

/// solve(options) returns a report.
template <class Solve>
void time_iterations(const scl::context& ctx, const std::string& name, std::size_t iterations,
                     Solve solve) {
    scl::solve_report report;
    const double time = time_of(ctx, [&] {
        report = solve({.tolerance = 0, .max_iterations = iterations, .warm_start = false});
    });
    if (report.iterations != iterations) throw std::runtime_error("the solve stopped early");
    say(name, ": ", time / static_cast<double>(iterations), " us an iteration, to ",
        report.residual);
}

/// make() returns the cycle.
template <class Make, class A, class Vector>
void time_multigrid(const scl::context& ctx, const std::string& name, Make make, const A& a,
                    const Vector& b, Vector& x) {
    say(name, " set-up: ", time_of(ctx, make), " us");
    scl::solve_report report;
    const double time =
        time_of(ctx, [&, m = make()] { report = scl::cg(a, b, x, m, {.warm_start = false}); });
    if (!report.converged()) throw std::runtime_error("multigrid did not converge");
    say(name, " solve: ", time, " us");
    say(name, " iterations: ", report.iterations);
}

/// For a cube with neighbours on all six faces, without the network.
void time_neighbours(const scl::context& ctx, std::size_t side) {
    using namespace scl::detail;
    const dist::communicator alone = communicator_on(std::make_shared<free_network>(), ctx);
    const dist::partition rows(alone, side * side * side);
    dist::matrix a(rows, rows, ::models::laplacian_rows(static_cast<std::int64_t>(side), rows));
    const auto make_spread = [&] {
        return make_amg(csr_storage(overlapped(mpi::blocks_of(a).joined())), {}, nullptr);
    };
    say("set-up with index maps: ", time_of(ctx, make_spread), " us");

    a.optimize();
    std::vector<std::int32_t> faces;
    for (std::size_t i = 0; i < rows.count(); ++i)
        if (i % side % (side - 1) == 0 || i / side % side % (side - 1) == 0 ||
            i / side / side % (side - 1) == 0)
            faces.push_back(static_cast<std::int32_t>(i));
    say("halo: ", faces.size(), " elements");
    const operator_ptr cube = with_neighbours(a, faces);
    const scl::vector b(ctx, std::vector(rows.count(), 1.0));
    scl::vector<double> x(ctx, rows.count());
    for (const method_definition* method : {&cg_definition, &pipelined_cg_definition})
        time_iterations(
            ctx, method == &cg_definition ? "cg with neighbours" : "pipelined cg with neighbours",
            200, [&](const scl::solve_options& options) {
                return check_and_solve(*method, cube, range_of(b), range_of(x), nullptr, options);
            });

    constexpr int calls = 50;
    const auto each = [&](auto call) {
        return time_of(ctx,
                       [&] {
                           for (int k = 0; k < calls; ++k) call();
                       }) /
               calls;
    };
    // The local block is empty, so nothing hides the exchange.
    for (std::size_t count = 128; count <= rows.count() / 2; count *= 8) {
        const dist::partition few(alone, count);
        std::vector<std::int32_t> all(count);
        std::iota(all.begin(), all.end(), 0);
        const operator_ptr border = with_neighbours(
            dist::matrix<double>(few, few,
                                 {count, count, std::vector<std::int64_t>(count + 1), {}, {}}),
            all);
        say("exchange of ", count * sizeof(double), " bytes: ",
            each([&] { border->apply(range_of(b.view(0, count)), range_of(x.view(0, count))); }),
            " us");
    }
    const buffer sums = make_partials(ctx, tag_of<double>, 4);
    sums.set_to_zero();
    pending_all_reduce noted;
    say("sums out and in: ", each([&] {
            noted.note(0, 4, groups_for(ctx, x.size()));
            noted.share(sums, mpi::group_of(alone));
        }),
        " us");
}

void time_slabs(std::size_t side) {
    const dist::communicator comm;
    const scl::context& ctx = comm.context();
    say(ctx.device().name, ", ", comm.size(), " ranks, poisson3d:", side);
    const auto time_all = [&](const std::string& kind, const auto& a, const auto& b, auto x,
                              auto make) {
        const auto iterate = [&](const char* name, const auto& solver, std::size_t iterations) {
            time_iterations(ctx, kind + name, iterations, [&](const scl::solve_options& options) {
                return solver(a, b, x, options);
            });
        };
        iterate("cg", scl::cg, 200);
        iterate("pipelined cg", scl::pipelined_cg, 200);
        iterate("bicgstab", scl::bicgstab, 60);
        iterate("gmres", scl::gmres, 90);
        time_multigrid(ctx, kind + "multigrid", make, a, b, x);
    };
    const auto rows = dist::partition::even(comm, side * side * side);
    const std::vector ones(rows.count(), 1.0);
    const auto own = models::laplacian_rows(static_cast<std::int64_t>(side), rows);
    const dist::matrix plain(rows, rows, own);
    dist::matrix fast(rows, rows, own);
    fast.optimize();
    time_all("", fast, dist::vector(rows, ones), dist::vector<double>(rows),
             [&] { return dist::amg(plain); });
    if (comm.size() > 1) return;

    const scl::csr_matrix whole(ctx,
                                scl::model_problem<double>("poisson3d:" + std::to_string(side)));
    time_all("serial ", scl::optimize(whole), scl::vector(ctx, ones),
             scl::vector<double>(ctx, ones.size()), [&] { return scl::amg(whole); });
    time_neighbours(ctx, side);
}

/// A rank's rows of the Laplacian on cubes^3 cubes, which are numbered one after the other.
scl::host_csr<double, std::int64_t> rows_of_cube(std::int64_t side, std::int64_t cubes,
                                                 const dist::partition& rows) {
    scl::host_csr<double, std::int64_t> own{rows.count(), rows.total(), {0}, {}, {}};
    const std::int64_t size = side * side * side;
    const auto couple = [&](std::int64_t column, double value) {
        own.columns.push_back(column);
        own.values.push_back(value);
    };
    for (std::int64_t i = rows.first(); rows.owns(i); ++i) {
        couple(i, 6);
        for (std::int64_t step = 1, leap = size; step < size; step *= side, leap *= cubes) {
            const std::int64_t within = i / step % side;
            const std::int64_t cube = i / leap % cubes;
            if (within > 0 || cube > 0)
                couple(within > 0 ? i - step : i - leap + (side - 1) * step, -1);
            if (within < side - 1 || cube < cubes - 1)
                couple(within < side - 1 ? i + step : i + leap - (side - 1) * step, -1);
        }
        own.row_offsets.push_back(static_cast<std::int64_t>(own.nnz()));
    }
    return own;
}

/// Those of rank 0, which also gathers the coarse levels.
void count_messages(std::size_t side) {
    const auto network = std::make_shared<counting_network>();
    const dist::communicator comm = communicator_on(network, dist::communicator().context());
    const std::int64_t cubes = std::llround(std::cbrt(comm.size()));
    if (cubes * cubes * cubes != comm.size())
        throw std::runtime_error("the ranks must make a cube");
    const dist::partition rows(comm, side * side * side);
    dist::matrix a(rows, rows, rows_of_cube(static_cast<std::int64_t>(side), cubes, rows));
    const dist::vector b(rows, std::vector(rows.count(), 1.0));
    dist::vector<double> x(rows);
    const auto counted = [&](const char* phase, auto work) {
        network->exchanges.clear();
        network->sent = {};
        auto result = work();
        say(phase, " all-reduces: ", network->sent.all_reduces);
        say(phase, " checks: ", network->sent.checks);
        for (const auto& [size, times] : network->exchanges)
            say(phase, " exchange: ", times, " times ", size.first, " messages ", size.second,
                " bytes");
        return result;
    };
    say(comm.context().device().name, ", ", comm.size(), " ranks, cubes of ", side);
    const dist::amg m = counted("set-up", [&] { return dist::amg(a); });
    const scl::solve_report report =
        counted("solve", [&] { return scl::cg(a, b, x, m, {.warm_start = false}); });
    if (!report.converged()) throw std::runtime_error("multigrid did not converge");
    say(to_string(m.summary()), "iterations: ", report.iterations);
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    bench::run_on_ranks(argc, argv, [&] {
        const std::size_t side = std::max<std::size_t>(argc > 1 ? std::stoul(argv[1]) : 200, 2);
        argc > 2 ? bench::count_messages(side) : bench::time_slabs(side);
    });
}
