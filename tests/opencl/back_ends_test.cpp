// The back end and the shapes that each kind of GPU gets, and the probe that guards them.
#include "offline/absent_gpus.hpp"
#include "shim/shim.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

#include <sparsecl/dense/vector_operations.hpp>
#include <sparsecl/opencl/probe.hpp>

using namespace scl::detail;

TEST_CASE("each vendor's GPU gets its own sub-groups, and groups that fill it", "[opencl]") {
    const auto [gpu, description] = GENERATE(table<std::string, std::string>(
        {{"gfx90a", "amd, 832 groups of 256, sub-groups of 64, triangles by bounded polling"},
         {"gfx1030", "amd, 320 groups of 256, sub-groups of 32, triangles by bounded polling"},
         {"dg2", "standard, 256 groups of 256, sub-groups of 16, triangles by bounded polling"},
         {"nvidia", "nvidia, 1056 groups of 256, sub-groups of 32, triangles by waiting"},
         {"apple", "portable, 160 groups of 128, sub-groups of 32 through local memory"},
         {"mali", "standard, 160 groups of 128, sub-groups of 16"},
         {"rusticl", "standard, 160 groups of 128, sub-groups of 64"}}));
    test::check_contains(test::tuning_for(gpu).description(), description);

    device_traits largest = test::absent_gpus().at("gfx90a");
    largest.info.compute_units = 304;
    const std::vector<device_tuning> all = tunings_for(largest, {});
    CHECK(all.front().resident_items() == std::size_t{304} * 2048);
    REQUIRE(all.size() == 3);
    CHECK(all[1].chosen_back_end == back_end::standard);
    CHECK(all[2].chosen_back_end == back_end::portable);
}

TEST_CASE("inline PTX goes only to a driver that takes it", "[opencl]") {
    device_traits card = test::absent_gpus().at("nvidia");
    SECTION("PoCL's CUDA device") {
        card.info.platform = "Portable Computing Language";
    }
    SECTION("an old driver") {
        card.info.driver = "460.91.03";
    }
    SECTION("an old card") {
        card.compute_capability = 6;
    }
    CHECK(tunings_for(card, {}).front().chosen_back_end == back_end::portable);
}

TEST_CASE("doubles are not polled for without atomics of their size", "[opencl]") {
    device_traits card = test::absent_gpus().at("apple");
    card.info.has_fp64 = true;
    CHECK(tunings_for(card, {}).front().patience == 0);
}

TEST_CASE("the environment can hold the back end and the groups down", "[opencl]") {
    const test::scoped_variable shapes("SPARSECL_PROFILE", "gpu");
    const test::scoped_variable plain("SPARSECL_BACK_END", "Portable");
    const test::scoped_variable size("SPARSECL_GROUP_SIZE", "24");
    const scl::context ctx;
    CHECK(tuning_of(ctx).chosen_back_end == back_end::portable);
    CHECK(tuning_of(ctx).group_size == 16);
    for (const char* variable : {"SPARSECL_BACK_END", "SPARSECL_GROUP_SIZE"}) {
        const test::scoped_variable wrong(variable, "64 bits");
        CHECK_REFUSED(scl::invalid_argument, variable, scl::context());
    }
}

TEST_CASE("a kernel whose own limit is under the group's size says what to set", "[opencl]") {
    const test::scoped_variable shapes("SPARSECL_PROFILE", "gpu");
    scl::vector<float> x(scl::context(), 10);
    const shim::scoped_limits limits({.kernel_group_size = 4});
    CHECK_REFUSED(scl::device_error, "Set SPARSECL_GROUP_SIZE=4", scl::fill(x, 1));
}

TEST_CASE("the device passes its probes", "[opencl][small]") {
    context_state& state = state_of(test::context());
    CHECK_NOTHROW(require_whole_loops(state));
    CHECK(lanes_work(state));
    if (state.tuning.patience != 0) CHECK(polling_works(state));
}

TEST_CASE("the probe finds a back end's faults, and its verdict is kept", "[opencl]") {
    const test::temporary_folder folder;
    const test::scoped_variable cache("SPARSECL_CACHE", folder.path());
    const test::scoped_variable shapes("SPARSECL_PROFILE", "gpu");
    const test::scoped_variable plain("SPARSECL_BACK_END", "portable");
    SECTION("a wrong shuffle") {
        const shim::scoped_limits fault({.replaced = {"words[from]", "words[from & ~8]"}});
        CHECK_REFUSED(scl::device_error, "wrong results", scl::context());
    }
    SECTION("a wrong ballot") {
        const shim::scoped_limits fault({.replaced = {"k < 8; ++k) votes", "k < 7; ++k) votes"}});
        CHECK_REFUSED(scl::device_error, "wrong results", scl::context());
    }
    SECTION("groups that do not see each other") {
        const shim::scoped_limits fault({.replaced = {"atomic_xchg(to, bits)", "bits"}});
        CHECK(tuning_of(scl::context()).patience == 0);
    }
    SECTION("a sound one") {
        const std::string first = tuning_of(scl::context()).description();
        const shim::fault no_builds(shim::call::build, 0);
        CHECK(tuning_of(scl::context()).description() == first);
        CHECK(!no_builds.has_struck);
    }
}

TEST_CASE("a back end that does not build gives way to the portable one", "[opencl]") {
    const test::scoped_variable shapes("SPARSECL_PROFILE", "gpu");
    const test::scoped_variable from_source("SPARSECL_CACHE", "off");
    const test::scoped_variable best("SPARSECL_BACK_END", "standard");
    const shim::scoped_limits fault(
        {.added_extensions = "cl_intel_subgroups", .replaced = {"#define LANE_BARRIER", "#error"}});
    const scl::context ctx;
    CHECK(tuning_of(ctx).chosen_back_end == back_end::portable);
    CHECK(scl::norm1(scl::vector<float>(ctx, {3, -4})) == 7);
}
