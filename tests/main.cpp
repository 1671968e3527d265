#define CATCH_CONFIG_RUNNER
#include "offline/absent_gpus.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace {

int cut_short = 0;

/// Takes the selected cases that need GPU shapes out of a session that has none, and names them.
/// Returns whether that leaves nothing to run.
bool skips_all(Catch::Session& session) {
    const Catch::Config& config = session.config();
    const auto selected =
        Catch::filterTests(Catch::getAllTestCasesSorted(config), config.testSpec(), config);
    std::size_t skipped = 0;
    for (const auto& each : selected) {
        const Catch::TestCaseInfo& info = each.getTestCaseInfo();
        if (!test::contains(info.tagsAsString(), "[gpu-shapes]") || test::tuning().has_gpu_shapes())
            continue;
        std::cout << "Skipped, as it needs GPU shapes: " << info.name << '\n';
        ++skipped;
    }
    if (skipped == 0) return false;
    const bool are_all = skipped == selected.size();
    Catch::ConfigData without = session.configData();
    without.testsOrTags.emplace_back("~[gpu-shapes]");
    session.useConfigData(without);
    return are_all;
}

} // namespace

// On a device without double precision, a case ends where it first needs that.
CATCH_TRANSLATE_EXCEPTION(const sparsecl::device_error& failure) {
    if (!test::context().device().has_fp64 && test::contains(failure.what(), "no double precision"))
        ++cut_short;
    return failure.what();
}

int main(int argc, char** argv) try {
    constexpr int skipped = 77; // for CTest
    const bool wants_data = argc > 1 && std::string_view(argv[1]).starts_with("[data]");
    if (wants_data && !test::fs::exists(test::data_folder() / "matrices")) {
        std::cout << "Skipped: there is no test data in " << test::data_folder() << '\n';
        return skipped;
    }
    setenv("SPARSECL_CHECK_KERNELS", "1", 0);
    Catch::Session session;
    if (session.applyCommandLine(argc, argv) != 0) return 1;
    const std::string gpu(sparsecl::detail::environment("SPARSECL_TEST_SHAPES_OF"));
    std::vector<sparsecl::context> contexts;
    if (!gpu.empty()) {
        test::kept_contexts = &contexts;
        test::shared_context = std::make_unique<sparsecl::context>(test::context_shaped_like(gpu));
    }
    if (skips_all(session)) return skipped;
    const int failures = session.run();
    test::kept_contexts = nullptr;
    for (const sparsecl::context& ctx : contexts) test::write_programs(ctx, "programs");
    if (cut_short != 0)
        std::cout << "Skipped: " << cut_short << " of these need double precision\n";
    return failures == cut_short ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
