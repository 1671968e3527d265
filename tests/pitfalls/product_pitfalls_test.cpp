// Faults that users have met in other libraries' products, each in every format and type.
#include "support/formats.hpp"

#include <numeric>

using test::format_rules;
using test::in_each_format;
using test::lengths;

namespace {

template <class Value>
std::vector<Value> numbers(std::initializer_list<int> whole) {
    std::vector<Value> all;
    for (const int n : whole) all.push_back(test::number<Value>(n));
    return all;
}

/// Into a y of NaN, which beta = 0 must not read.
template <class Matrix, class Value>
std::vector<Value> times(const Matrix& a, const std::vector<Value>& x) {
    scl::vector<Value> y(test::context(), std::vector(a.rows(), test::poison<Value>()));
    scl::multiply(a, scl::vector(test::context(), x), y);
    return y.to_host();
}

template <class Value, class Index>
scl::host_csr<Value, Index> ones(const lengths& rows, std::size_t cols) {
    auto a = test::random(1).matrix<Value, Index>(rows, cols);
    std::fill(a.values.begin(), a.values.end(), Value(1));
    return a;
}

} // namespace

TEMPLATE_LIST_TEST_CASE("no format assumes a shape", "[formats][pitfalls]", test::format_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    in_each_format(test::sparse<value, index>({numbers<value>({1, 2, 3})}), [](const format_rules&,
                                                                               const auto& a) {
        CHECK(times(a, numbers<value>({1, 1, 1})) == numbers<value>({6}));
        CHECK(times(scl::transposed(a), numbers<value>({2})) == numbers<value>({2, 4, 6}));
    });
    for (const std::size_t n : {1U, 31U, 32U, 33U, 255U, 256U, 257U}) {
        const auto x = test::random(n).values<value>(n);
        in_each_format(scl::identity_matrix<value, index>(test::context(), n).to_host(),
                       [&](const format_rules&, const auto& a) { CHECK(times(a, x) == x); });
    }
    for (const std::size_t rows : {0U, 3U})
        for (const std::size_t cols : {0U, 3U})
            in_each_format(ones<value, index>(lengths(rows), cols),
                           [&](const format_rules&, const auto& a) {
                               const std::vector<value> x(cols), y(rows);
                               CHECK((times(a, x) == y && times(scl::transposed(a), y) == x));
                               CHECK(scl::multiply(a, scl::transpose(a)).cols() == rows);
                           });
}

TEMPLATE_LIST_TEST_CASE("a row of k ones sums to k on both sides of each power of two",
                        "[formats][pitfalls]", test::format_types) {
    using value = typename TestType::value;
    // Each length may bring kernels of its own.
    for (std::size_t power = 2; power <= 512; power *= test::is_full_run ? 2 : 16)
        for (const std::size_t k : {power - 1, power, power + 1})
            in_each_format(ones<value, typename TestType::index>({k}, k), [&](const format_rules&,
                                                                              const auto& a) {
                CHECK(times(a, std::vector(k, value(1))) == numbers<value>({static_cast<int>(k)}));
            });
}

TEMPLATE_LIST_TEST_CASE("no format mixes up padding, stored zeros, or x and y",
                        "[formats][pitfalls]", test::format_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    using host = scl::host_csr<value, index>;
    const host with_zero{2, 2, {0, 1, 2}, {1, 1}, numbers<value>({0, 5})};
    in_each_format(with_zero, [&](const format_rules& rules, const auto& a) {
        const host stored = test::as_stored(with_zero, rules);
        in_each_format(a.to_host(), [&](const format_rules& next, const auto& b) {
            CHECK((b.to_host() == test::as_stored(stored, next)));
        });
    });
    const auto nan = test::poison<value>();
    in_each_format(
        host{2, 4, {0, 1, 3}, {1, 1, 2}, numbers<value>({1, 1, 1})},
        [&](const format_rules& rules, const auto& a) {
            if (rules.side != 1) return; // a cell's zeros are stored entries
            CHECK(times(a, std::vector{nan, value(1), value(2), nan}) == numbers<value>({1, 3}));
        });
    in_each_format(host{2, 2, {0, 1, 2}, {1, 0}, numbers<value>({1, 1})},
                   [](const format_rules&, const auto& a) {
                       scl::vector x(test::context(), numbers<value>({1, 2}));
                       scl::multiply(a, x, x);
                       CHECK(x.to_host() == numbers<value>({2, 1}));
                   });
    const scl::csr_matrix band(test::context(), ones<value, index>({2, 3, 3, 3, 2}, 5));
    for (const std::size_t width : {0U, 1U, 3U})
        CHECK((scl::hyb_matrix(band, width).to_host() == band.to_host()));
}

TEMPLATE_LIST_TEST_CASE("no format meets a launch limit or wraps a count", "[formats][pitfalls]",
                        test::format_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    const scl::context& ctx = test::context();
    constexpr std::size_t wide = 1'048'561;
    const auto block = test::random(1).values<value>(5 * wide);
    const scl::dense_matrix<value> b(ctx, 5, wide, block);
    in_each_format(scl::identity_matrix<value, index>(ctx, 5).to_host(),
                   [&](const format_rules&, const auto& a) {
                       scl::dense_matrix<value> c(ctx, 5, wide);
                       scl::multiply(a, b, c);
                       CHECK((c.to_host().values == block));
                   });
    if constexpr (sizeof(index) == 4)
        in_each_format(ones<value, index>(lengths(46'341, 1), 1),
                       [](const format_rules&, const auto& a) {
                           CHECK_REFUSED(scl::overflow_error, "use 64-bit indices",
                                         scl::multiply(a, scl::transposed(a)));
                       });
}

TEST_CASE("float sums that cancel repeat their bits in every format", "[formats][pitfalls]") {
    auto given = test::uneven<float>(300);
    for (std::size_t k = 0; k < given.nnz(); ++k)
        given.values[k] = std::array{1e8F, 1.F, -1e8F}[k % 3];
    const std::vector x(given.cols, 1.1F);
    in_each_format(given, [&](const format_rules&, const auto& a) {
        const auto both = [&] { return std::pair(times(a, x), times(scl::transposed(a), x)); };
        const auto first = both();
        for (int run = 0; run < 50; ++run) REQUIRE((both() == first));
        CHECK(scl::colour_rows(a).to_host() == scl::colour_rows(a).to_host());
    });
}

TEST_CASE("no format goes past the last row while it forms a solver's dots",
          "[formats][pitfalls]") {
    using namespace scl::detail;
    constexpr std::size_t n = 50;
    in_each_format(scl::identity_matrix<double>(test::context(), n).to_host(),
                   [](const format_rules&, const auto& a) {
                       const scl::vector x(test::context(), std::vector(n + 256, 1.0));
                       scl::vector y(test::context(), std::vector(n + 256, 1.0));
                       const buffer partials = make_partials(test::context(), tag_of<double>, 2);
                       const std::size_t count = storage_of(a).multiply_with_dots(
                           {scalar::of(tag_of<double>, 2), range_of(x.view(0, n)),
                            scalar::of(tag_of<double>, 0), range_of(y.view(0, n))},
                           {partials});
                       CHECK(y.view(n, 256).to_host() == std::vector(256, 1.0));
                       const auto sums = partials.to_host<double>();
                       CHECK(std::accumulate(sums.data(), sums.data() + count, 0.0) == 2 * n);
                   });
}
