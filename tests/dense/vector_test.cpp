#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/eigen.hpp"

#include <sparsecl/dense/vector_operations.hpp>

using test::eigen;
using test::number;

namespace {

template <class Value>
void check_operations(std::size_t n) {
    INFO("size " << n);
    test::random random(n);
    const auto host_x = random.values<Value>(n);
    const auto host_y = random.values<Value>(n);
    const Value alpha = number<Value>(2, -1);
    const Value beta = number<Value>(-3, 1);

    // x and y are strided, and every element between them must stay as it is.
    std::vector<Value> expected(3 * n + 2, number<Value>(9));
    scl::vector<Value> both(test::context(), expected);
    const auto x = both.view(2, n, 3);
    const auto y = both.view(1, n, 3);
    x.set_values(host_x);
    scl::copy(scl::vector(test::context(), host_y), y);
    CHECK(scl::dot(x, y) == eigen(host_x).dot(eigen(host_y)));

    scl::axpby(alpha, x, beta, y);
    const auto sum = test::to_std<Value>(alpha * eigen(host_x) + beta * eigen(host_y));
    CHECK(y.to_host() == sum);
    scl::fill(x, beta);
    for (std::size_t i = 0; i < n; ++i) {
        expected[1 + 3 * i] = sum[i];
        expected[2 + 3 * i] = beta;
    }
    CHECK(both.to_host() == expected);
}

} // namespace

TEMPLATE_LIST_TEST_CASE("vector operations match Eigen", "[device][small]", test::all_values) {
    for (const std::size_t n : {0U, 1U, 33U, 257U}) check_operations<TestType>(n);
}

TEST_CASE("vector operations hold when work-items take many elements", "[device]") {
    check_operations<double>(600'011);
}

TEMPLATE_TEST_CASE("a factor of zero hides NaN", "[device][small]", float, test::complex_double) {
    const std::vector<TestType> nans(3, test::poison<TestType>());
    const scl::vector<TestType> x(test::context(), {1, 2, 3});
    scl::vector<TestType> y(test::context(), nans);
    scl::axpby(2, x, 0, y);
    scl::axpby(0, scl::vector(test::context(), nans), 2, y);
    CHECK(y.to_host() == std::vector<TestType>{4, 8, 12});
}

TEMPLATE_LIST_TEST_CASE("norms are right across the whole range", "[device][small]",
                        test::floating_values) {
    using real = scl::detail::real_of<TestType>;
    using limits = std::numeric_limits<real>;
    const auto base = test::random(5).values<TestType>(70);
    const auto close = [](real a, real b) { return std::abs(a - b) <= 16 * limits::epsilon() * b; };
    for (int power = limits::min_exponent; power < limits::max_exponent - 9;
         power += limits::max_exponent / 13) {
        INFO("scaled by 2^" << power);
        const real scale = std::ldexp(real{1}, power);
        const scl::vector x(test::context(), test::to_std<TestType>(eigen(base) * scale));
        CHECK(close(scl::norm2(x), eigen(base).norm() * scale));
        CHECK(close(scl::norm1(x), eigen(base).cwiseAbs().sum() * scale));
        CHECK(close(scl::norm_inf(x), eigen(base).cwiseAbs().maxCoeff() * scale));
    }
    CHECK(scl::norm2(scl::vector<TestType>(test::context(), {limits::max(), limits::min()})) ==
          limits::max());
    CHECK(scl::norm2(scl::vector<TestType>(test::context(), 0)) == 0);
    CHECK(std::isinf(scl::norm2(scl::vector<TestType>(test::context(), {1, limits::infinity()}))));
    const scl::vector<TestType> x(test::context(),
                                  {1, test::poison<TestType>(), limits::infinity()});
    CHECK((std::isnan(scl::norm1(x)) && std::isnan(scl::norm2(x)) && std::isnan(scl::norm_inf(x))));
}

TEST_CASE("the Euclidean norm joins its three ranges", "[device][small]") {
    for (const float unit : {0x1p38F, 0x1p-50F})
        CHECK(scl::norm2(scl::vector<float>(test::context(), {3 * unit, 4 * unit, 12 * unit})) ==
              13 * unit);
}

TEST_CASE("overlapping views act as if the input were read first", "[device][small]") {
    scl::vector<int> x(test::context(), {1, 2, 3, 4, 5});
    scl::copy(x.view(0, 4), x.view(1, 4));
    CHECK(x.to_host() == std::vector{1, 1, 2, 3, 4});
    scl::axpby(10, x.view(0, 3), 1, x.view(0, 3, 2));
    CHECK(x.to_host() == std::vector{11, 1, 12, 3, 24});
    scl::axpby(1, x, 1, x);
    CHECK(x.view(0, 3, 2).view(1, 2).to_host() == std::vector{24, 48});
}

TEST_CASE("vectors start at zero, clone, move, and are kept alive by views", "[device][small]") {
    static_assert(!std::is_copy_constructible_v<scl::vector<float>>);
    static_assert(!std::is_convertible_v<const scl::vector<float>&, scl::vector_view<float>>);
    scl::vector<float> x(test::context(), 2);
    const scl::vector<float> copy = x.clone();
    x.set_values(std::vector{1.F, 2.F});
    const scl::vector_view<const float> view = scl::vector<float>(std::move(x)).view(1, 1);
    CHECK(view.to_host() == std::vector{2.F});
    CHECK(copy.to_host() == std::vector{0.F, 0.F});
    // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    CHECK_REFUSED(scl::invalid_argument, "moved from", x.to_host());
}

TEST_CASE("sizes and views are checked", "[device][small]") {
    scl::vector<float> x(test::context(), {1, 2, 3});
    CHECK_REFUSED(scl::dimension_error, "3 and 2", scl::dot(x, x.view(0, 2)));
    CHECK_REFUSED(scl::dimension_error, "2 and 3", scl::copy(x.view(0, 2), x));
    CHECK_REFUSED(scl::dimension_error, "expected 3", x.set_values(std::vector{1.F}));
    CHECK_REFUSED(scl::dimension_error, "does not fit", x.view(1, 2, 2));
    CHECK_REFUSED(scl::dimension_error, "does not fit", x.view(4, 0));
    CHECK_REFUSED(scl::dimension_error, "does not fit", x.view(0, 3, std::size_t{1} << 63U));
    CHECK_REFUSED(scl::invalid_argument, "stride", x.view(0, 2, 0));
    CHECK(x.to_host() == std::vector{1.F, 2.F, 3.F});
}
