// Usage: sparsecl_collection FOLDER
// Solves each of the folder's square matrices that has values, with b = ones, by solve() and by
// Eigen. Prints a table for the manual.
#include "peers/eigen_solvers.hpp"

#include <sparsecl/sparsecl.hpp>
#include <tool/inputs.hpp>

#include <future>
#include <iomanip>
#include <set>
#include <sstream>

namespace {

namespace scl = sparsecl;

/// A row of the table, whose last columns are found on another thread.
template <class Value>
std::future<std::string> compare(const scl::context& ctx, const std::string& name,
                                 scl::host_csr<Value> host) {
    const scl::csr_matrix a(ctx, host);
    const scl::vector b(ctx, std::vector<Value>(a.rows(), 1));
    scl::vector<Value> x(ctx, a.rows());
    const scl::solve_options options;
    const scl::solve_report ours = scl::solve(a, b, x, options);
    const scl::settings method(ours.method);

    return std::async(std::launch::async, [=, host = std::move(host)] {
        const bench::eigen_outcome theirs = bench::best_of_eigen(
            host, options.tolerance, static_cast<Eigen::Index>(options.max_iterations));
        std::ostringstream row;
        row << "| " << name << " | " << host.rows << " | " << method.get("solver").value_or("")
            << ", " << method.get("precond").value_or("") << std::scientific
            << std::setprecision(1);
        const auto add = [&](auto iterations, double residual, std::string_view failure) {
            row << " | " << iterations << " | " << residual;
            if (!(residual <= options.tolerance)) row << " (**" << failure << "**)";
        };
        add(ours.iterations, ours.residual, to_string(ours.status));
        row << " | " << theirs.method;
        add(theirs.iterations, theirs.residual, "failed");
        return row.str() + " |\n";
    });
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("Usage: sparsecl_collection FOLDER");
    const scl::context ctx;
    std::vector<std::future<std::string>> rows;
    for (const auto& path :
         std::set<std::filesystem::path>(std::filesystem::directory_iterator(argv[1]), {})) {
        const std::string file = path.filename().string();
        if (!file.ends_with(".mtx") && !file.ends_with(".mtx.gz")) continue;
        tool::open_file given(path.string());
        const auto add = [&](auto host) {
            if (host.rows == host.cols)
                rows.push_back(compare(ctx, file.substr(0, file.rfind(".mtx")), std::move(host)));
        };
        if (given.reader.is_pattern()) continue;
        given.reader.is_complex() ? add(given.reader.read_csr<std::complex<double>, std::int32_t>())
                                  : add(given.reader.read_csr<double, std::int32_t>());
    }
    std::cout
        << ctx.device().name << ".\n\n"
        << "| Matrix | Rows | sparsecl | Iterations | Residual | Eigen | Iterations | Residual |\n"
        << "| --- | ---: | --- | ---: | --- | --- | ---: | --- |\n";
    for (auto& row : rows) std::cout << row.get();
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
