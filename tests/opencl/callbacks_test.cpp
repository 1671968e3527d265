// What a context tells its user during a call, and the programs that it compiles ahead.
#include "support/files.hpp"
#include "support/systems.hpp"

#include <sparsecl/amg/usual_programs.hpp>

namespace {

struct interruption {};

} // namespace

TEST_CASE("a context tells of each program that it compiles, and of no other", "[opencl]") {
    const scl::device_info device = test::context().device();
    const test::temporary_folder folder;
    const test::scoped_variable cache("SPARSECL_CACHE", folder.path());
    for (const int expected : {1, 0}) {
        const scl::context ctx = test::context_with(device, test::tuning());
        scl::vector<float> x(ctx, 3);
        if (expected != 0) {
            ctx.on_compile([] { throw interruption{}; });
            CHECK_THROWS_AS(scl::fill(x, 2), interruption);
        }
        int told = 0;
        ctx.on_compile([&] { ++told; });
        scl::fill(x, 2);
        scl::fill(x, 3);
        CHECK(told == expected);
        CHECK(x.to_host() == std::vector<float>(3, 3));
    }
}

TEST_CASE("a set-up or a solve can be interrupted at any read, and then done again", "[solver]") {
    const auto a = test::on_device(scl::model_problem<double>("poisson2d:20"));
    const std::vector wanted = test::random(5).values<double>(a.cols());
    scl::vector<double> b(test::context(), a.rows());
    scl::multiply(a, scl::vector(test::context(), wanted), b);
    const scl::linear_solver kept(a);
    int interrupted = 0;
    for (bool is_done = false; !is_done;) {
        scl::vector<double> x(test::context(), a.rows());
        test::context().on_read([left = interrupted]() mutable {
            if (left-- == 0) throw interruption{};
        });
        try {
            is_done = kept.solve(b, x).converged() && scl::linear_solver(a).rows() != 0;
            REQUIRE(is_done);
        } catch (const interruption&) {
            ++interrupted;
        }
        test::context().on_read({});
        CHECK(kept.solve(b, x).converged());
        CHECK(test::distance(x.to_host(), test::eigen(wanted).eval()) < 1e-6);
    }
    CHECK(interrupted > 10);
}

TEST_CASE("the programs that multigrid has compiled ahead are those that it wants", "[amg]") {
    using namespace scl::detail;
    const scl::context ctx = test::context_with(test::context().device(), test::tuning());
    program_cache& programs = state_of(ctx).programs;
    std::vector<program_key> usual;
    for (const auto& [name, block] : {std::pair("poisson3d:9", 1U), {"fem3dof:20", 3U}}) {
        const scl::csr_matrix a(ctx, scl::model_problem<double>(name));
        usual = multigrid::usual_programs(storage_of(a).pattern, tag_of<double>, block);
        const std::future<void> compiling = programs.build_ahead(usual);
        const std::vector wanted = test::random(5).values<double>(a.cols());
        scl::vector<double> b(ctx, a.rows());
        scl::vector<double> x(ctx, a.rows());
        scl::multiply(a, scl::vector(ctx, wanted), b);
        CHECK(scl::solve(a, b, x, "precond=amg precond.precision=single").converged());
        CHECK(test::distance(x.to_host(), test::eigen(wanted).eval()) < 1e-6);
    }
    const auto unused = static_cast<std::size_t>(std::count_if(
        usual.begin(), usual.end(), [&](const program_key& key) { return !programs.has(key); }));
    CHECK(unused <= (test::tuning().has_gpu_shapes() ? 0 : 2)); // the list is a GPU's
    CHECK(programs.builds_from_source() <= programs.keys().size() + unused);
}
