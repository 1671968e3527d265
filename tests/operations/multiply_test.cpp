#include "support/eigen.hpp"
#include "support/formats.hpp"

using test::eigen;
using test::lengths;
using test::skewed;
using kernel = scl::detail::csr_spmv_plan::shape;

namespace {

/// Checks y = A x over NaN, then y = alpha A x + beta y, exactly. Returns the kernel that ran.
template <class Types>
kernel check_product(const lengths& rows, std::size_t cols, std::size_t stride = 1,
                     const scl::context& ctx = test::context()) {
    using value = typename Types::value;
    INFO(rows.size() << " x " << cols << ", stride " << stride);
    test::random random(rows.size() + cols);
    const auto host_a = random.matrix<value, typename Types::index>(rows, cols);
    const auto host_x = random.values<value>(cols);
    const scl::csr_matrix a(ctx, host_a);
    scl::vector<value> x_store(ctx, std::vector(1 + cols * stride, test::poison<value>()));
    scl::vector<value> y_store(ctx, std::vector(2 + rows.size() * stride, test::poison<value>()));
    const auto x = x_store.view(1, cols, stride);
    const auto y = y_store.view(2, rows.size(), stride);
    x.set_values(host_x);

    const test::eigen_vector<value> expected = eigen(host_a) * eigen(host_x);
    scl::multiply(a, x, y);
    CHECK(y.to_host() == test::to_std(expected));
    const auto alpha = test::number<value>(2, 1);
    const auto beta = test::number<value>(-1, 2);
    scl::multiply(alpha, a, x, beta, y);
    CHECK(y.to_host() == test::to_std<value>((alpha + beta) * expected));
    return scl::detail::storage_of(a).plan.kernel_shape();
}

kernel on_gpus(kernel expected) {
    return test::tuning().has_gpu_shapes() ? expected : kernel::runs;
}

using plain = test::types<double, std::int32_t>;

} // namespace

TEMPLATE_LIST_TEST_CASE("each kernel matches Eigen", "[device][small]", test::sparse_types) {
    const std::size_t stride =
        test::is_full_run || std::same_as<TestType, plain> ? GENERATE(1U, 3U) : 1;
    const std::size_t longest = 35 * test::tuning().lanes + 3;
    CHECK(check_product<TestType>({7, 0, 9, 8, 5, 6, 11}, 11, stride) == on_gpus(kernel::rows));
    CHECK(check_product<TestType>(skewed(90, longest, stride), longest + 4, stride) ==
          on_gpus(kernel::tiles));
}

TEMPLATE_LIST_TEST_CASE("seeded skewed matrices match Eigen", "[device]", test::sparse_types) {
    for (std::size_t seed = 0; seed < (test::is_full_run ? 60 : 15); ++seed)
        check_product<TestType>(skewed(1 + seed * seed * 3 + 2, 2100 + 331 * seed, seed), 30'000);
}

TEST_CASE("empty shapes and block edges", "[device][small]") {
    for (const std::size_t rows : {0U, 3U, 700U}) {
        check_product<plain>(lengths(rows), 0);
        check_product<plain>(lengths(rows), 3);
    }
    for (const std::size_t n : {1U, 31U, 32U, 33U, 127U, 128U, 129U, 255U, 256U, 257U})
        check_product<plain>(lengths(n, 1), n);
    check_product<plain>({3}, 3);
}

TEST_CASE("every number of lanes to a row, on both sides of its threshold", "[device]") {
    for (std::size_t lanes = 1; lanes <= 64; lanes *= 2)
        for (const std::size_t k :
             {5 * lanes, 5 * lanes + 1, 16 * lanes, 16 * lanes + 1, 32 * lanes, 32 * lanes + 1}) {
            check_product<plain>(lengths(37, k), k + 2);
            lengths uneven(300, 1);
            uneven[k % 300] = k;
            check_product<plain>(uneven, k);
        }
}

TEST_CASE("a long row may start and end anywhere in a tile", "[device]") {
    const std::size_t lanes = test::tuning().lanes;
    for (std::size_t shift = 0; shift<28 * lanes; shift += lanes> 32 ? 5 : 1) {
        lengths rows(shift / 2, 1);
        rows.insert(rows.end(), {shift % 2 + 33 * lanes, 70 * lanes + shift % 7, shift % 3});
        check_product<plain>(rows, 71 * lanes + 6);
    }
}

TEST_CASE("many groups share one huge row", "[device]") {
    CHECK(check_product<plain>({2, 400'000, 0, 1}, 400'000) == on_gpus(kernel::tiles));
    lengths mostly_empty(100'000);
    mostly_empty[50'000] = 5000;
    CHECK(check_product<plain>(mostly_empty, 5000) == on_gpus(kernel::tiles));
}

TEST_CASE("long rows take their turns by where they read a large x", "[device][small]") {
    const scl::context ctx = test::context_with_few_groups();
    const std::size_t longest = 260 * test::tuning().group_size;
    lengths rows(20 * test::tuning().group_size, 3);
    rows[1] = rows[rows.size() / 2] = rows.back() = longest;
    const auto host = test::random(1).matrix<double, std::int32_t>(rows, 4 * longest);
    const auto x = test::random(2).values<double>(host.cols);
    const scl::csr_matrix a(ctx, host);
    CHECK(scl::detail::storage_of(a).plan.is_reordered() == test::tuning().has_gpu_shapes());
    const test::eigen_vector<double> expected = test::eigen(host) * test::eigen(x);
    for (int repeat = 0; repeat < 2; ++repeat) {
        scl::vector<double> y(ctx, host.rows);
        scl::multiply(a, scl::vector(ctx, x), y);
        CHECK((test::eigen(y.to_host()) == expected));
    }
}

TEST_CASE("the device and the host find the longest row", "[device][small]") {
    lengths rows(600, 2);
    rows[GENERATE(0U, 333U, 599U)] = 7;
    const auto host = test::random(1).matrix<float, std::int32_t>(rows, 7);
    const scl::csr_matrix a(test::context(), host);
    CHECK(scl::detail::longest_row(scl::detail::storage_of(a).csr()) == 7);
    CHECK(scl::detail::host_pattern(host).longest_row_if_few() == 7);
}

TEST_CASE("groups take several batches of rows", "[device][small]") {
    const std::size_t rows = 33 * test::tuning().group_size + 1;
    check_product<test::types<float, std::int32_t>>(lengths(rows, 2), 9, 1,
                                                    test::context_with_few_groups());
}

TEST_CASE("NaN reaches only the rows that touch it", "[device][small]") {
    const std::size_t length = GENERATE(std::size_t{3}, 33 * test::tuning().lanes);
    auto host = test::random(1).matrix<double, std::int32_t>({1, length, 1, length, 1}, length);
    std::fill(host.values.begin(), host.values.end(), 1);
    for (const std::size_t k : {std::size_t{0}, length + 1, 2 * length + 2}) host.columns[k] = 1;
    std::vector x(length, 1.0);
    x.front() = x.back() = test::poison<double>();
    scl::vector<double> y(test::context(), 5);
    const scl::csr_matrix a(test::context(), host);
    scl::multiply(a, scl::vector(test::context(), x), y);
    CHECK(y.view(0, 3, 2).to_host() == std::vector{1., 1., 1.});
    CHECK(std::isnan(y.to_host()[3]));
    scl::multiply(0, a, scl::vector(test::context(), x), 0, y);
    CHECK(y.to_host() == std::vector(5, 0.0));
}

TEST_CASE("x may be y, and wrong operands leave y alone", "[device][small]") {
    const scl::context& ctx = test::context();
    const scl::csr_matrix a(ctx, test::sparse<double>({{0, 1}, {1, 0}}));
    scl::vector<double> x(ctx, {1, 2});
    scl::multiply(a, x, x);
    CHECK_REFUSED(scl::dimension_error, "not 1 and 2", scl::multiply(a, x.view(0, 1), x));
    CHECK_REFUSED(scl::dimension_error, "not 2 and 1", scl::multiply(a, x, x.view(0, 1)));
    CHECK_REFUSED(scl::invalid_argument, "contexts",
                  scl::multiply(a, scl::vector<double>(scl::context(), 2), x));
    CHECK(x.to_host() == std::vector{2., 1.});
}

TEST_CASE("a repeated product gives the same bits, and allocates and compiles nothing",
          "[device]") {
    const scl::context& ctx = test::context();
    auto host = test::random(2).matrix<float, std::int64_t>(
        GENERATE(lengths(500, 9), skewed(500, 20'000, 1)), 20'000);
    for (std::size_t k = 0; k < host.nnz(); ++k)
        host.values[k] = std::array{1e8F, 1.F, -1e8F}[k % 3];
    const scl::csr_matrix a(ctx, host);
    const scl::vector x(ctx, std::vector(a.cols(), 1.1F));
    scl::vector<float> y(ctx, a.rows());
    scl::multiply(a, x, y);
    const auto first = y.to_host();
    const auto& state = scl::detail::state_of(ctx);
    const auto effort = [&] {
        return state.pool.allocations() + state.programs.builds_from_source();
    };
    const std::size_t before = effort();
    for (int run = 0; run < 50; ++run) {
        scl::multiply(a, x, y);
        REQUIRE(y.to_host() == first);
    }
    CHECK(effort() == before);
}

TEST_CASE("the analysis takes at most 3% of the matrix's memory", "[device]") {
    for (const char* name : {"rmat:14", "circuit:50000"}) {
        const scl::csr_matrix a(test::context(), scl::model_problem<float>(name));
        CHECK(scl::detail::storage_of(a).plan.bytes() * 100 <= 3 * (8 * a.nnz() + 4 * a.rows()));
    }
}
