// Each operation on sparse vectors gives what a loop over the elements does, in whatever forms.
#include "support/sparse_vectors.hpp"

using test::check_elements;
using test::context;
using test::tabulated;

namespace {

template <class Value, class Index>
void check_operations(std::size_t n, std::size_t spacing, test::form x_form, test::form y_form) {
    INFO(n << " elements, forms " << static_cast<int>(x_form) << " and "
           << static_cast<int>(y_form));
    const Value x_fill = 9;
    const Value y_fill = 0;
    const auto xs = test::sprinkled(n, spacing, x_fill, 1);
    const auto ys = test::sprinkled(n, spacing / 2 + 1, y_fill, 2);
    const auto x = [&] { return test::in_form<Index>(x_form, xs, x_fill); };
    const auto y = [&] { return test::in_form<Index>(y_form, ys, y_fill); };
    const auto in_x = [&](std::size_t i) { return xs[i] != x_fill; };
    const auto in_y = [&](std::size_t i) { return ys[i] != y_fill; };
    const auto each = [&](auto rule) {
        return tabulated(n, [&](std::size_t i) -> Value { return rule(i); });
    };
    const auto minus = scl::ops::minus();

    check_elements(x(), xs, x_fill);
    check_elements(scl::map(scl::ops::negate(), x(), Value{1}),
                   each([&](auto i) { return in_x(i) ? -xs[i] : 1; }), 1);
    check_elements(scl::select({"even", "i % 2 == 0"}, x()),
                   each([&](auto i) { return i % 2 == 0 ? xs[i] : x_fill; }), x_fill);
    check_elements(scl::elementwise_intersection(minus, x(), y()),
                   each([&](auto i) { return in_x(i) && in_y(i) ? xs[i] - ys[i] : x_fill; }),
                   x_fill);
    check_elements(scl::elementwise_union(minus, x(), y()), each([&](auto i) {
                       return !in_y(i) ? xs[i] : in_x(i) ? xs[i] - ys[i] : ys[i];
                   }),
                   x_fill);
    Value sum = 0;
    Value products = 0;
    for (std::size_t i = 0; i < n; ++i) {
        sum += in_x(i) ? xs[i] : 0;
        products += in_x(i) ? xs[i] * ys[i] : 0;
    }
    CHECK(scl::reduce(scl::monoids::plus(), x()) == sum);
    CHECK(scl::dot(scl::semirings::plus_times(), x(), y()) == products);

    auto target = y();
    const auto updated = each([&](auto i) {
        return !in_x(i) ? ys[i] : in_y(i) ? ys[i] - xs[i] : xs[i];
    });
    check_elements(scl::accumulate(minus, x(), target, Value{8}),
                   each([&](auto i) { return updated[i] != ys[i] ? updated[i] : 8; }), 8);
    check_elements(target, updated, y_fill);

    target = y();
    scl::assign(5, target, x());
    check_elements(target, each([&](auto i) { return in_x(i) ? 5 : ys[i]; }), y_fill);
    target = y();
    scl::assign(x(), target, scl::complement(target));
    check_elements(target, each([&](auto i) { return in_y(i) || !in_x(i) ? ys[i] : xs[i]; }),
                   y_fill);
}

} // namespace

TEST_CASE("sparse vectors agree with loops in a few forms", "[graph][small]") {
    check_operations<float, std::int32_t>(70, 12, test::form::list, test::form::list_with_fill);
    check_operations<float, std::int32_t>(37, 3, test::form::dense, test::form::both);
}

TEST_CASE("sparse vectors agree with loops in all forms", "[graph]") {
    for (const test::form x_form : test::all_forms)
        for (const test::form y_form : test::all_forms)
            for (const auto& [n, spacing] : {std::pair(0U, 1U), {1, 1}, {257, 2}, {3000, 40}})
                check_operations<float, std::int32_t>(n, spacing, x_form, y_form);
    check_operations<std::int64_t, std::int64_t>(150'001, 9, test::form::list, test::form::dense);
    check_operations<std::int64_t, std::int64_t>(150'001, 9, test::form::list_with_fill,
                                                 test::form::list);
}

TEST_CASE("a vector too long for a dense form stays a list", "[graph]") {
    using vector = scl::sparse_vector<std::int64_t, std::int64_t>;
    constexpr std::int64_t far = std::int64_t{1} << 50U;
    const auto is = [](const vector& x, const std::vector<std::int64_t>& indices,
                       const std::vector<std::int64_t>& values) {
        return x.to_host().indices == indices && x.to_host().values == values;
    };
    const vector x(context(), far + 1, {far, 3}, {2, 7});
    vector y(context(), far + 1, {5, far}, {1, 2});
    CHECK(is(scl::elementwise_union(scl::ops::minus(), x, y), {3, 5}, {7, 1}));
    CHECK(is(scl::accumulate(scl::ops::max(), x, y), {3}, {7}));
    CHECK(is(y, {3, 5, far}, {7, 1, 2}));
    scl::assign(4, y, x);
    CHECK(is(y, {3, 5, far}, {4, 1, 4}));
    scl::assign(x, y, scl::complement(scl::select(scl::ops::above(5), x)));
    CHECK(is(y, {3, far}, {4, 2}));
    scl::assign(0, y, scl::complement(scl::select(scl::ops::below(5), x)));
    CHECK(is(y, {far}, {2}));
    CHECK(is(scl::accumulate(scl::ops::plus(), y, y), {far}, {4}));
    CHECK_REFUSED(scl::out_of_memory, "bytes", x.to_dense());
}

TEST_CASE("many small changes do not each go through the whole list", "[graph]") {
    const std::size_t n = 32 * test::tuning().resident_items() + 40'000;
    scl::sparse_vector<float> y(context(), n);
    for (std::int32_t i = 0; i < 150; ++i) {
        scl::assign(1, y, scl::sparse_vector<float>(context(), n, {i}, {1}));
        if (i < 50 || i > 120) CHECK(scl::detail::access::inside(y)->has_dense() == (i > 120));
    }
    CHECK(y.nnz() == 150);
}

TEST_CASE("dense vectors mix with sparse ones", "[graph]") {
    scl::vector<float> full(context(), {1, 0, 3, 4});
    const scl::sparse_vector<float> some(context(), 4, {3, 1}, {0, 5}, -1);
    const auto minus = scl::ops::minus();
    CHECK(scl::elementwise_union(minus, full, some).to_host() == std::vector<float>{1, -5, 3, 4});
    CHECK(scl::elementwise_intersection(minus, full, full).to_host() == std::vector<float>(4));
    check_elements(scl::elementwise_intersection(minus, full, some), {-1, -5, -1, 4}, -1);
    check_elements(scl::select(scl::ops::below(2), full, 7.F), {1, 0, 7, 7}, 7);
    CHECK(std::pair(scl::count(full), scl::count(some)) ==
          std::pair<std::size_t, std::size_t>(3, 2));

    check_elements(scl::accumulate(scl::ops::min(), some, full), {-1, -1, -1, 0}, -1);
    CHECK(full.to_host() == std::vector<float>{1, 0, 3, 0});
    scl::assign(some, full, scl::vector<std::int64_t>(context(), {2, 1, 0, 0}));
    CHECK(full.to_host() == std::vector<float>{-1, 5, 3, 0});
    scl::assign(8, full.view(1, 3), scl::complement(full.view(0, 3)));
    scl::assign(0, full.view(1, 3), full.view(0, 3));
    CHECK(full.to_host() == std::vector<float>{-1, 0, 0, 0});
    scl::assign(6, full, scl::sparse_vector<double, std::int64_t>(context(), 4, {2}, {0.5}));
    CHECK(full.to_host() == std::vector<float>{-1, 0, 6, 0});
}

TEST_CASE("NaN and complex numbers serve as fill values", "[graph]") {
    const scl::sparse_vector x(scl::vector<float>(context(), {NAN, 0, NAN}), NAN);
    CHECK(x.to_host().indices == std::vector{1});
    CHECK(scl::sparse_vector<float>(context(), 3, {0, 2}, {NAN, 1}).nnz() == 2);
    CHECK_REFUSED(scl::invalid_argument, "no fill value is given",
                  scl::map<std::int32_t>(scl::ops::one(), x));

    using complex = test::complex_double;
    const std::vector<complex> elements{{1, 1}, {1, 0}, {0, 1}, {1, 1}};
    auto z = test::in_form<std::int32_t>(test::form::dense, elements, complex(1, 1));
    check_elements(z, elements, {1, 1});
    CHECK(scl::reduce(scl::monoids::times(), z) == complex(0, 1));
}

TEST_CASE("gather and scatter go through indices", "[graph][small]") {
    const scl::vector<float> x(context(), {1, 2, 4, 8});
    const scl::vector<std::int32_t> indices(context(), {3, 0, 3, 1});
    CHECK(scl::gather(x, indices).to_host() == std::vector<float>{8, 1, 8, 2});
    check_elements(scl::scatter(scl::monoids::plus(), x, indices, 5), {2, 8, 0, 5, 0}, 0);
    check_elements(
        scl::scatter(scl::monoids::plus(), scl::select(scl::ops::above(1), x), indices, 4),
        {2, 8, 0, 4}, 0);
    CHECK_REFUSED(scl::invalid_argument, "is 3, outside a vector of 3",
                  scl::gather(x.view(0, 3), indices));
    CHECK_REFUSED(scl::invalid_argument, "is 3, outside",
                  scl::scatter(scl::monoids::plus(), x, indices, 3));
}

TEST_CASE("scatter sums runs of any length", "[graph]") {
    constexpr std::size_t n = 60'000;
    test::random random(3);
    const auto terms = random.values<float>(n);
    const auto indices = tabulated(n, [&](std::size_t) {
        return static_cast<std::int32_t>(random.below(900) >> random.below(20));
    });
    std::vector<float> sums(900);
    for (std::size_t k = 0; k < n; ++k) sums[static_cast<std::size_t>(indices[k])] += terms[k];
    check_elements(scl::scatter(scl::monoids::plus(), scl::vector(context(), terms),
                                scl::vector(context(), indices), 900),
                   sums, 0);
}

TEST_CASE("sparse vectors refuse what does not fit, and stay as they were", "[graph]") {
    using vector = scl::sparse_vector<float>;
    CHECK_REFUSED(scl::invalid_argument, "is 4, outside a vector of 4",
                  vector(context(), 4, {4}, {1}));
    CHECK_REFUSED(scl::invalid_argument, "is -1, outside", vector(context(), 4, {-1}, {1}));
    CHECK_REFUSED(scl::invalid_argument, "index 2 is given twice",
                  vector(context(), 4, {2, 0, 2}, {1, 1, 1}));
    CHECK_REFUSED(scl::dimension_error, "1 indices but 2 values",
                  vector(context(), 4, {1}, {1, 2}));
    CHECK_REFUSED(scl::overflow_error, "64-bit", vector(context(), std::size_t{1} << 31U));

    vector y(context(), 4, {1}, {2});
    const vector longer(context(), 5, {4}, {1});
    const vector foreign(test::context_with_few_groups(), 4);
    CHECK_REFUSED(scl::dimension_error, "5 and 4", scl::accumulate(scl::ops::plus(), longer, y));
    CHECK_REFUSED(scl::dimension_error, "4 and 5",
                  scl::elementwise_union(scl::ops::plus(), y, longer));
    CHECK_REFUSED(scl::dimension_error, "mask has 5", scl::assign(1, y, longer));
    CHECK_REFUSED(scl::invalid_argument, "contexts", scl::assign(1, y, foreign));
    CHECK_REFUSED(scl::build_error, "x y", scl::accumulate({"bad", "x y"}, y.clone(), y));
    check_elements(y, {0, 2, 0, 0}, 0);
    const vector taken = std::move(y);
    // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    CHECK_REFUSED(scl::invalid_argument, "moved from", scl::reduce(scl::monoids::plus(), y));
}
