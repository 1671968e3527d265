// Products over semirings, against loops over the entries.
#include "support/formats.hpp"
#include "support/sparse_vectors.hpp"

using test::context;

namespace {

template <class Value>
struct known_ring {
    scl::semiring ring;
    Value identity;
    Value (*add)(Value, Value);
    Value (*multiply)(Value, Value);

    /// A x, or x A if `x_goes_first`. Elements of x that equal `fill` take no part.
    template <class Index>
    [[nodiscard]] std::vector<Value> product(const scl::host_csr<Value, Index>& a,
                                             const std::vector<Value>& x, bool x_goes_first,
                                             Value fill = 99) const {
        std::vector<Value> y(x_goes_first ? a.cols : a.rows, identity);
        test::for_each_entry(a, [&](std::size_t i, std::size_t j, Value value) {
            if (x_goes_first && x[i] != fill) y[j] = add(y[j], multiply(x[i], value));
            if (!x_goes_first && x[j] != fill) y[i] = add(y[i], multiply(value, x[j]));
        });
        return y;
    }
};

/// Its product does not commute, its identity is not zero, and both operators have a parameter.
template <class Value>
known_ring<Value> users_ring() {
    return {{{{"capped max", "min(max(x, y), cap)", {{"cap", Value{8}}}}, -50},
             {"tilted", "tilt * x - y", {{"tilt", 2}}}},
            -50,
            [](Value a, Value b) { return std::min<Value>(std::max(a, b), 8); },
            [](Value a, Value b) { return 2 * a - b; }};
}

known_ring<float> or_and() {
    return {scl::semirings::or_and(), 0,
            [](float a, float b) { return a != 0 || b != 0 ? 1.F : 0.F; },
            [](float a, float b) { return a != 0 && b != 0 ? 1.F : 0.F; }};
}

template <class Value>
known_ring<Value> plus_times() {
    return {scl::semirings::plus_times(), 0, [](Value a, Value b) { return a + b; },
            [](Value a, Value b) { return a * b; }};
}

template <class Value, class Index, class Matrix>
void check_sparse_products(const known_ring<Value>& known, const Matrix& a,
                           const scl::host_csr<Value, Index>& host, std::size_t spacing) {
    for (const bool x_goes_first : {false, true}) {
        const auto xs =
            test::sprinkled<Value>(x_goes_first ? host.rows : host.cols, spacing, 7, spacing);
        const std::vector<Value> whole = known.product(host, xs, x_goes_first, 7);
        const auto allowed = test::sprinkled<std::int32_t>(whole.size(), 2, 0, 4);
        const auto masked = [&](bool is_complemented) {
            return test::tabulated(whole.size(), [&](std::size_t i) {
                return (allowed[i] != 0) != is_complemented ? whole[i] : known.identity;
            });
        };
        std::size_t turn = spacing;
        for (const auto way :
             {scl::direction::automatic, scl::direction::push, scl::direction::pull}) {
            INFO("one in " << spacing << ", x first " << x_goes_first << ", way "
                           << static_cast<int>(way));
            const auto product = [&](const scl::vector_mask& mask) {
                const auto x = test::in_form<Index>(test::all_forms[turn++ % 4], xs, Value{7});
                return x_goes_first ? scl::multiply(known.ring, x, a, mask, way)
                                    : scl::multiply(known.ring, a, x, mask, way);
            };
            test::check_elements(product({}), whole, known.identity);
            if (x_goes_first)
                test::check_elements(product(scl::complement(test::in_form<Index>(
                                         test::all_forms[turn % 4], allowed, 0))),
                                     masked(true), known.identity);
            else
                test::check_elements(product(scl::vector(context(), allowed)), masked(false),
                                     known.identity);
        }
    }
}

/// Some rows are longer than a piece.
template <class Value, class Index = std::int32_t>
scl::host_csr<Value, Index> with_long_rows() {
    test::lengths rows = test::skewed(400, 5000, 2);
    rows.insert(rows.end(), {32, 33, 2048, 2049});
    return test::random(5).matrix<Value, Index>(rows, 5000);
}

} // namespace

TEST_CASE("a user's semiring runs in every format", "[graph]") {
    const auto known = users_ring<double>();
    const auto host = test::uneven<double>(150);
    const auto xs = test::random(2).values<double>(150);
    test::in_each_format(host, [&](const test::format_rules& rules, const auto& a) {
        scl::vector x(context(), xs);
        scl::multiply(known.ring, a, x, x);
        CHECK(x.to_host() == known.product(test::as_stored(host, rules), xs, false));
    });
}

TEST_CASE("other formats are pushed and pulled in place", "[graph]") {
    const auto host = test::uneven<double>(150);
    check_sparse_products(users_ring<double>(), scl::hyb_matrix(scl::csr_matrix(context(), host)),
                          host, 4);
}

TEST_CASE("pushing and pulling agree on a small matrix", "[graph][small]") {
    const auto host = test::random(1).matrix<float, std::int32_t>({3, 0, 45, 1, 0, 2, 33}, 47);
    check_sparse_products(or_and(), scl::csr_matrix(context(), host), host, 3);
}

TEST_CASE("pushing and pulling agree on long rows and empty shapes", "[graph]") {
    const auto host = with_long_rows<float>();
    const scl::csr_matrix a(context(), host);
    for (const std::size_t spacing : {1U, 30U, 1500U}) {
        check_sparse_products(or_and(), a, host, spacing);
        check_sparse_products(plus_times<float>(), a, host, spacing);
    }
    for (const auto& [rows, cols] : {std::pair(0U, 0U), {0, 3}, {3, 0}, {2, 2}}) {
        const scl::host_csr<float> empty{rows, cols, std::vector(rows + 1, 0), {}, {}};
        check_sparse_products(or_and(), scl::csr_matrix(context(), empty), empty, 1);
    }
    const auto wide = with_long_rows<std::int64_t, std::int64_t>();
    const auto turned = scl::transpose(scl::csr_matrix(context(), wide));
    check_sparse_products(users_ring<std::int64_t>(), scl::transposed(turned), wide, 11);
}

TEST_CASE("a row's later pieces are summed, whatever its earlier ones give", "[graph][small]") {
    const scl::csr_matrix a(context(),
                            test::random(1).matrix<float, std::int32_t>({2100, 1}, 2100));
    const scl::sparse_vector<float> x(context(), 2100, {2099}, {1});
    const scl::semiring reach(scl::monoids::logical_or(), scl::ops::pair());
    test::check_elements(scl::multiply(reach, a, x, {}, scl::direction::pull), {1, 0}, 0);

    scl::vector<float> y(context(), 2);
    scl::multiply({scl::monoids::plus(), scl::ops::pair()}, a, x.to_dense(), y, scl::complement(y));
    CHECK(y.to_host() == std::vector<float>{2100, 1});
}

TEST_CASE("the built-in semirings give what their names say", "[graph]") {
    const scl::csr_matrix a(context(), test::sparse<std::int32_t>({{2, 5}, {0, 0}, {-3, 0}}));
    const scl::vector<std::int32_t> x(context(), {INT32_MAX, 4});
    scl::vector<std::int32_t> y(context(), 3);
    const auto product = [&](const scl::semiring& ring, const scl::vector_mask& mask = {}) {
        scl::multiply(ring, a, x, y, mask);
        return y.to_host();
    };
    CHECK(product(scl::semirings::min_plus()) == std::vector{9, INT32_MAX, INT32_MAX});
    CHECK(product(scl::semirings::min_first()) == std::vector{2, INT32_MAX, -3});
    CHECK(product(scl::semirings::or_and()) == std::vector{1, 0, 1});
    CHECK(product(scl::semirings::min_first(), scl::complement(y)) == std::vector(3, INT32_MAX));
    y.set_values(std::vector{-2, 9, 4});
    scl::multiply(scl::semirings::max_times(), y, a, y.view(0, 2));
    CHECK(y.to_host() == std::vector{-4, -10, 4});
}

TEST_CASE("a product follows every change to the semiring before it", "[graph]") {
    const scl::csr_matrix a(test::context(), test::sparse<double>({{0, 2}, {0, 0}}));
    const scl::vector<double> x(test::context(), {3, 5});
    scl::vector<double> y(test::context(), 2);
    const auto product = [&](const scl::semiring& ring) {
        scl::multiply(ring, a, x, y);
        return y.to_host();
    };
    const scl::binary_operator signed_gap("gap", "copysign(y - x, side)", {{"side", 0.0}});
    scl::semiring ring({scl::ops::max(), -9}, signed_gap);
    CHECK(product(ring) == std::vector{3., -9.});
    ring.multiply = signed_gap.with("side", -0.0);
    CHECK(product(ring) == std::vector{-3., -9.});
    ring.add = {scl::ops::max(), -7};
    CHECK(product(ring) == std::vector{-3., -7.});
    ring.multiply = {"gap", "y - x"};
    CHECK(product(ring) == std::vector{3., -7.});
    scl::multiply(ring, x, a, y);
    CHECK(y.to_host() == std::vector{-7., -1.});
}

TEST_CASE("a semiring that ignores the values takes a matrix of any type", "[graph]") {
    // Large enough for hot columns on any device.
    const std::size_t scale = std::bit_width(test::tuning().resident_items()) - 1;
    const auto host = scl::model_problem<float>(scl::detail::join({"rmat:", scale}));
    const scl::csr_matrix a(context(), host);
    const auto xs = test::random(1).values<double>(host.rows);
    std::vector<double> expected(host.rows);
    test::for_each_entry(host, [&](std::size_t i, std::size_t j, float) { expected[j] += xs[i]; });
    scl::vector x(context(), xs);
    CHECK_REFUSED(scl::invalid_argument, "another type",
                  scl::multiply(scl::semirings::plus_times(), x, a, x));
    scl::multiply({scl::monoids::plus(), scl::ops::first()}, x, a, x);
    CHECK(test::difference(x.to_host(), expected).empty());
}

TEST_CASE("products refuse operands that do not fit", "[graph]") {
    const scl::csr_matrix a(context(), test::sparse<float>({{1, 2, 3}}));
    const auto ring = scl::semirings::plus_times();
    const scl::sparse_vector<float> x(context(), 3);
    scl::vector<float> y(context(), 3);
    CHECK_REFUSED(scl::dimension_error, "3 elements, and the matrix 1 rows",
                  scl::multiply(ring, x, a));
    CHECK_REFUSED(scl::dimension_error, "mask has 3", scl::multiply(ring, a, x, x));
    CHECK_REFUSED(scl::dimension_error, "has 1 elements, and y 3", scl::multiply(ring, a, y, y));
    CHECK_REFUSED(
        scl::invalid_argument, "contexts",
        scl::multiply(ring, a, scl::sparse_vector<float>(test::context_with_few_groups(), 3)));
}

TEST_CASE("sparse products run over a user's semiring", "[graph]") {
    const auto known = users_ring<double>();
    for (const auto& host :
         {test::uneven<double>(300), scl::model_problem<double>("poisson2d:9")}) {
        auto expected = test::product_of(host, host);
        auto masked = host;
        for (std::size_t i = 0; i < host.rows; ++i) {
            std::vector<double> row(host.cols, 99);
            test::for_each_entry(host, [&](std::size_t at, std::size_t j, double value) {
                if (at == i) row[j] = value;
            });
            const std::vector<double> sums = known.product(host, row, true);
            for (auto* c : {&expected, &masked})
                for (auto k = static_cast<std::size_t>(c->row_offsets[i]);
                     k < static_cast<std::size_t>(c->row_offsets[i + 1]); ++k)
                    c->values[k] = sums[static_cast<std::size_t>(c->columns[k])];
        }
        const scl::csr_matrix a(context(), host);
        test::check_equal(scl::multiply(known.ring, a, a), expected);
        test::check_equal(scl::multiply_masked(known.ring, a, a, a), masked);
    }
}
