#include "support/eigen.hpp"
#include "support/formats.hpp"

using scl::layout;
using test::eigen;

namespace {

/// A view of `rows` x `cols` seeded values, `margin` inside a matrix of NaN.
template <class Value>
struct framed {
    framed(std::size_t rows, std::size_t cols, layout order, std::size_t margin)
        : whole(test::context(), on_host(rows, cols, order, margin)),
          view(whole.view(margin, margin, rows, cols)) {}

    static scl::host_dense<Value> on_host(std::size_t rows, std::size_t cols, layout order,
                                          std::size_t margin) {
        scl::host_dense<Value> a{rows + margin, cols + margin, {}, order};
        a.values.assign(a.rows * a.cols, test::poison<Value>());
        const auto values = test::random(rows).values<Value>(rows * cols);
        for (std::size_t k = 0; k < values.size(); ++k)
            a(margin + k / cols, margin + k % cols) = values[k];
        return a;
    }

    scl::dense_matrix<Value> whole;
    scl::dense_view<Value> view;
};

template <class Matrix, class Value, class Index>
void check_spmm(const Matrix& a, const scl::host_csr<Value, Index>& host, std::size_t cols,
                layout b_order = layout::row_major, layout c_order = layout::row_major,
                std::size_t margin = 0) {
    INFO(cols << " columns, orders " << int(b_order) << int(c_order) << ", margin " << margin);
    const framed<Value> b(host.cols, cols, b_order, margin);
    const framed<Value> c(host.rows, cols, c_order, margin);
    const test::eigen_matrix<Value> product = eigen(host) * eigen(b.view.to_host());
    const auto old = eigen(c.view.to_host());
    const auto alpha = test::number<Value>(2, 1);
    const auto beta = test::number<Value>(-1, 2);
    scl::multiply(alpha, a, b.view, beta, c.view);
    CHECK((eigen(c.view.to_host()) == alpha * product + beta * old));
    if (margin != 0) CHECK(!(std::abs(c.whole.to_host()(host.rows, 0)) < 1000));
    if (cols != 0) scl::fill(c.view.column(0), test::poison<Value>());
    scl::multiply(a, b.view, c.view);
    CHECK((eigen(c.view.to_host()) == product));
}

} // namespace

TEMPLATE_LIST_TEST_CASE("SpMM matches Eigen in every mix of orders", "[formats][small]",
                        test::format_types) {
    const auto host = test::random(1).matrix<typename TestType::value, typename TestType::index>(
        {3, 0, 150, 1, 0, 7, 2, 4, 5, 2, 65, 1, 3}, 151);
    const scl::csr_matrix a(test::context(), host);
    for (const layout b_order : {layout::row_major, layout::column_major})
        for (const layout c_order : {layout::row_major, layout::column_major})
            check_spmm(a, host, 8, b_order, c_order, 4);
    check_spmm(a, host, 5, layout::row_major, layout::row_major, 1);
}

TEST_CASE("SpMM takes any number of columns", "[formats]") {
    const auto host =
        test::random(1).matrix<double, std::int32_t>(test::skewed(300, 5000, 4), 5000);
    const scl::csr_matrix a(test::context(), host);
    for (const std::size_t cols : {0U, 1U, 2U, 3U, 16U, 64U, 131U}) check_spmm(a, host, cols);
    for (const std::size_t cols : {3U, 16U, 67U})
        check_spmm(a, host, cols, layout::column_major, layout::column_major);

    const auto identity = test::sparse<double>(
        {{1, 0, 0, 0, 0}, {0, 1, 0, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 0, 1, 0}, {0, 0, 0, 0, 1}});
    check_spmm(scl::csr_matrix(test::context(), identity), identity, 1'048'561);
    for (const scl::host_csr<double>& empty :
         {scl::host_csr<double>{0, 3, {0}, {}, {}}, scl::host_csr<double>{2, 0, {0, 0, 0}, {}, {}}})
        check_spmm(scl::csr_matrix(test::context(), empty), empty, 3);
}

TEST_CASE("SpMM reads every format", "[formats][small]") {
    const auto host = test::uneven<double>(101);
    test::in_each_format(host,
                         [&](const auto& /*rules*/, const auto& a) { check_spmm(a, host, 8); });
}

TEST_CASE("SpMM takes transposes, aliases, and refuses wrong shapes", "[formats]") {
    const scl::context& ctx = test::context();
    const scl::csr_matrix a(ctx, test::sparse<double>({{0, 1}, {2, 0}}));
    scl::dense_matrix<double> b(ctx, 2, 2, std::vector{1., 2., 3., 4.});
    scl::multiply(a, scl::transposed(b), b);
    CHECK(b.to_host().values == std::vector{2., 4., 2., 6.});
    scl::multiply(scl::transposed(a), b, scl::transposed(b));
    CHECK(b.to_host().values == std::vector{4., 2., 12., 4.});
    CHECK_REFUSED(scl::dimension_error, "does not give 2 x 1",
                  scl::multiply(a, b, b.view(0, 0, 2, 1)));
    CHECK_REFUSED(scl::invalid_argument, "contexts",
                  scl::multiply(a, scl::dense_matrix<double>(scl::context(), 2, 2), b));
    CHECK(b.to_host().values == std::vector{4., 2., 12., 4.});
}
