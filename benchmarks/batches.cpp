// Usage: sparsecl_batches [Google Benchmark's options]
// Many small systems, each to a residual of 1e-8: as a batch, and stacked into one system.
#include "harness.hpp"

#include <iostream>

namespace bench {
namespace {

constexpr double tolerance = 1e-8;

/// Implicit steps of diffusion on one grid. Each system has conductances of its own, from 0.5
/// to 1.5, and a mass term of its own, from 0.01 to 1.
class stacked_systems {
public:
    stacked_systems(const std::array<int, 3>& sides, std::size_t systems)
        : count(systems), pattern(grid_of(sides)),
          b(random_vector<double>(systems * pattern.rows)) {
        scl::detail::models::random_stream random(1);
        a.rows = a.cols = b.size();
        for (std::size_t s = 0; s < count; ++s) {
            const double mass = std::pow(0.01, random.uniform());
            std::vector<double> halves(pattern.rows);
            for (double& half : halves) half = (0.5 + random.uniform()) / 2;
            for (std::size_t i = 0; i < pattern.rows; ++i)
                add_row(s * pattern.rows, i, mass, halves);
        }
    }

    /// The largest relative residual of any one system.
    [[nodiscard]] double worst_residual(const std::vector<double>& x) const {
        const std::vector<double> product = problem_of(a, x).product();
        const auto rows = static_cast<std::ptrdiff_t>(pattern.rows);
        double worst = 0;
        for (std::ptrdiff_t first = 0; first < std::ssize(b); first += rows) {
            const auto part = [&](const std::vector<double>& all) {
                return std::vector(all.begin() + first, all.begin() + first + rows);
            };
            const double residual = relative_distance(part(product), part(b));
            worst = residual <= worst ? worst : residual;
        }
        return worst;
    }

    std::size_t count;
    scl::host_csr<double> pattern;
    std::vector<double> b;
    scl::host_csr<double> a;

private:
    static scl::host_csr<double> grid_of(const std::array<int, 3>& sides) {
        std::vector<scl::detail::triplet<double, int>> entries;
        const int rows = sides[0] * sides[1] * sides[2];
        for (int i = 0; i < rows; ++i) {
            entries.push_back({i, i, 1});
            for (int step = 1; const int side : sides) {
                if (i / step % side != 0)
                    entries.insert(entries.end(), {{i, i - step, 1}, {i - step, i, 1}});
                step *= side;
            }
        }
        return scl::detail::assemble(static_cast<std::size_t>(rows), static_cast<std::size_t>(rows),
                                     entries);
    }

    void add_row(std::size_t first, std::size_t i, double mass, const std::vector<double>& halves) {
        std::size_t diagonal = 0;
        for (auto k = pattern.row_offsets[i]; k < pattern.row_offsets[i + 1]; ++k) {
            const auto j = static_cast<std::size_t>(pattern.columns[static_cast<std::size_t>(k)]);
            if (j == i) diagonal = a.values.size();
            a.columns.push_back(static_cast<int>(first + j));
            a.values.push_back(j == i ? 0 : -halves[i] - halves[j]);
            mass -= a.values.back();
        }
        a.values[diagonal] = mass;
        a.row_offsets.push_back(static_cast<int>(a.values.size()));
    }
};

/// From new values, and with the reports on the host.
timed_call as_batch(const scl::context& ctx, const stacked_systems& systems, const char* settings) {
    const scl::batch_solver many(scl::csr_matrix(ctx, systems.pattern), systems.count, settings,
                                 {.warm_start = false});
    const auto values = std::make_shared<scl::vector<double>>(ctx, systems.a.values);
    const auto b = std::make_shared<scl::vector<double>>(ctx, systems.b);
    const auto x = std::make_shared<scl::vector<double>>(ctx, b->size());
    double iterations = 0;
    for (const scl::batch_report& report : many.solve(*values, *b, *x))
        iterations += report.iterations;
    require(systems.worst_residual(x->to_host()) < 1.01 * tolerance, "a system did not converge");
    return {.enqueue = [=] { many.solve(*values, *b, *x); },
            .counters = {{"iterations", iterations / static_cast<double>(systems.count)}}};
}

/// Without its set-up, and to the loosest tolerance that leaves every system accurate enough.
timed_call as_one(const scl::context& ctx, const stacked_systems& systems, const char* settings) {
    const scl::csr_matrix a(ctx, systems.a);
    const auto b = std::make_shared<scl::vector<double>>(ctx, systems.b);
    const auto x = std::make_shared<scl::vector<double>>(ctx, b->size());
    for (int halvings = 0; halvings < 20; ++halvings) {
        const scl::linear_solver solver(
            a, settings, {.tolerance = std::ldexp(tolerance, -halvings), .warm_start = false});
        const scl::solve_report report = solver.solve(*b, *x);
        if (systems.worst_residual(x->to_host()) < 1.01 * tolerance)
            return {.enqueue = [=] { solver.solve(*b, *x); },
                    .counters = {{"iterations", static_cast<double>(report.iterations)}}};
    }
    throw refusal("some system does not converge");
}

void add_batch(const scl::context& ctx, const std::string& name, const std::array<int, 3>& sides,
               std::size_t count) {
    const auto add = [&](const char* implementation, auto prepare, const char* settings) {
        add_benchmark("batch/" + name + "/" + implementation, "batch", [=] {
            return prepare(
                ctx,
                operands_named<stacked_systems>(
                    name, [&] { return std::make_shared<stacked_systems>(sides, count); }),
                settings);
        });
    };
    add("sparsecl-default", as_batch, "");
    add("sparsecl-cg-jacobi", as_batch, "solver=cg precond=jacobi");
    add("sparsecl-cg-ilu0", as_batch, "solver=cg precond=ilu0");
    add("sparsecl-bicgstab-jacobi", as_batch, "solver=bicgstab precond=jacobi");
    add("stacked-default", as_one, "");
    add("stacked-cg-jacobi", as_one, "solver=cg precond=jacobi");
    add("stacked-bicgstab-jacobi", as_one, "solver=bicgstab precond=jacobi");
}

} // namespace
} // namespace bench

int main(int argc, char** argv) try {
    const sparsecl::context ctx = bench::start_run(argc, argv);
    bench::add_batch(ctx, "100000x32", {4, 8, 1}, 100'000);
    bench::add_batch(ctx, "5000x1000", {10, 10, 10}, 5'000);
    return bench::finish_run();
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
