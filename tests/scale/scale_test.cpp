// Large problems and long runs. The hidden cases need a GPU with 80 GB: sparsecl_tests "[scale]"
#include "shim/shim.hpp"
#include "support/systems.hpp"

#include <unistd.h>

namespace {

using wide_matrix = scl::csr_matrix<float, std::int64_t>;

template <class Call>
double seconds_for(Call call) {
    test::context().finish();
    const auto start = std::chrono::steady_clock::now();
    call();
    test::context().finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The Kronecker cube of a tridiagonal matrix. It maps the cube of a vector to the cube of the
/// small product, which gives a closed form at any size.
struct cube {
    cube(std::size_t side, float below, float middle, float above) : line{side, side, {0}, {}, {}} {
        for (std::size_t i = 0; i < side; ++i) {
            for (std::size_t j = i == 0 ? 0 : i - 1; j < std::min(i + 2, side); ++j) {
                line.columns.push_back(static_cast<std::int64_t>(j));
                line.values.push_back(j < i ? below : j == i ? middle : above);
            }
            line.row_offsets.push_back(static_cast<std::int64_t>(line.nnz()));
        }
    }
    [[nodiscard]] wide_matrix matrix() const {
        const wide_matrix small = test::on_device(line);
        return scl::kronecker(scl::kronecker(small, small), small);
    }
    static std::vector<float> of(const test::eigen_vector<float>& v) {
        std::vector<float> all;
        for (const float a : v)
            for (const float b : v)
                for (const float c : v) all.push_back(a * b * c);
        return all;
    }

    scl::host_csr<float, std::int64_t> line;
};

void check_cubes(std::size_t side) {
    const scl::context& ctx = test::context();
    const test::eigen_vector<float> v = test::eigen(test::random(1).values<float>(side));
    const scl::vector x(ctx, cube::of(v));
    scl::vector<float> y(ctx, x.size());
    const auto tell = [&](const char* what, auto call) {
        const double seconds = seconds_for(call);
        std::cout << what << ": " << seconds << " s, peak " << shim::take_peak_bytes()
                  << " bytes\n";
    };
    {
        const cube skewed(side, 1, 3, -2);
        const wide_matrix a = skewed.matrix();
        std::cout << a.rows() << " rows, " << a.nnz() << " entries\n";
        scl::multiply(a, x, y);
        tell("SpMV", [&] { scl::multiply(a, x, y); });
        CHECK((y.to_host() == cube::of(test::eigen(skewed.line) * v)));
        tell("first transposed product", [&] { scl::multiply(scl::transposed(a), x, y); });
        CHECK((y.to_host() == cube::of(test::eigen(skewed.line).transpose() * v)));
    }
    ctx.release_scratch();
    shim::take_peak_bytes();
    const cube definite(side, 1, 4, 1);
    const wide_matrix a = definite.matrix();
    const scl::vector b(ctx, cube::of(test::eigen(definite.line) * v));
    scl::solve_report report;
    for (const char* which : {"first CG", "CG"})
        tell(which, [&] { report = scl::cg(a, b, y, {.tolerance = 1e-5, .warm_start = false}); });
    std::cout << report.iterations << " iterations to " << report.residual << '\n';
    CHECK(report.converged());
    scl::axpby(-1, x, 1, y);
    CHECK(scl::norm2(y) < 27e-5F * scl::norm2(x)); // the condition number is below 27
}

std::size_t resident_bytes() {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

/// Each step has new values, a refreshed layout and a solve, and each tenth a refreshed AMG.
void check_flat_memory(std::size_t steps) {
    const auto host = scl::model_problem<double>("poisson2d:12");
    auto a = test::on_device(host);
    auto fast = scl::optimize(a);
    scl::amg m(a);
    const scl::vector b(a.context(), std::vector(a.rows(), 1.0));
    const auto run = [&](std::size_t count) {
        for (std::size_t step = 0; step < count; ++step) {
            const double factor = 1 + static_cast<double>(step % 7);
            a.set_values(test::to_std<double>(factor * test::eigen(host.values)));
            fast.refresh(a);
            if (step % 10 == 0) m.refresh(a);
            scl::vector<double> x(a.context(), a.rows());
            if (!scl::cg(fast, b, x, m, {.tolerance = 1e-2}).converged()) FAIL("step " << step);
        }
        return std::pair(shim::held(), resident_bytes());
    };
    const auto [device_before, host_before] = run(std::min<std::size_t>(steps, 1000));
    const auto [device_after, host_after] = run(steps);
    std::cout << steps << " steps: device " << device_before.bytes << " to " << device_after.bytes
              << " bytes, host " << host_before << " to " << host_after << '\n';
    CHECK(device_after.handles == device_before.handles);
    CHECK(device_after.bytes == device_before.bytes);
    CHECK(host_after < host_before + (1U << 20U));
}

struct cost {
    double seconds = HUGE_VAL;
    double bytes = 0;
};

/// Each try has a pattern of its own, so that no analysis is kept from the last.
cost cost_of(const scl::csr_matrix<double>& original,
             const std::function<void(const scl::csr_matrix<double>&)>& operation) {
    cost best;
    for (int attempt = 0; attempt < 4; ++attempt) {
        const auto a = scl::submatrix(original, 0, 0, original.rows(), original.cols());
        a.context().release_scratch();
        shim::take_peak_bytes();
        const std::size_t before = shim::held().bytes;
        best.seconds = std::min(best.seconds, seconds_for([&] { operation(a); }));
        best.bytes = static_cast<double>(shim::take_peak_bytes() - before);
    }
    return best;
}

} // namespace

TEST_CASE("Kronecker cubes meet their closed forms", "[algebra]") {
    check_cubes(9);
}

TEST_CASE("a few time steps leave memory flat", "[amg]") {
    check_flat_memory(100);
}

TEST_CASE("more than 2^31 entries are multiplied, transposed and solved", "[.scale]") {
    check_cubes(431);
}

TEST_CASE("a buffer of more than 4 GiB is cleared to its end", "[.scale]") {
    using namespace scl::detail;
    const buffer large = buffer::allocate(test::context(), tag_of<double>, 600'000'001);
    fill_range(strided::whole(large), scalar(1.0));
    large.set_to_zero();
    CHECK(euclidean_norm(strided::whole(large)) == 0);
}

TEST_CASE("100,000 time steps leave memory flat", "[.scale]") {
    check_flat_memory(100'000);
}

TEST_CASE("time and memory grow linearly over a tenfold size", "[.scale]") {
    using matrix = scl::csr_matrix<double>;
    const scl::context& ctx = test::context();
    const matrix small(ctx, scl::model_problem<double>("poisson3d:100"));
    const matrix large(ctx, scl::model_problem<double>("poisson3d:216"));
    const double growth = static_cast<double>(large.nnz()) / static_cast<double>(small.nnz());
    const auto check = [&](const char* name, const std::function<void(const matrix&)>& operation) {
        const cost before = cost_of(small, operation);
        const cost after = cost_of(large, operation);
        std::cout << name << ": " << before.seconds << " to " << after.seconds << " s, "
                  << before.bytes << " to " << after.bytes << " bytes\n";
        INFO(name);
        CHECK(after.seconds < 1.5 * growth * before.seconds); // the small one gains from the cache
        CHECK(after.bytes < 1.15 * growth * before.bytes);
    };
    const auto ones = [&](const matrix& a) {
        scl::vector<double> x(ctx, a.rows());
        scl::fill(x, 1);
        return x;
    };
    const auto solved = [&](const auto& solver, const matrix& a) {
        solver(a, ones(a), ones(a), {.tolerance = 0, .max_iterations = 30});
    };
    check("SpMV", [&](const matrix& a) { scl::multiply(a, ones(a), ones(a)); });
    check("SpMM", [&](const matrix& a) {
        scl::dense_matrix<double> c(ctx, a.rows(), 8);
        scl::multiply(a, c.clone(), c);
    });
    check("HYB", [](const matrix& a) { (void)scl::hyb_matrix(a); });
    check("optimize", [](const matrix& a) { (void)scl::optimize(a); });
    check("transpose", [](const matrix& a) { (void)scl::transpose(a); });
    check("add", [](const matrix& a) { (void)scl::add(a, a); });
    check("SpGEMM", [](const matrix& a) { (void)scl::multiply(a, a); });
    check("triangular solve", [&](const matrix& a) {
        scl::triangular_solver(a, scl::triangle::lower).solve(ones(a), ones(a));
    });
    check("ILU(0)", [](const matrix& a) { (void)scl::ilu0(a); });
    check("colouring", [](const matrix& a) { (void)scl::colour_rows(a); });
    check("AMG", [](const matrix& a) { (void)scl::amg(a); });
    check("CG", [&](const matrix& a) { solved(scl::cg, a); });
    check("GMRES", [&](const matrix& a) { solved(scl::gmres, a); });
    check("BFS", [](const matrix& a) { (void)scl::bfs(a, 0); });
    check("components", [](const matrix& a) { (void)scl::connected_components(a); });
}
