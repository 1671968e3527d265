// The operations that read or change a matrix of any format through its row reader.
#include "support/eigen.hpp"
#include "support/formats.hpp"

using test::eigen;

namespace {

template <class Value>
bool are_near(const std::vector<Value>& found, const test::eigen_vector<Value>& expected) {
    return ((eigen(found) - expected).array().abs() <=
            1000 * std::numeric_limits<Value>::epsilon() * expected.array())
        .all();
}

template <class Matrix, class Value>
void check_reading(const Matrix& a, const test::eigen_matrix<Value>& dense) {
    CHECK((eigen(a.to_dense().to_host()) == dense));
    CHECK(scl::extract_diagonal(a).to_host() == test::to_std<Value>(dense.diagonal()));
    if constexpr (scl::floating_value<Value>) {
        using real = scl::detail::real_of<Value>;
        CHECK(are_near<real>(scl::row_norms(a, scl::norm_kind::one).to_host(),
                             dense.cwiseAbs().rowwise().sum()));
        CHECK(are_near<real>(scl::row_norms(a, scl::norm_kind::two).to_host(),
                             dense.rowwise().norm()));
        CHECK(are_near<real>(scl::row_norms(a, scl::norm_kind::infinity).to_host(),
                             dense.cwiseAbs().rowwise().maxCoeff()));
    }
}

/// Views that were made before a change show the new values.
template <class Matrix, class Value>
void check_scaling(Matrix& a, const test::eigen_matrix<Value>& dense) {
    const scl::context& ctx = test::context();
    const auto left = test::random(5).values<Value>(a.rows());
    const auto right = test::random(6).values<scl::detail::real_of<Value>>(a.cols());
    const auto turned = scl::transposed(a);
    CHECK((eigen(turned.to_dense().to_host()) == dense.transpose()));
    scl::scale_rows(scl::vector(ctx, left), a);
    scl::scale_columns(scl::vector(ctx, right), a);
    const test::eigen_matrix<Value> scaled =
        eigen(left).asDiagonal() * dense * eigen(right).asDiagonal();

    scl::vector<Value> y(ctx, a.cols());
    scl::multiply(turned, scl::vector(ctx, left), y);
    CHECK(y.to_host() == test::to_std<Value>(scaled.transpose() * eigen(left)));
    scl::multiply(scl::adjoint(a), scl::vector(ctx, left), y);
    CHECK(y.to_host() == test::to_std<Value>(scaled.adjoint() * eigen(left)));
}

} // namespace

TEST_CASE("statistics, scaling and transposes work in every format", "[formats][small]") {
    const auto host = test::uneven<double>(101);
    const test::eigen_matrix<double> dense = eigen(host);
    test::in_each_format(host, [&](const auto& /*rules*/, auto& a) {
        check_reading(a, dense);
        check_scaling(a, dense);
    });
}

TEMPLATE_LIST_TEST_CASE("statistics, scaling and transposes work in every type", "[formats]",
                        test::format_types) {
    using value = typename TestType::value;
    const auto host =
        test::random(1).matrix<value, typename TestType::index>(test::skewed(40, 4500, 2), 4500);
    const test::eigen_matrix<value> dense = eigen(host);
    scl::csr_matrix a(test::context(), host);
    check_reading(a, dense);
    check_reading(scl::adjoint(a), test::eigen_matrix<value>(dense.adjoint()));
    check_scaling(a, dense);
}

TEST_CASE("a transposed view follows its matrix and outlives it", "[formats][small]") {
    const scl::context& ctx = test::context();
    auto a = std::make_optional(scl::csr_matrix(ctx, test::sparse<double>({{1, 2, 3}})));
    const auto turned = scl::transposed(*a);
    const scl::vector<double> x(ctx, {2.});
    scl::vector<double> y(ctx, 3);
    scl::multiply(turned, x, y);
    CHECK(y.to_host() == std::vector{2., 4., 6.});
    CHECK_REFUSED(scl::dimension_error, "3 x 1", scl::multiply(turned, y, y));
    CHECK_REFUSED(scl::dimension_error, "3 columns", scl::scale_columns(x, *a));
    a->set_values(std::vector{4., 5., 6.});
    a.reset();
    scl::multiply(turned, x, y);
    CHECK(y.to_host() == std::vector{8., 10., 12.});

    const scl::csr_matrix wide(ctx,
                               scl::host_csr<double, std::int64_t>{1, INT64_MAX, {0, 0}, {}, {}});
    CHECK(scl::transposed(wide).rows() == INT64_MAX);

    const scl::csr_matrix empty(ctx, scl::host_csr<double>{0, 3, {0}, {}, {}});
    scl::multiply(scl::transposed(empty), scl::vector<double>(ctx, 0), y);
    CHECK(y.to_host() == std::vector{0., 0., 0.});
}

TEST_CASE("row norms neither overflow nor underflow, and keep NaN", "[formats]") {
    const double nan = test::poison<double>();
    const scl::csr_matrix a(test::context(), test::sparse<double>({{0x3p1000, 0x4p1000},
                                                                   {0x4p-1000, 0x3p-1000},
                                                                   {HUGE_VAL, -HUGE_VAL},
                                                                   {nan, 1},
                                                                   {1, nan}}));
    const auto two = scl::row_norms(a, scl::norm_kind::two).to_host();
    CHECK((two[0] == 0x5p1000 && two[1] == 0x5p-1000 && two[2] == HUGE_VAL));
    for (const scl::norm_kind kind :
         {scl::norm_kind::one, scl::norm_kind::two, scl::norm_kind::infinity}) {
        const auto norms = scl::row_norms(a, kind).to_host();
        CHECK((std::isnan(norms[3]) && std::isnan(norms[4])));
    }
}

TEST_CASE("Dirichlet rows and columns keep the pattern in every format", "[formats][small]") {
    const scl::context& ctx = test::context();
    const auto host = scl::model_problem<double>("poisson2d:3");
    const auto which = GENERATE(scl::dirichlet::rows, scl::dirichlet::rows_and_columns);
    test::eigen_matrix<double> dense = eigen(host);
    test::eigen_vector<double> rhs = test::eigen_vector<double>::Ones(9);
    if (which == scl::dirichlet::rows_and_columns) {
        rhs -= 5 * dense.col(0) + 7 * dense.col(5);
        dense.col(0).setZero(), dense.col(5).setZero();
    }
    dense.row(0).setZero(), dense.row(5).setZero();
    dense(0, 0) = dense(5, 5) = 1;
    rhs[0] = 5, rhs[5] = 7;

    test::in_each_format(host, [&](const test::format_rules& rules, auto& a) {
        scl::vector<double> b(ctx, std::vector(9, 1.));
        scl::apply_dirichlet(scl::vector<std::int32_t>(ctx, {5, 0, 5}),
                             scl::vector<double>(ctx, {9, 5, 7}), a, b, which);
        CHECK(b.to_host() == test::to_std(rhs));
        CHECK(eigen(a.to_dense().to_host()) == dense);
        CHECK(a.to_host().columns == test::as_stored(host, rules).columns);
    });
}

TEST_CASE("Dirichlet rows that cannot be fixed change nothing", "[formats]") {
    const scl::context& ctx = test::context();
    const auto host = test::sparse<double>({{2, 1}, {1, 0}});
    scl::csr_matrix a(ctx, host);
    scl::vector<double> b(ctx, {1, 2});
    const auto fix = [&](const std::vector<std::int32_t>& rows) {
        scl::apply_dirichlet(scl::vector(ctx, rows), scl::vector<double>(ctx, {3, 4}), a, b);
    };
    CHECK_REFUSED(scl::pivot_error, "row 1", fix({0, 1}));
    CHECK_REFUSED(scl::invalid_argument, "element 1 of the row indices is -1", fix({0, -1}));
    CHECK_REFUSED(scl::dimension_error, "1 and 2", fix({0}));
    scl::apply_dirichlet(scl::vector<std::int32_t>(ctx, 0), a);
    CHECK((a.to_host() == host && b.to_host() == std::vector{1., 2.}));
    scl::apply_dirichlet(scl::vector<std::int32_t>(ctx, 1), a);
    CHECK(a.to_host().values == std::vector{1., 0., 1.});
}

TEST_CASE("a column that has been moved to the right side cannot be moved again",
          "[formats][small]") {
    const scl::context& ctx = test::context();
    const auto host = scl::model_problem<double>("poisson2d:2");
    const scl::csr_matrix whole(ctx, host);
    test::in_each_format(host, [&](const test::format_rules&, auto& a) {
        const auto fix = [&](auto& matrix, int unknown, double value,
                             scl::dirichlet which = scl::dirichlet::rows_and_columns) {
            scl::vector<double> b(ctx, 4);
            scl::apply_dirichlet(scl::vector(ctx, std::vector{unknown}),
                                 scl::vector(ctx, std::vector{value}), matrix, b, which);
            return b.to_host();
        };
        CHECK(fix(a, 0, 1, scl::dirichlet::rows) == std::vector{1., 0., 0., 0.});
        CHECK(fix(a, 0, 1) == std::vector{1., 1., 1., 0.});
        auto copy = a.clone();
        CHECK_REFUSED(scl::invalid_argument, "unknown 0", fix(a, 0, 2));
        CHECK_REFUSED(scl::invalid_argument, "Assemble the matrix again",
                      fix(copy, 0, 2, scl::dirichlet::rows));
        CHECK(fix(a, 0, 0) == std::vector(4, 0.0));
        CHECK(fix(a, 3, 5) == std::vector{0., 5., 5., 5.});
        a.refresh(whole);
        CHECK(fix(a, 0, 2) == std::vector{2., 2., 2., 0.});
    });
}

TEST_CASE("infinity in a free column does not reach the right side", "[formats]") {
    const scl::context& ctx = test::context();
    const auto host = test::sparse<double>({{2, 1, 0}, {1, 2, HUGE_VAL}, {0, 0, HUGE_VAL}});
    test::in_each_format(host, [&](const test::format_rules&, auto& a) {
        scl::vector<double> b(ctx, {7, 8, 9});
        scl::apply_dirichlet(scl::vector(ctx, std::vector{0}), scl::vector(ctx, std::vector{3.}), a,
                             b, scl::dirichlet::rows_and_columns);
        CHECK(b.to_host() == std::vector{3., 5., 9.});
    });
}
