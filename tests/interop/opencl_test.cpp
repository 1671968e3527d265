// A user's own buffers, queues and host arrays.
#include "shim/shim.hpp"
#include "support/systems.hpp"

using scl::detail::handle;
using test::context;

namespace {

template <class T>
handle<cl_mem> their_buffer(std::vector<T> values, cl_mem_flags flags = CL_MEM_READ_WRITE,
                            const scl::context& ctx = context()) {
    return scl::detail::create("a buffer", clCreateBuffer, scl::opencl_context(ctx),
                               flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
                               values.data());
}

std::vector<double> read(cl_command_queue queue, cl_mem memory, std::size_t count,
                         cl_event after = nullptr) {
    std::vector<double> values(count);
    REQUIRE(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, count * sizeof(double), values.data(),
                                after != nullptr ? 1 : 0, after != nullptr ? &after : nullptr,
                                nullptr) == CL_SUCCESS);
    return values;
}

} // namespace

TEST_CASE("a user's buffers are solved in place, and stay theirs", "[device]") {
    const auto offsets =
        their_buffer<std::int32_t>({0, 2, 3}, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS);
    const auto columns = their_buffer<std::int32_t>({0, 1, 1, 99}, CL_MEM_READ_ONLY);
    const auto values = their_buffer<double>({2, 1, 4});
    const auto b = their_buffer<double>({4, 8}, CL_MEM_READ_ONLY);
    const auto x = their_buffer<double>({0, 0, 7});
    {
        const auto a =
            scl::wrap_csr<double>(context(), 2, 2, 3, {offsets.get(), columns.get(), values.get()});
        auto ours = scl::wrap_vector<double>(context(), x.get(), 2);
        const auto right = scl::wrap_vector<const double>(context(), b.get(), 2);
        CHECK(scl::gmres(a, right, ours).converged());
        CHECK(test::distance<double>(read(context().queue(), x.get(), 3),
                                     test::eigen(std::vector{1., 2., 7.})) < 1e-9);
        CHECK(scl::buffers_of(a).values == values.get());

        scl::multiply(scl::transposed(a), right, ours);
        scl::fill(scl::wrap_vector<double>(context(), values.get(), 3), 1);
        scl::multiply(scl::transposed(a), right, ours);
    }
    CHECK(read(context().queue(), x.get(), 3) == std::vector{4., 12., 7.});

    const auto dense = scl::wrap_dense<double>(context(), x.get(), 1, 3, scl::layout::column_major);
    const scl::dense_buffer part = scl::buffer_of(dense.view(0, 1, 1, 2));
    CHECK((part.memory == x.get() && part.offset == 1 && part.pitch == 1));
    CHECK(dense.row(0).to_host() == std::vector{4., 12., 7.});
}

TEMPLATE_LIST_TEST_CASE("a user's queue and buffers serve in every type, and are let go of",
                        "[solver][pitfalls]", test::solver_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    cl_command_queue queue = context().queue();
    const std::ptrdiff_t handles = shim::held().handles;
    {
        const auto offsets = their_buffer<index>({0, 1, 2});
        const auto columns = their_buffer<index>({0, 1});
        const auto values = their_buffer<value>({2, 2});
        const auto b = their_buffer<value>({4, 8});
        const auto x = their_buffer<value>({0, 0});
        const scl::context ctx(queue);
        const auto a =
            scl::wrap_csr<value, index>(ctx, 2, 2, 2, {offsets.get(), columns.get(), values.get()});
        auto ours = scl::wrap_vector<value>(ctx, x.get(), 2);
        CHECK(scl::cg(a, scl::wrap_vector<const value>(ctx, b.get(), 2), ours).converged());
        CHECK(scl::wrap_vector<value>(ctx, x.get(), 2).to_host() == std::vector<value>{2, 4});
    }
    CHECK(shim::held().handles == handles);
}

TEST_CASE("a sub-buffer may overlap its parent", "[device]") {
    constexpr std::size_t n = 50'000;
    constexpr std::size_t shift = 512;
    const auto host = test::random(1).values<double>(n + shift);
    const auto whole = their_buffer(host);
    const cl_buffer_region region{shift * sizeof(double), n * sizeof(double)};
    const auto later =
        scl::detail::create("a sub-buffer", clCreateSubBuffer, whole.get(), cl_mem_flags{0},
                            cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
    auto y = scl::wrap_vector<double>(context(), later.get(), n);
    scl::copy(scl::wrap_vector<double>(context(), whole.get(), n), y);
    CHECK((y.to_host() == std::vector(host.begin(), host.begin() + n)));
}

TEST_CASE("events order another queue against ours", "[device]") {
    const auto theirs =
        scl::detail::create_queue(scl::opencl_context(context()), context().device().id, 0);
    auto a = test::on_device(test::sparse<double>({{0, 1}, {0, 0}}));
    scl::vector<double> x(context(), {3, 0});
    scl::vector<double> y(context(), 2);
    scl::multiply(scl::transposed(a), x, y);
    context().finish();

    const auto gate =
        scl::detail::create("an event", clCreateUserEvent, scl::opencl_context(context()));
    const double five = 5;
    cl_event opened = gate.get();
    cl_event filled = nullptr;
    REQUIRE(clEnqueueFillBuffer(theirs.get(), scl::buffers_of(a).values, &five, sizeof(five), 0,
                                sizeof(five), 1, &opened, &filled) == CL_SUCCESS);
    scl::wait_for_event(context(), handle(filled).get());
    scl::multiply(scl::transposed(a), x, y);
    const scl::event done = scl::record_event(context());
    clSetUserEventStatus(opened, CL_COMPLETE);
    CHECK(read(theirs.get(), scl::buffer_of(y).memory, 2, done.get()) == std::vector{0., 15.});
    CHECK_REFUSED(scl::invalid_argument, "another OpenCL context",
                  scl::wait_for_event(scl::context(), done.get()));
}

TEST_CASE("buffers that do not hold a matrix are refused", "[device][small]") {
    const auto values = their_buffer<double>({1, 2, 3}, CL_MEM_READ_ONLY);
    const auto wrap = [&](const std::vector<std::int64_t>& offsets,
                          const std::vector<std::int64_t>& columns) {
        return scl::wrap_csr<double, std::int64_t>(
            context(), 3, 3, 3,
            {their_buffer(offsets).get(), their_buffer(columns).get(), values.get()});
    };
    using scl::invalid_argument;
    CHECK_REFUSED(invalid_argument, "not from 1 to 4", wrap({1, 2, 3, 4}, {1, 2, 3}));
    CHECK_REFUSED(invalid_argument, "decrease at row 1", wrap({0, 9, 2, 3}, {0, 1, 2}));
    CHECK_REFUSED(invalid_argument, "decrease", wrap({0, -1, 2, 3}, {0, 1, 2}));
    CHECK_REFUSED(invalid_argument, "is -2, outside", wrap({0, 1, 2, 3}, {0, -2, 2}));
    CHECK_REFUSED(invalid_argument, "row 2 are not sorted", wrap({0, 1, 1, 3}, {2, 1, 1}));
    CHECK_REFUSED(scl::dimension_error, "has 16 bytes, and needs 24", wrap({0, 1, 2, 3}, {0, 1}));

    auto a = wrap({0, 1, 1, 3}, {2, 0, 1});
    CHECK_REFUSED(invalid_argument, "READ_ONLY", a.set_values(std::vector(3, 0.0)));
    CHECK_REFUSED(invalid_argument, "READ_ONLY",
                  scl::scale_rows(scl::vector<double>(context(), 3), a));
    a.clone().set_values(std::vector(3, 0.0));
    CHECK(a.to_host().values == std::vector{1., 2., 3.});
    CHECK_REFUSED(invalid_argument, "const value type",
                  scl::wrap_vector<double>(context(), values.get(), 3));
    CHECK_REFUSED(invalid_argument, "is null", scl::wrap_vector<double>(context(), nullptr, 1));
    CHECK_REFUSED(
        invalid_argument, "WRITE_ONLY",
        scl::wrap_vector<double>(context(), their_buffer<double>({1}, CL_MEM_WRITE_ONLY).get(), 1));
    CHECK_REFUSED(invalid_argument, "another OpenCL context",
                  scl::wrap_vector<const double>(scl::context(), values.get(), 1));
    CHECK(scl::wrap_vector<double>(context(), nullptr, 0).size() == 0);
}

TEST_CASE("host arrays may hold one triangle", "[host]") {
    using value = test::complex_double;
    using enum scl::symmetry;
    const auto whole = [](const std::vector<value>& values, const scl::compressed_options& options,
                          const std::vector<int>& indices = {0, 1, 2}) {
        return scl::from_compressed(3, 3, std::vector{0, 2, 3, 3}, indices, values, options);
    };
    const value z(1, 2);
    CHECK((whole({5, z, 3}, {.mirror = symmetric}) ==
           test::sparse<value>({{5, z, 0}, {z, 0, 3}, {0, 3, 0}})));
    CHECK((whole({5, z, 3}, {.order = scl::layout::column_major, .mirror = hermitian}) ==
           test::sparse<value>({{5, std::conj(z), 0}, {z, 0, 3}, {0, 3, 0}})));
    CHECK((whole({5, z, 3}, {.mirror = skew}, {2, 1, 2}) ==
           test::sparse<value>({{0, z, 5}, {-z, 0, 3}, {-5, -3, 0}})));

    using scl::invalid_argument;
    CHECK_REFUSED(invalid_argument, "element 2 of the indices lies in the other",
                  whole({1, 1, 1}, {.mirror = symmetric}, {0, 1, 0}));
    CHECK_REFUSED(invalid_argument, "must be zero", whole({1, 1, 1}, {.mirror = skew}));
    CHECK_REFUSED(invalid_argument, "must be real", whole({z, 1, 1}, {.mirror = hermitian}));
    const auto one_entry = [](std::size_t cols, int number) {
        return scl::from_compressed(2, cols, std::vector{0, 1, 1}, std::vector{1},
                                    std::vector{number}, {.mirror = skew});
    };
    CHECK_REFUSED(scl::dimension_error, "not square", one_entry(3, 1));
    CHECK_REFUSED(scl::overflow_error, "mirror image", one_entry(2, INT32_MIN));
}

TEST_CASE("host arrays may be 1-based, by columns, and of any integer type", "[host]") {
    const auto expected = test::sparse<double, std::int64_t>({{1, 0, 2}, {0, 0, 7}});
    const std::vector<unsigned short> offsets{1, 2, 2, 5};
    const std::array<long long, 4> rows{1, 2, 1, 2};
    const std::vector values{1., 3., 2., 4.};
    const scl::compressed_options fortran{.base = 1, .order = scl::layout::column_major};
    CHECK((scl::from_compressed<std::int64_t>(2, 3, offsets, rows, values, fortran) == expected));

    using scl::invalid_argument;
    CHECK_REFUSED(scl::dimension_error, "3 offsets",
                  scl::from_compressed(2, 3, offsets, rows, values));
    CHECK_REFUSED(invalid_argument, "cannot go from 1 to 5",
                  scl::from_compressed(3, 3, offsets, rows, values));
    CHECK_REFUSED(invalid_argument, "element 1 of the indices is 2",
                  scl::from_compressed(1, 3, offsets, rows, values, fortran));
    CHECK_REFUSED(invalid_argument, "decrease",
                  scl::from_compressed(2, 3, std::vector{1, 3, 2, 5}, rows, values, fortran));
    CHECK_REFUSED(invalid_argument, "is 4294967297",
                  scl::from_compressed(2, 3, offsets,
                                       std::vector<std::int64_t>{1, 2, 1, 0x100000001}, values,
                                       fortran));
}
