// Profiles of kernels and scopes, and dumps of the generated sources.
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/values.hpp"

#include <sparsecl/sparsecl.hpp>

using test::check_contains;

namespace {

scl::profile_entry named(const std::vector<scl::profile_entry>& entries, const std::string& name) {
    for (const scl::profile_entry& entry : entries)
        if (entry.name == name) return entry;
    return {};
}

} // namespace

TEST_CASE("a profile counts kernels within their scopes", "[opencl]") {
    const scl::context ctx;
    cl_command_queue queue = ctx.queue();
    scl::vector<float> x(ctx, 100'000);
    scl::fill(x, 1);
    CHECK(scl::profile(ctx).kernels.empty());

    scl::start_profiling(ctx);
    for (int step = 0; step < 300; ++step) {
        const scl::profile_scope outer(ctx, "step");
        scl::map({"more", "x + 1"}, x, x);
        const scl::profile_scope inner(ctx, "scale");
        scl::axpby(0, x, 1, x);
    }
    CHECK(x.to_host().back() == 301);
    const scl::profile_report report = scl::stop_profiling(ctx);
    const auto map = named(report.kernels, "map_elements: more");
    const auto axpby = named(report.kernels, "axpby");
    const auto step = named(report.scopes, "step");
    const auto scale = named(report.scopes, "step/scale");
    for (const auto& entry : {map, axpby, step, scale})
        CHECK((entry.count == 300 && entry.device_seconds > 0));
    CHECK(named(report.kernels, "clEnqueueReadBuffer").count == 1);
    CHECK(std::abs(scale.device_seconds - axpby.device_seconds) < 1e-9);
    CHECK(std::abs(step.device_seconds - axpby.device_seconds - map.device_seconds) < 1e-9);
    CHECK(step.host_seconds > scale.host_seconds);
    check_contains(report.table(), "  step/scale\n");

    scl::fill(x, 2);
    CHECK(scl::profile(ctx).kernels.empty());
    CHECK(ctx.queue() == queue);
}

TEST_CASE("scopes may close in any order", "[opencl]") {
    const scl::context ctx;
    scl::start_profiling(ctx);
    auto scope = std::make_unique<scl::profile_scope>(ctx, "a");
    scope = std::make_unique<scl::profile_scope>(ctx, "b");
    scope.reset();
    scope = std::make_unique<scl::profile_scope>(ctx, "c");
    CHECK(scl::profile(ctx).scopes.back().name == "c");
}

TEST_CASE("names stay text in a table and in a trace", "[opencl]") {
    const scl::context ctx;
    scl::start_profiling(ctx);
    { const scl::profile_scope scope(ctx, std::string("a\"b\\c\n\0é", 9)); }
    const scl::profile_scope outlives_the_profile(ctx, "open");
    const scl::profile_report report = scl::stop_profiling(ctx);
    check_contains(report.chrome_trace(), R"("name":"a\u0022b\u005cc\u000a\u0000é"})");
    check_contains(report.table(), "a\"b\\c??é\n");
}

TEST_CASE("the environment asks for a profile and for the sources", "[opencl]") {
    const test::temporary_folder folder;
    {
        const test::scoped_variable profile("SPARSECL_PROFILING", folder / "run.json");
        const test::scoped_variable dump("SPARSECL_DUMP", folder / "sources");
        const scl::context ctx;
        const scl::csr_matrix a(ctx, test::sparse<float>({{2, 1}, {1, 2}}));
        scl::vector<float> x(ctx, {1, 2});
        CHECK(scl::cg(a, x.clone(), x).converged());
        CHECK_REFUSED(scl::build_error, "x +", scl::map({"bad", "x +"}, x));
    }
    check_contains(test::read_text(folder / "run.txt"), "  solve\n");
    check_contains(test::read_text(folder / "run.json"), R"("name":"clEnqueueWriteBuffer")");
    std::string sources;
    for (const auto& path : test::files_in(folder / "sources", ".cl"))
        sources += test::read_text(path);
    check_contains(sources, "\nx +\n");

    const test::scoped_variable nowhere("SPARSECL_PROFILING", folder / "missing" / "run");
    CHECK_REFUSED(scl::io_error, "missing", scl::context());
}

TEST_CASE("sources that were built earlier are dumped too", "[opencl]") {
    const test::temporary_folder folder;
    const scl::context ctx;
    scl::vector<float> x(ctx, 3);
    scl::fill(x, 1);
    scl::dump_sources(ctx, folder.path());
    const auto files = test::files_in(folder.path(), ".cl");
    REQUIRE(files.size() == 1);
    check_contains(test::read_text(*files.begin()), "typedef float value_t;");
    CHECK_REFUSED(scl::io_error, "cannot write", scl::dump_sources(ctx, *files.begin()));
}
