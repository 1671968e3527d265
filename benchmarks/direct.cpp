// Usage: sparsecl_direct [Google Benchmark's options] FOLDER
// The direct solvers, on the systems that meshes/write.py left in the folder.
#include "mesh_files.hpp"

#include <sparsecl/opencl/context_state.hpp>

namespace bench {
namespace {

template <class Factors>
class ours final : public direct_peer {
public:
    ours(const scl::context& ctx, const mesh_system& system)
        : system_(&system), a_(ctx, system.a), b_(ctx, system.b), x_(ctx, system.a.rows) {}

    /// Also what the matrix has learnt of itself.
    void forget() override {
        factors_.reset();
        a_ = {a_.context(), system_->a};
        a_.context().finish();
        held_before_ = pool().lent_bytes();
        pool().take_recent_peak();
    }
    void start() override { factors_.emplace(a_); }
    void factorise_again() override { factors_.value().refresh(a_); }
    void solve() override {
        require(factors_.value().solve(b_, x_).converged(), "the solve failed");
    }
    [[nodiscard]] std::vector<double> result() const override { return x_.to_host(); }
    [[nodiscard]] double entries() const override { return static_cast<double>(summary().entries); }
    [[nodiscard]] scl::factor_summary summary() const { return factors_.value().summary(); }

    /// Since forget().
    [[nodiscard]] std::size_t peak_bytes() const {
        return pool().take_recent_peak() - held_before_;
    }

private:
    [[nodiscard]] scl::detail::scratch_pool& pool() const {
        return scl::detail::state_of(a_.context()).pool;
    }

    const mesh_system* system_;
    scl::csr_matrix<double> a_;
    scl::vector<double> b_;
    scl::vector<double> x_;
    std::optional<Factors> factors_;
    std::size_t held_before_ = 0;
};

/// |b - A x| / (|A| |x| + |b|) in the infinity norm. A result that is far from rounding is refused.
double backward_error(const mesh_system& system, const std::vector<double>& x) {
    const problem<double> a = problem_of(system.a, x);
    const std::vector<double> product = a.product();
    std::array<double, 4> norms{};
    for (std::size_t i = 0; i < a.rows; ++i) {
        double row = 0;
        for (std::size_t k = a.begin(i); k < a.begin(i + 1); ++k) row += std::abs(a.values[k]);
        const std::array own{system.b[i] - product[i], row, x[i], system.b[i]};
        if (!std::isfinite(own[0])) throw refusal("its result is not finite");
        for (std::size_t k = 0; k < 4; ++k) norms[k] = std::max(norms[k], std::abs(own[k]));
    }
    const double error = norms[0] / (norms[1] * norms[2] + norms[3]);
    if (error > 1e-10) throw refusal("its backward error is above 1e-10");
    return error;
}

void first_answer(direct_peer& solver) {
    solver.start();
    solver.solve();
}

/// `more` may add counters, once the solver has an answer.
template <class Prepare, class More>
void add_steps(const std::string& suffix, const source& system, Prepare prepare, More more) {
    const auto add = [=](const std::string& step, void (*call)(direct_peer&)) {
        add_benchmark("direct-" + step + suffix, "direct", [=] {
            const auto solver = prepare();
            solver->forget();
            first_answer(*solver);
            if (step == "factorise") {
                call(*solver);
                solver->solve();
            }
            timed_call timed{.enqueue = [=] { call(*solver); },
                             .counters = {{"entries", solver->entries()},
                                          {"error", backward_error(system(), solver->result())}}};
            if (step != "first") return timed;
            more(*solver, timed.counters);
            timed.reset = [=] { solver->forget(); };
            return timed;
        });
    };
    add("first", first_answer);
    add("factorise", [](direct_peer& solver) { solver.factorise_again(); });
    add("solve", [](direct_peer& solver) { solver.solve(); });
}

template <class Factors>
void add_ours(const scl::context& ctx, const std::string& name, const source& system) {
    add_steps(
        "/" + name + "/sparsecl", system,
        [=] { return std::make_shared<ours<Factors>>(ctx, system()); },
        [](const ours<Factors>& solver, benchmark::UserCounters& counters) {
            const scl::factor_summary summary = solver.summary();
            counters["factor_bytes"] = static_cast<double>(summary.factor_bytes);
            counters["peak_bytes"] = static_cast<double>(solver.peak_bytes());
            counters["operations"] = summary.operations;
        });
}

/// It takes many seconds, and needs no warming.
[[maybe_unused]] void add_host_peer(const std::string& name, const source& system,
                                    const direct_implementation& peer) {
    add_single_run("direct-first/" + name + "/" + peer.name, "direct", [=](const auto& timed) {
        const auto solver = peer.prepare(problem_of(system().a, system().b));
        timed([&] { first_answer(*solver); });
        return benchmark::UserCounters{{"entries", solver->entries()},
                                       {"error", backward_error(system(), solver->result())}};
    });
}

void add_system(const scl::context& ctx, const std::string& name, const system_kind& kind,
                const source& system) {
    if (kind.is_definite)
        add_ours<scl::cholesky<double>>(ctx, name, system);
    else
        add_ours<scl::lu<double>>(ctx, name, system);
#ifdef WITH_CUDSS
    for (const direct_implementation& peer : cudss_direct(ctx.device().name, kind.is_definite))
        add_steps(
            "/" + name + "/" + peer.name, system,
            [=] {
                ctx.release_scratch();
                return peer.prepare(problem_of(system().a, system().b));
            },
            [](const auto&, auto&) {});
#endif
#ifdef WITH_SUITESPARSE
    add_host_peer(name, system, suitesparse_direct(kind.is_definite));
#endif
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    return bench::run_on_folder(argc, argv, bench::add_system);
}
