#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/eigen.hpp"

#include <sparsecl/dense/dense_multiply.hpp>

using scl::layout;

namespace {

template <class Value>
using eigen_matrix = Eigen::Matrix<Value, Eigen::Dynamic, Eigen::Dynamic>;

template <class Matrix>
auto download(const Matrix& a) {
    const auto host = a.to_host();
    eigen_matrix<typename Matrix::value_type> copy(host.rows, host.cols);
    for (std::size_t i = 0; i < host.rows; ++i)
        for (std::size_t j = 0; j < host.cols; ++j)
            copy(static_cast<Eigen::Index>(i), static_cast<Eigen::Index>(j)) = host(i, j);
    return copy;
}

template <class Value>
scl::dense_matrix<Value> random_matrix(std::size_t rows, std::size_t cols, layout order) {
    return {test::context(), rows, cols, test::random(rows * cols).values<Value>(rows * cols),
            order};
}

} // namespace

TEST_CASE("dense views show the right elements in both orders", "[device][small]") {
    const auto order = GENERATE(layout::row_major, layout::column_major);
    const std::vector<int> values = order == layout::row_major
                                        ? std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9}
                                        : std::vector{1, 4, 7, 2, 5, 8, 3, 6, 9};
    scl::dense_matrix<int> a(test::context(), {3, 3, values, order});
    const scl::dense_matrix<int> copy = a.clone();
    CHECK(a.row(1).to_host() == std::vector{4, 5, 6});
    CHECK(a.view(1, 1, 2, 2).column(1).to_host() == std::vector{6, 9});
    CHECK(download(a.view(0, 1, 2, 2)) == eigen_matrix<int>{{2, 3}, {5, 6}});
    a.column(0).set_values(std::vector{0, 0, 0});
    CHECK(a.row(2).to_host() == std::vector{0, 8, 9});
    CHECK(copy.to_host().values == values);
    CHECK(scl::dense_matrix<int>(test::context(), 2, 1, order).to_host().values ==
          std::vector{0, 0});

    CHECK_REFUSED(scl::dimension_error, "does not fit", a.view(2, 0, 2, 1));
    CHECK_REFUSED(scl::dimension_error, "does not fit", a.column(3));
    CHECK_REFUSED(scl::dimension_error, "9 values",
                  scl::dense_matrix<int>(test::context(), 2, 4, values));
}

TEST_CASE("dense views take steps between rows and columns", "[device][small]") {
    const auto order = GENERATE(layout::row_major, layout::column_major);
    const auto a = random_matrix<int>(9, 14, order);
    const eigen_matrix<int> part = download(a)(Eigen::seqN(1, 4, 2), Eigen::seqN(1, 5, 3));
    const auto spaced = a.view(1, 1, 4, 5, 2, 3);
    CHECK(download(spaced) == part);
    CHECK(download(scl::transposed(spaced)) == part.transpose());
    CHECK(download(spaced.view(1, 0, 2, 3, 2, 2)) ==
          part(Eigen::seqN(1, 2, 2), Eigen::seqN(0, 3, 2)));
    CHECK(test::eigen(spaced.row(2).to_host()) == part.row(2).transpose());
    CHECK(test::eigen(spaced.column(4).to_host()) == part.col(4));
    CHECK(download(a.view(1, 1, 1, 1, SIZE_MAX, SIZE_MAX))(0, 0) == part(0, 0));
    CHECK(scl::buffer_of(spaced).step == (order == layout::row_major ? 3 : 2));

    CHECK_REFUSED(scl::dimension_error, "in steps of 2 and 3 does not fit",
                  a.view(1, 2, 4, 5, 2, 3));
    CHECK_REFUSED(scl::dimension_error, "does not fit", a.view(0, 0, 3, 1, SIZE_MAX / 2 + 1, 1));
    CHECK_REFUSED(scl::invalid_argument, "at least 1", a.view(0, 0, 1, 1, 1, 0));
}

TEST_CASE("dense products take views with steps", "[clblast]") {
    const auto order = GENERATE(layout::row_major, layout::column_major);
    const auto all = random_matrix<double>(20, 20, order);
    const auto a = all.view(1, 0, 6, 5, 3, 2);
    const auto b = all.view(0, 3, 5, 4, 2, 4);
    auto c = random_matrix<double>(12, 13, layout::row_major);
    eigen_matrix<double> expected = download(c);
    const auto rows = Eigen::seqN(0, 6, 2);
    const auto columns = Eigen::seqN(1, 4, 3);
    expected(rows, columns) = 2 * download(a) * download(b) - expected(rows, columns);
    scl::multiply(2.0, a, b, -1.0, c.view(0, 1, 6, 4, 2, 3));
    expected(rows, 0) = download(a) * download(b).col(1);
    scl::multiply(a, b.column(1), c.view(0, 0, 6, 1, 2, 1).column(0));
    CHECK(download(c) == expected);
}

TEMPLATE_LIST_TEST_CASE("dense products on views match Eigen", "[clblast]",
                        test::dense_product_values) {
    const auto a_order = GENERATE(layout::row_major, layout::column_major);
    const auto c_order = GENERATE(layout::row_major, layout::column_major);
    const auto alpha = test::number<TestType>(2, 1);
    const auto beta = test::number<TestType>(-1, 3);
    const auto a = random_matrix<TestType>(40, 23, a_order);
    const auto b = random_matrix<TestType>(19, 9, layout::row_major);
    auto c = random_matrix<TestType>(35, 8, c_order);

    eigen_matrix<TestType> expected = download(c);
    const eigen_matrix<TestType> product =
        alpha * download(a).block(7, 6, 33, 17).lazyProduct(download(b).block(2, 1, 17, 5));
    expected.block(2, 3, 33, 5) = product + beta * expected.block(2, 3, 33, 5);
    scl::multiply(alpha, a.view(7, 6, 33, 17), b.view(2, 1, 17, 5), beta, c.view(2, 3, 33, 5));
    CHECK(download(c) == expected);

    expected.block(2, 7, 33, 1) = product.col(0) + beta * expected.block(2, 7, 33, 1);
    scl::multiply(alpha, a.view(7, 6, 33, 17), b.column(1).view(2, 17), beta,
                  c.column(7).view(2, 33));
    CHECK(download(c) == expected);
}

TEST_CASE("dense products handle NaN, empty shapes and aliasing", "[clblast]") {
    const scl::context& ctx = test::context();
    const std::vector nans(4, test::poison<double>());
    scl::dense_matrix<double> a(ctx, 2, 2, std::vector{1., 2., 3., 4.});
    scl::dense_matrix<double> c(ctx, 2, 2, nans);
    scl::vector<double> y(ctx, std::span(nans).first(2));
    scl::multiply(a, a, c);
    scl::multiply(a, a.column(0), y);
    CHECK(c.to_host().values == std::vector{7., 10., 15., 22.});
    scl::multiply(a, y, y);
    CHECK(y.to_host() == std::vector{37., 81.});
    scl::multiply(a, a, a);
    CHECK(a.to_host().values == c.to_host().values);

    scl::multiply(1, a.view(0, 0, 2, 0), a.view(0, 0, 0, 2), 2, c);
    CHECK(c.to_host().values == std::vector{14., 20., 30., 44.});
    scl::multiply(scl::dense_matrix<double>(ctx, 2, 0), y.view(0, 0), y);
    CHECK(y.to_host() == std::vector{0., 0.});
    scl::multiply(a.view(0, 0, 0, 2), a, c.view(0, 0, 0, 2));

    CHECK_REFUSED(scl::dimension_error, "does not give", scl::multiply(a, a, c.view(0, 0, 1, 2)));
    CHECK_REFUSED(scl::dimension_error, "x of size 2", scl::multiply(a, y.view(0, 1), y));
}
