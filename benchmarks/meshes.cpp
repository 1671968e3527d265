// Usage: sparsecl_meshes [Google Benchmark's options] FOLDER
// The time to a true residual of 1e-8 on the systems that meshes/write.py left in the folder.
#include "mesh_files.hpp"

#ifdef WITH_CUDA
#include "peers/cuda.hpp"
#endif

namespace bench {
namespace {

constexpr double tolerance = 1e-8;
constexpr int max_iterations = 500;

/// The host rounds differently.
bool solves(const mesh_system& system, const std::vector<double>& x) {
    return relative_distance(problem_of(system.a, x).product(), system.b) < 1.1 * tolerance;
}

/// The front door, from a CSR matrix on the device of which nothing is known yet.
class ours {
public:
    ours(const scl::context& ctx, const mesh_system& system, const std::string& settings)
        : system_(&system), settings_(settings), a_(ctx, system.a), b_(ctx, system.b),
          x_(ctx, system.a.rows) {}

    void forget() {
        solver_.reset();
        a_ = {a_.context(), system_->a};
        a_.context().finish();
    }

    void set_up() {
        const scl::problem_data<double> data{
            .coordinates = system_->coordinates ? &*system_->coordinates : nullptr,
            .gradient = system_->gradient ? &*system_->gradient : nullptr};
        solver_.emplace(a_, data, settings_,
                        scl::solve_options{.max_iterations = max_iterations, .warm_start = false});
        a_.context().finish();
    }

    void refresh() {
        solver_.value().refresh(a_);
        a_.context().finish();
    }

    void refresh_with_other_values() { solver_.value().refresh(doubled(a_)); }

    scl::solve_report solve() { return solver_.value().solve(b_, x_); }

    /// With the copies that a binding has to make, into an x that is already there.
    void solve_from_host(std::vector<double>& x) {
        scl::detail::upload(system_->b.data(), system_->b.size(), scl::detail::range_of(b_));
        solve();
        scl::detail::download(scl::detail::range_of(x_), x.data());
    }

    /// Solves, and returns the iterations.
    double check() {
        const std::string first_choice = solver_.value().method();
        const scl::solve_report report = solve();
        require(report.converged() && report.method == first_choice &&
                    solves(*system_, x_.to_host()),
                "the solve did not converge: " + report.advice);
        return static_cast<double>(report.iterations);
    }

private:
    const mesh_system* system_;
    std::string settings_;
    scl::csr_matrix<double> a_;
    scl::vector<double> b_;
    scl::vector<double> x_;
    std::optional<scl::linear_solver<double>> solver_;
};

/// Beside scratch memory. 0 if that cannot be asked.
double bytes_in_use([[maybe_unused]] const scl::context& ctx) {
    std::size_t idle = 0;
    std::size_t all = 0;
#ifdef WITH_CUDA
    ctx.release_scratch();
    ctx.finish();
    if (cuda::select_device(ctx.device().name)) cuda::check(cudaMemGetInfo(&idle, &all));
#endif
    return static_cast<double>(all - idle);
}

void add_ours(const scl::context& ctx, const std::string& name, const source& system) {
    // A coupled system without data that tells its kind needs its preconditioner named.
    const std::string settings = name == "black_oil" ? "precond=cpr"
                                 : name == "oseen"   ? "precond=schur"
                                                     : "";
    const auto ready = [=] {
        auto solver = std::make_shared<ours>(ctx, system(), settings);
        solver->set_up();
        return solver;
    };
    add_benchmark("mesh-setup/" + name + "/sparsecl", "mesh", [=]() -> timed_call {
        const auto solver = ready();
        const double with = bytes_in_use(ctx);
        solver->forget();
        return {.enqueue = [=] { solver->set_up(); },
                .counters = {{"bytes", with - bytes_in_use(ctx)}},
                .reset = [=] { solver->forget(); }};
    });
    add_benchmark("mesh-solve/" + name + "/sparsecl", "mesh", [=]() -> timed_call {
        const auto solver = ready();
        return {.enqueue = [=] { solver->solve(); }, .counters = {{"iterations", solver->check()}}};
    });
    add_benchmark("mesh-solve-from-host/" + name + "/sparsecl", "mesh", [=]() -> timed_call {
        const auto solver = ready();
        solver->check();
        return {[=, x = system().b]() mutable { solver->solve_from_host(x); }};
    });
    add_benchmark("mesh-refresh/" + name + "/sparsecl", "mesh", [=]() -> timed_call {
        const auto solver = ready();
        solver->refresh_with_other_values();
        solver->refresh();
        solver->check();
        return {[=] { solver->refresh(); }};
    });
}

[[maybe_unused]] void add_peers(const std::string& name, const source& system,
                                const std::vector<amg_implementation>& peers) {
    for (const amg_implementation& peer : peers) {
        const auto prepare = [=] { return peer.prepare(problem_of(system().a, system().b)); };
        add_benchmark("mesh-setup/" + name + "/" + peer.name, "mesh",
                      [=] { return timed_call{prepare().set_up}; });
        add_benchmark("mesh-solve/" + name + "/" + peer.name, "mesh", [=]() -> timed_call {
            const prepared_amg solver = prepare();
            solver.set_up();
            // The residual that it updates may drift from the true one.
            for (const double aim : {tolerance, tolerance / 2, tolerance / 10}) {
                const int iterations = solver.solve(aim);
                if (solves(system(), solver.result()))
                    return {.enqueue = [=] { solver.solve(aim); },
                            .counters = {{"iterations", iterations}}};
                if (iterations >= max_iterations) break;
            }
            throw refusal("it does not converge");
        });
    }
}

void add_system(const scl::context& ctx, const std::string& name, [[maybe_unused]] system_kind kind,
                const source& system) {
    if (name == "circuit" || name == "laplace64") return; // those are for the direct solvers
    add_ours(ctx, name, system);
    if (name == "black_oil" || name == "oseen" || name == "maxwell") return;
    kind.max_iterations = max_iterations;
#ifdef WITH_HYPRE
    add_peers(name, system, hypre_amg(ctx.device().name, kind));
#endif
#ifdef WITH_AMGX
    add_peers(name, system, amgx_amg(ctx.device().name, kind));
#endif
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    return bench::run_on_folder(argc, argv, bench::add_system);
}
