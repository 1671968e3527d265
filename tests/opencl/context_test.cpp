#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/values.hpp"

#include <sparsecl/dense/vector_operations.hpp>

#include <future>

using namespace scl::detail;

namespace {

scl::device_info pretend(const char* name, const char* platform, bool is_gpu, bool integrated) {
    scl::device_info device;
    device.name = name;
    device.platform = platform;
    device.is_gpu = is_gpu;
    device.shares_host_memory = integrated;
    device.compute_units = integrated ? 96 : 20;
    return device;
}

handle<cl_command_queue> make_queue(cl_command_queue_properties properties) {
    return create_queue(state_of(test::context()).context.get(), test::context().device().id,
                        properties);
}

} // namespace

TEST_CASE("a device is chosen by rank, index or name", "[opencl]") {
    const std::vector all{pretend("Some CPU", "PoCL", false, true),
                          pretend("Iris", "Intel", true, true),
                          pretend("GeForce 4090", "NVIDIA CUDA", true, false)};
    CHECK(select_device(all, "").name == "GeForce 4090");
    CHECK(select_device(std::span(all).first(2), "").name == "Iris");
    std::vector cards{pretend("Intel Arc", "Intel", true, false), all[2]};
    cards[0].compute_units = 512, cards[1].compute_units = 128;
    CHECK(select_device(cards, "").name == "GeForce 4090");
    cards[0].has_fp64 = true;
    CHECK(select_device(cards, "").name == "Intel Arc");
    CHECK(select_device(all, "0").name == "Some CPU");
    CHECK(select_device(all, "iRIS").name == "Iris");
    CHECK(select_device(all, "4090").name == "GeForce 4090");
    CHECK(select_device(all, "pocl").name == "Some CPU");
    CHECK_REFUSED(scl::device_error, "1 (Iris)", select_device(all, "3"));
    CHECK_REFUSED(scl::device_error, "Install", select_device({}, ""));
}

TEST_CASE("the environment chooses the device and the tuning", "[opencl]") {
    const test::scoped_variable name("SPARSECL_DEVICE", test::context().device().name);
    for (const std::string shapes : {"cpu", "gpu"}) {
        const test::scoped_variable tuning("SPARSECL_PROFILE", shapes);
        const scl::context ctx;
        CHECK(ctx.device().name == test::context().device().name);
        CHECK(state_of(ctx).tuning.has_gpu_shapes() == (shapes == "gpu"));
    }
    const test::scoped_variable tuning("SPARSECL_PROFILE", "fast");
    CHECK_REFUSED(scl::invalid_argument, "gpu or cpu", scl::context());
    const test::scoped_variable missing("SPARSECL_DEVICE", "no such device");
    CHECK_REFUSED(scl::device_error, "Set SPARSECL_DEVICE", scl::context());
}

TEST_CASE("a user's queue is adopted and kept alive", "[opencl]") {
    auto queue = make_queue(0);
    const scl::context ctx(queue.get());
    CHECK(ctx.queue() == queue.get());
    queue = {};
    const scl::vector<float> x(ctx, {3, 4});
    CHECK(scl::norm2(x) == 5);

    CHECK_REFUSED(scl::invalid_argument, "null", scl::context(cl_command_queue{}));
    const auto unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    CHECK_REFUSED(scl::invalid_argument, "in-order", scl::context(unordered.get()));
}

TEST_CASE("without fp64, float works and double says what to do", "[opencl]") {
    scl::device_info device = test::context().device();
    device.has_fp64 = false;
    const scl::context ctx = test::context_with(device, test::tuning());
    CHECK(scl::norm1(scl::vector<float>(ctx, {3, -4})) == 7);
    CHECK_REFUSED(scl::device_error, "Use float", scl::vector<double>(ctx, 1));
    CHECK_REFUSED(scl::device_error, "Use float", scl::vector<test::complex_double>(ctx, 0));
}

TEST_CASE("a buffer past the device's limit is refused with both sizes", "[opencl]") {
    const std::size_t limit = test::context().device().max_buffer_bytes;
    CHECK_REFUSED(scl::out_of_memory, join({limit / 4 * 4 + 4, " bytes is more than the ", limit}),
                  scl::vector<float>(test::context(), limit / 4 + 1));
    CHECK_REFUSED(scl::out_of_memory, "bytes",
                  scl::vector<float>(test::context(), std::size_t{1} << 62U));
}

TEST_CASE("the pool reuses blocks and does not hoard them", "[opencl]") {
    const scl::context ctx;
    const scratch_pool& pool = state_of(ctx).pool;
    const auto borrow = [&](std::size_t n) { return buffer::scratch(ctx, tag_of<float>, n); };
    cl_mem first = borrow(1000).memory();
    const buffer again = borrow(900);
    CHECK(again.memory() == first);
    CHECK(borrow(900).memory() != first);
    CHECK(pool.allocations() == 2);

    for (std::size_t n = 2000; n <= 100'000; n += 1000) borrow(n);
    CHECK(pool.idle_bytes() < sizeof(float) * 3 * 100'000);
    ctx.release_scratch();
    CHECK(pool.idle_bytes() == 0);
}

TEST_CASE("objects outlive their context's handle, and contexts are independent", "[opencl]") {
    const auto sum_in_own_context = [](int value) {
        scl::vector<int> x(scl::context(), 1000);
        scl::fill(x, value);
        return scl::dot(x, x);
    };
    auto other = std::async(std::launch::async, sum_in_own_context, 2);
    CHECK(sum_in_own_context(3) == 9000);
    CHECK(other.get() == 4000);

    const scl::vector<int> here(test::context(), 1);
    scl::vector<int> there(scl::context(), 1);
    CHECK_REFUSED(scl::invalid_argument, "different contexts", scl::copy(here, there));
}
