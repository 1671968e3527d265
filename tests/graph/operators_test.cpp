// A user's operators, on dense vectors and on matrices.
#include "support/files.hpp"
#include "support/formats.hpp"
#include "support/sparse_vectors.hpp"

#include <numeric>

using test::context;

TEST_CASE("map takes an expression to any value type", "[graph][small]") {
    const scl::vector<double> x(context(), {1.5, -2, 4});
    const scl::unary_operator line("line", "slope * x + i // a comment", {{"slope", 2.0}});
    CHECK(scl::map(line, x).to_host() == std::vector{3., -3., 10.});
    CHECK(scl::map<std::int64_t>(line.with("slope", 4), x).to_host() ==
          std::vector<std::int64_t>{6, -7, 18});

    using complex = test::complex_float;
    const auto z = scl::map<complex>(scl::ops::identity(), x);
    CHECK(z.to_host() == std::vector<complex>{1.5, -2, 4});
    const auto turned = scl::map({"turn", "multiply(x, by)", {{"by", std::complex(0., 2.)}}}, z);
    CHECK(turned.to_host() == std::vector<complex>{{0, 3}, {0, -4}, {0, 8}});
    CHECK(scl::map<float>({"size", "length(x)"}, turned).to_host() == std::vector{3.F, 4.F, 8.F});
    CHECK(scl::count(turned) == 3);
    CHECK(scl::map<test::complex_double>({"real operands", "add(multiply(x, 2), 1)"}, turned)
              .to_host() == std::vector<test::complex_double>{{1, 6}, {1, -8}, {1, 16}});
    CHECK(scl::map<double>({"clip", "fmin(x, most)", {{"most", 2.0}}}, scl::cast<float>(x))
              .to_host() == std::vector{1.5, -2., 2.});
}

TEST_CASE("map and reduce take views of any length, which may overlap", "[graph]") {
    for (const std::size_t n : {0U, 1U, 3U, 255U, 1025U, 70'001U}) {
        const auto host = test::random(n).values<std::int32_t>(2 * n + 1);
        scl::vector x(context(), host);
        for (const auto& [offset, stride] : {std::pair(0U, 1U), {1, 1}, {0, 2}}) {
            const std::vector part = x.view(offset, n, stride).to_host();
            std::size_t matches = 0;
            for (std::size_t i = 0; i < n; ++i)
                matches += part[i] == static_cast<int>(i % 3) ? 1U : 0U;
            CHECK(scl::reduce<std::int64_t>(scl::monoids::plus(), x.view(offset, n, stride)) ==
                  std::accumulate(part.begin(), part.end(), 0));
            CHECK(scl::count({"matches", "x == i % 3"}, x.view(offset, n, stride)) == matches);
        }
        scl::map(scl::ops::negate(), x.view(0, n), x.view(1, n));
        CHECK(x.view(1, n).to_host() ==
              test::tabulated(n, [&](std::size_t i) { return -host[i]; }));
    }
}

TEST_CASE("monoids have their identities, and may have parameters", "[graph][small]") {
    const scl::vector<std::int64_t> x(context(), {7, -3, 12, 5});
    CHECK(scl::reduce(scl::monoids::min(), x) == -3);
    CHECK(scl::reduce(scl::monoids::min(), x.view(0, 0)) == INT64_MAX);
    CHECK(scl::reduce<float>(scl::monoids::max(), x.view(0, 0)) == -HUGE_VALF);
    CHECK(scl::reduce(scl::monoids::times(), x) == -1260);
    CHECK(scl::reduce(scl::monoids::logical_and(), x) == 1);
    const scl::monoid modular({"modular", "((x + y) % p + p) % p", {{"p", 8}}}, 0);
    CHECK(scl::reduce(modular, x) == 5);
    CHECK(scl::dot({modular, scl::ops::times()}, x, x) == 227 % 8);
    CHECK_REFUSED(scl::invalid_argument, "identity is no integer",
                  scl::reduce({scl::ops::plus(), 0.5}, x));
}

TEST_CASE("programs are told apart by their text, not by names or values", "[graph]") {
    const test::scoped_variable cache("SPARSECL_CACHE", "off");
    const scl::context ctx = test::context_with(context().device(), test::tuning());
    const scl::vector<float> x(ctx, {1, 5});
    const auto mapped = [&](const scl::unary_operator& op) { return scl::map(op, x).to_host(); };
    const auto builds = [&] { return scl::detail::state_of(ctx).programs.builds_from_source(); };
    const scl::unary_operator cap("cap", "min(x, most)", {{"most", 2.0}});
    CHECK(mapped(cap) == std::vector{1.F, 2.F});
    CHECK(mapped(cap.with("most", 3)) == std::vector{1.F, 3.F});
    CHECK(mapped({"*/ another \" name", "min(x, most)", {{"most", 4.0}}}) == std::vector{1.F, 4.F});
    CHECK(builds() == 1);
    CHECK(mapped({"cap", "max(x, most)", {{"most", 2.0}}}) == std::vector{2.F, 5.F});
    CHECK(builds() == 2);
}

TEST_CASE("an operator that does not compile is shown, and changes nothing", "[graph]") {
    scl::vector<double> y(context(), {1, 2});
    const std::string message = test::message_of<scl::build_error>([&] {
        scl::map({"typo", "sqirt(x) + q"}, y, y);
    });
    for (const char* part : {"'typo', which is sqirt(x) + q", "undeclared"})
        test::check_contains(message, part);
    const scl::coo_matrix a(scl::csr_matrix(context(), test::sparse<double>({{1, 2}, {0, 0}})));
    CHECK_REFUSED(scl::build_error, "x +* y",
                  scl::multiply({scl::monoids::min(), {"bad", "x +* y"}}, a, y.clone(), y));
    CHECK(y.to_host() == std::vector{1., 2.});
    const scl::vector<test::complex_float> z(context(), 2);
    CHECK_REFUSED(scl::build_error, "'min'", scl::reduce(scl::monoids::min(), z));
}

TEST_CASE("malformed operators are refused", "[graph]") {
    using op = scl::unary_operator;
    using scl::invalid_argument;
    CHECK_REFUSED(invalid_argument, "'f' has no expression", op("f", " \n"));
    CHECK_REFUSED(invalid_argument, "null character", op("f", std::string("x\0", 2)));
    for (const char* name : {"", "2a", "a b", "a;"})
        CHECK_REFUSED(invalid_argument, "no name in C", op("f", "x", {{name, 1}}));
    CHECK_REFUSED(invalid_argument, "taken", op("f", "x", {{"i", 1}}));
    CHECK_REFUSED(invalid_argument, "taken", op("f", "x", {{"a", 1}, {"a", 2}}));
    CHECK_REFUSED(invalid_argument, "more than 16",
                  op("f", "x", std::vector(17, scl::parameter{"a", 1})));
    const op shift("shift", "x << by", {{"by", 1}});
    CHECK_REFUSED(invalid_argument, "no parameter 'to'", shift.with("to", 2));
    CHECK_REFUSED(invalid_argument, "no integer of 32 bits", shift.with("by", 0.5));
    CHECK_REFUSED(invalid_argument, "no integer of 32 bits",
                  shift.with("by", std::int64_t{1} << 31U));
}

TEST_CASE("operators work on the entries of a matrix", "[graph][small]") {
    const auto host = test::sparse<double>({{1, 0, -2, 4}, {0, 0, 0, 0}, {3, 5, 0, -6}});
    const scl::csr_matrix a(context(), host);
    test::check_equal(
        scl::map<std::int32_t>({"place", "x * (10 * i + j + 1)"}, a),
        test::sparse<std::int32_t>({{1, 0, -6, 16}, {0, 0, 0, 0}, {63, 110, 0, -144}}));
    test::check_equal(scl::select({"some", "x > least && i != j", {{"least", 0}}}, a),
                      test::sparse<double>({{0, 0, 0, 4}, {0, 0, 0, 0}, {3, 5, 0, 0}}));
    CHECK(scl::reduce(scl::monoids::max(), a) == 5);
    CHECK(scl::reduce_rows(scl::monoids::max(), a).to_host() == std::vector{4., -HUGE_VAL, 5.});
    CHECK(scl::reduce_columns(scl::monoids::max(), a).to_host() == std::vector{3., 5., -2., 4.});
    test::check_elements(scl::extract_row(a, 2), {3, 5, 0, -6}, 0);
    test::check_elements(scl::extract_row(a, 1, 9), {9, 9, 9, 9}, 9);
    test::check_elements(scl::extract_column(a, 3, 4), {4, 4, -6}, 4);
    test::check_elements(scl::extract_row(scl::transposed(a), 0), {1, 0, 3}, 0);
    CHECK_REFUSED(scl::dimension_error, "row 3 is outside a matrix of 3 rows",
                  scl::extract_row(a, 3));
    CHECK_REFUSED(scl::dimension_error, "of 4 columns", scl::extract_column(a, 4));
    CHECK_FALSE(scl::has_symmetric_pattern(a));
    CHECK_FALSE(scl::has_symmetric_pattern(scl::submatrix(a, 0, 0, 3, 3)));
    CHECK(scl::has_symmetric_pattern(scl::multiply(a, scl::transposed(a))));
}

TEST_CASE("operators work on matrices without entries", "[graph]") {
    for (const auto& [rows, cols] : {std::pair(0U, 0U), {0, 3}, {3, 0}, {2, 2}}) {
        const scl::csr_matrix a(
            context(), scl::host_csr<double>{rows, cols, std::vector(rows + 1, 0), {}, {}});
        CHECK(scl::map(scl::ops::one(), a).cols() == cols);
        CHECK(scl::select(scl::ops::off_diagonal(), a).rows() == rows);
        CHECK(scl::reduce(scl::monoids::max(), a) == -HUGE_VAL);
        CHECK(scl::reduce_rows(scl::monoids::max(), a).to_host() == std::vector(rows, -HUGE_VAL));
        CHECK(scl::reduce_columns(scl::monoids::max(), a).to_host() ==
              std::vector(cols, -HUGE_VAL));
    }
}
