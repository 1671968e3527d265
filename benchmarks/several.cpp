// Usage: sparsecl_several [Google Benchmark's options] FOLDER
// Sixteen right sides, and the lowest modes, of the systems that meshes/write.py left in the
// folder.
#include "mesh_files.hpp"

namespace bench {
namespace {

scl::problem_data<double> data_of(const mesh_system& system) {
    return {.coordinates = system.coordinates ? &*system.coordinates : nullptr};
}

/// The system's own right side, each element times a random number for each column.
class load_cases {
public:
    static constexpr std::size_t count = 16;

    load_cases(const scl::context& ctx, const mesh_system& system)
        : system_(&system), b_(ctx, loads_of(system)), x_(b_.clone()),
          solver_(scl::csr_matrix(ctx, system.a), data_of(system), {}, {.warm_start = false}) {}

    std::vector<scl::solve_report> solve(bool together) {
        if (together) return solver_.solve(b_, x_);
        std::vector<scl::solve_report> reports;
        for (std::size_t j = 0; j < count; ++j)
            reports.push_back(solver_.solve(b_.column(j), x_.column(j)));
        return reports;
    }

    /// Solves, and returns the mean of the iterations.
    double check(bool together) {
        double iterations = 0;
        for (std::size_t j = 0; const scl::solve_report& report : solve(together)) {
            const auto product = problem_of(system_->a, x_.column(j).to_host()).product();
            require(report.converged() &&
                        relative_distance(product, b_.column(j++).to_host()) < 1.1e-8,
                    "a column did not converge: " + report.advice);
            iterations += static_cast<double>(report.iterations);
        }
        return iterations / count;
    }

private:
    /// Column-major, which suits the single solves.
    static scl::host_dense<double> loads_of(const mesh_system& system) {
        const std::size_t rows = system.a.rows;
        scl::host_dense<double> all{rows, count, random_vector<double>(rows * count),
                                    scl::layout::column_major};
        for (std::size_t at = 0; at < all.values.size(); ++at)
            all.values[at] *= system.b[at % rows];
        return all;
    }

    const mesh_system* system_;
    scl::dense_matrix<double> b_;
    scl::dense_matrix<double> x_;
    scl::linear_solver<double> solver_;
};

/// With the set-up, from CSR matrices on the device of which nothing is known yet.
timed_call lowest_modes(const scl::context& ctx, const mesh_system& system, bool has_coordinates) {
    constexpr double tolerance = 1e-6;
    const scl::host_csr<double>& mass = system.mass.value();
    const auto matrices = std::make_shared<std::vector<scl::csr_matrix<double>>>();
    const auto forget = [=, &system, &mass] {
        matrices->clear();
        matrices->emplace_back(ctx, system.a);
        matrices->emplace_back(ctx, mass);
        ctx.finish();
    };
    const auto search = [=,
                         data = has_coordinates ? data_of(system) : scl::problem_data<double>{}] {
        return scl::eigenpairs(matrices->front(), matrices->back(),
                               {.count = 10, .tolerance = tolerance}, data);
    };
    forget();
    const auto modes = search();
    double worst = 0;
    for (std::size_t j = 0; j < modes.values.size(); ++j) {
        const std::vector<double> x = modes.vectors.column(j).to_host();
        std::vector<double> inertia = problem_of(mass, x).product();
        for (double& element : inertia) element *= modes.values[j];
        const double residual = relative_distance(problem_of(system.a, x).product(), inertia);
        require(residual < 1.1 * tolerance, "a mode did not converge");
        worst = std::max(worst, residual);
    }
    return {.enqueue = [=] { (void)search(); },
            .counters = {{"iterations", static_cast<double>(modes.iterations)},
                         {"residual", worst},
                         {"lowest", modes.values.front()},
                         {"highest", modes.values.back()}},
            .reset = forget};
}

void add_system(const scl::context& ctx, const std::string& name, system_kind /*kind*/,
                const source& system) {
    if (name == "black_oil" || name == "oseen" || name == "maxwell" || name == "circuit") return;
    for (const bool together : {false, true})
        add_benchmark("sides16/" + name + (together ? "/sparsecl-together" : "/sparsecl-alone"),
                      "mesh", [=]() -> timed_call {
                          const auto cases = std::make_shared<load_cases>(ctx, system());
                          return {.enqueue = [=] { cases->solve(together); },
                                  .counters = {{"iterations", cases->check(together)}}};
                      });
    if (name != "elasticity") return;
    for (const bool has_coordinates : {true, false})
        add_benchmark("modes10/" + name + (has_coordinates ? "/sparsecl-coordinates" : "/sparsecl"),
                      "mesh", [=] { return lowest_modes(ctx, system(), has_coordinates); });
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    return bench::run_on_folder(argc, argv, bench::add_system);
}
