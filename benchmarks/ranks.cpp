// Usage: mpiexec -n RANKS sparsecl_ranks [SIDE]
// Times the solvers on the Laplacian of a cube over all ranks, and on one rank the serial ones too.
// Then it times what a rank adds to an iteration, from which the manual models weak scaling.
#include <models/slab.hpp>
#include <sparsecl/distributed/distributed.hpp>

#include <chrono>
#include <iostream>

namespace scl = sparsecl;
namespace dist = sparsecl::distributed;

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

template <class Solver, class A, class Vector>
double iteration_time(const scl::context& ctx, const Solver& solver, const A& a, const Vector& b,
                      Vector& x, std::size_t iterations, double& residual) {
    const scl::solve_options options{
        .tolerance = 0, .max_iterations = iterations, .warm_start = false};
    return time_of(ctx,
                   [&] {
                       const scl::solve_report report = solver(a, b, x, options);
                       if (report.iterations != iterations)
                           throw std::runtime_error("the solve stopped early");
                       residual = report.residual;
                   }) /
           static_cast<double>(iterations);
}

/// A process that has no one to share its sums with.
struct alone final : scl::detail::collective {
    void add_up(scl::detail::type_tag /*type*/, void* /*values*/,
                std::size_t /*count*/) const override {}
    [[nodiscard]] double largest(double own) const override { return own; }
    void follow_first(void* /*bytes*/, std::size_t /*size*/) const override {}
};

/// For a cube with neighbours on all six faces, without the network.
void time_additions(const scl::context& ctx, std::size_t side) {
    using namespace scl::detail;
    constexpr int calls = 100;
    const auto each = [&](const char* name, auto call) {
        const double time = time_of(ctx, [&] {
            for (int k = 0; k < calls; ++k) call();
        });
        std::cout << name << ": " << time / calls << " us\n";
    };
    std::vector<std::int32_t> faces;
    for (std::size_t i = 0; i < side * side * side; ++i)
        if (i % side % (side - 1) == 0 || i / side % side % (side - 1) == 0 ||
            i / side / side % (side - 1) == 0)
            faces.push_back(static_cast<std::int32_t>(i));
    const buffer rows = buffer::from_host(ctx, tag_of<std::int32_t>, faces.size(), faces.data());
    const scl::vector<double> x(ctx, side * side * side);
    scl::vector<double> ghosts(ctx, faces.size());
    const auto outer = scl::diagonal_matrix(ghosts);
    const std::size_t bytes = faces.size() * sizeof(double);
    const mpi::staging_area host(ctx, bytes);
    std::cout << "halo: " << faces.size() << " elements\n";
    each("pack and read", [&] { gathered(rows, range_of(x)).read(0, bytes, host.data()); });
    mpi::blocks halo_block;
    halo_block.outer = access::inside(outer);
    halo_block.outer_rows = rows;
    each("write and halo product", [&] {
        access::inside(ghosts).write(0, bytes, host.data());
        halo_block.add_outer_product(scalar(1.0), access::inside(ghosts), range_of(x));
    });
    const buffer sums = make_partials(ctx, tag_of<double>, 4);
    sums.set_to_zero();
    each("inner products in a pass of their own", [&, y = x.clone()] {
        const product_dots dots{sums};
        dots_in_own_pass({scalar(1.0), range_of(x), scalar(0.0), range_of(y)}, &dots);
    });
    pending_all_reduce noted;
    each("sums out and in", [&] {
        noted.note(0, 4, groups_for(ctx, x.size()));
        noted.share(sums, alone());
    });
}

void run(std::size_t side) {
    const dist::communicator comm;
    const scl::context& ctx = comm.context();
    const auto rows = dist::partition::even(comm, side * side * side);
    dist::matrix a(rows, rows, models::laplacian_rows(static_cast<std::int64_t>(side), rows));
    a.optimize();
    const std::vector ones(rows.count(), 1.0);
    const dist::vector b(rows, ones);
    dist::vector<double> x(rows);
    if (comm.rank() == 0)
        std::cout << ctx.device().name << ", " << comm.size() << " ranks, poisson3d:" << side
                  << '\n';

    const auto compare = [&](const char* name, const auto& solver, std::size_t iterations) {
        double residual = 0;
        const double time = iteration_time(ctx, solver, a, b, x, iterations, residual);
        if (comm.rank() == 0)
            std::cout << name << ": " << time << " us an iteration, to a residual of " << residual
                      << '\n';
        if (comm.size() > 1) return;
        const auto whole = scl::optimize(
            scl::csr_matrix(ctx, scl::model_problem<double>("poisson3d:" + std::to_string(side))));
        scl::vector<double> found(ctx, ones.size());
        const double serial =
            iteration_time(ctx, solver, whole, scl::vector(ctx, ones), found, iterations, residual);
        std::cout << "  serial: " << serial << " us, to " << residual << '\n';
    };
    compare("cg", scl::cg, 200);
    compare("bicgstab", scl::bicgstab, 60);
    compare("gmres", scl::gmres, 90);
    if (comm.size() == 1) time_additions(ctx, side);
}

} // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    try {
        run(std::max<std::size_t>(argc > 1 ? std::stoul(argv[1]) : 200, 2));
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    MPI_Finalize();
}
