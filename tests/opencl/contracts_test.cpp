// A launch that does not fit its kernel fails, where OpenCL would let it pass.
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/values.hpp"

#include <sparsecl/opencl/launch.hpp>

using namespace scl::detail;

namespace {

constexpr kernel_file helper{.constants = "FACTOR=3",
                             .text = "\nINLINE value_t scaled(value_t x) { return FACTOR * x; }\n"};
constexpr kernel_file setter{.needs = {helper}, .constants = "NEGATED", .text = R"(
    KERNEL void set(global value_t* out, value_t x) {
    #if NEGATED
        x = -x;
    #endif
        if (get_global_id(0) == 0) *out = scaled(x);
    })"};

program_key setter_with(std::string_view constant) {
    return program_key{{setter}, tag_of<float>}.define(constant, 1);
}

/// Its programs come from their source, with the checks on.
scl::context checking_context() {
    const test::scoped_variable cache("SPARSECL_CACHE", "off");
    const test::scoped_variable checks("SPARSECL_CHECK_KERNELS", "1");
    return test::context_with(test::context().device(), test::tuning());
}

} // namespace

TEST_CASE("a launch must give each argument, in its type", "[opencl]") {
    const scl::context ctx = checking_context();
    const program_key program = setter_with("NEGATED");
    const buffer out = buffer::allocate(ctx, tag_of<float>, 1);
    launch(ctx, program, "set", 1, out, scalar(2.F));
    CHECK(out.to_host<float>()[0] == -6);

    CHECK_REFUSED(scl::build_error, "takes 2 arguments, not 1",
                  launch(ctx, program, "set", 1, out));
    CHECK_REFUSED(
        scl::build_error, "argument 0 of the kernel set must be of float, not of int",
        launch(ctx, program, "set", 1, buffer::allocate(ctx, tag_of<int>, 1), scalar(2.F)));
    CHECK_REFUSED(scl::build_error, "argument 1 of the kernel set must be of float, not of int",
                  launch(ctx, program, "set", 1, out, scalar(2)));
}

TEST_CASE("a program's constants are those that its files declare", "[opencl]") {
    const scl::context ctx = checking_context();
    const buffer out = buffer::allocate(ctx, tag_of<float>, 1);
    const auto run = [&](const program_key& program) {
        launch(ctx, program, "set", 1, out, scalar(2.F));
    };
    run(setter_with("NEGATED").define("FACTOR", 5));
    CHECK(out.to_host<float>()[0] == -10);

    CHECK_REFUSED(scl::build_error, "declares the constant NEGATE,", run(setter_with("NEGATE")));
    CHECK_REFUSED(scl::build_error, "not given the constant NEGATED", run(setter_with("FACTOR")));
    static constexpr kernel_file misspelt{
        .constants = "NEGATED",
        .text = "\n#if NEGATD\n#endif\nKERNEL void set(global value_t* out, value_t x) {}"};
    CHECK_REFUSED(scl::build_error, "NEGATD",
                  run(program_key{{misspelt}, tag_of<float>}.define("NEGATED", 1)));
    static constexpr kernel_file resized{
        .text = "\nCHECK_SIZE(float2, 4);\nKERNEL void set(global value_t* out, value_t x) {}"};
    CHECK_REFUSED(scl::build_error, "float2_has_the_hosts_size", run({{resized}, tag_of<float>}));
}
