// Transposes, sums, element-wise and Kronecker products, parts and permutations, against Eigen.
#include "support/formats.hpp"
#include "support/products.hpp"

#include <unsupported/Eigen/KroneckerProduct>

#include <numeric>

using test::check_equal;
using test::eigen;

namespace {

/// Calls place(i, j, value, add) for each entry, and returns the matrix of what it adds.
template <class Value, class Index, class Place>
auto rearranged(const scl::host_csr<Value, Index>& a, std::size_t rows, std::size_t cols,
                Place place) {
    std::vector<scl::detail::triplet<Value, Index>> entries;
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            place(static_cast<Index>(i), a.columns[k], a.values[k], [&](Index row, Index col) {
                entries.push_back({row, col, a.values[k]});
            });
    return scl::detail::assemble(rows, cols, entries);
}

template <class Value, class Index, class Keeps>
auto filtered(const scl::host_csr<Value, Index>& a, Keeps keeps) {
    return rearranged(a, a.rows, a.cols, [&](Index i, Index j, Value value, auto add) {
        if (keeps(i, j, value)) add(i, j);
    });
}

template <class Value, class Index>
auto listed(const scl::host_csr<Value, Index>& a, const std::vector<Index>& rows,
            const std::vector<Index>& columns) {
    const auto places = [](const std::vector<Index>& list, std::size_t size) {
        std::vector<std::vector<Index>> of(size);
        for (std::size_t k = 0; k < list.size(); ++k)
            of[static_cast<std::size_t>(list[k])].push_back(static_cast<Index>(k));
        return of;
    };
    const auto new_rows = places(rows, a.rows);
    const auto new_columns = places(columns, a.cols);
    return rearranged(a, rows.size(), columns.size(), [&](Index i, Index j, Value, auto add) {
        for (const Index row : new_rows[static_cast<std::size_t>(i)])
            for (const Index col : new_columns[static_cast<std::size_t>(j)]) add(row, col);
    });
}

template <class Index>
std::vector<Index> shuffled(std::size_t n) {
    std::vector<Index> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(7));
    return order;
}

template <class Value, class Index>
void check_algebra(const scl::host_csr<Value, Index>& a, const scl::host_csr<Value, Index>& b) {
    INFO(a.rows << " x " << a.cols << " with " << a.nnz() << " and " << b.nnz());
    const scl::context& ctx = test::context();
    const auto expect = [](const auto& expression) {
        return test::from_eigen<Value, Index>(expression);
    };
    const scl::csr_matrix left(ctx, a);
    const scl::csr_matrix right(ctx, b);

    check_equal(scl::transpose(left), expect(eigen(a).transpose()));
    check_equal(scl::conjugate_transpose(left), expect(eigen(a).adjoint()));
    const Value alpha = test::number<Value>(2, -1);
    const Value beta = test::number<Value>(-3, 2);
    check_equal(scl::add(alpha, left, beta, right), expect(alpha * eigen(a) + beta * eigen(b)));
    check_equal(scl::add(alpha, left, beta, left), expect((alpha + beta) * eigen(a)));
    check_equal(scl::multiply_elementwise(left, right), expect(eigen(a).cwiseProduct(eigen(b))));
    check_equal(scl::multiply_elementwise(left, left), expect(eigen(a).cwiseProduct(eigen(a))));

    for (const std::ptrdiff_t k : {PTRDIFF_MIN, -1L, 0L, 2L, PTRDIFF_MAX}) {
        check_equal(scl::lower_triangle(left, k),
                    filtered(a, [&](Index i, Index j, Value) { return j - i <= k; }));
        check_equal(scl::upper_triangle(left, k),
                    filtered(a, [&](Index i, Index j, Value) { return j - i >= k; }));
    }
    check_equal(scl::drop_small(left),
                filtered(a, [](Index, Index, Value v) { return v != Value{}; }));
    check_equal(scl::drop_small(left, 2),
                filtered(a, [](Index, Index, Value v) { return std::abs(v) > 2; }));

    std::vector<Index> rows(a.rows / 2);
    std::vector<Index> columns(a.cols - a.cols / 3);
    std::iota(rows.begin(), rows.end(), static_cast<Index>(a.rows / 4));
    std::iota(columns.begin(), columns.end(), static_cast<Index>(a.cols / 3));
    check_equal(scl::submatrix(left, a.rows / 4, a.cols / 3, rows.size(), columns.size()),
                listed(a, rows, columns));

    rows = shuffled<Index>(a.rows);
    columns = shuffled<Index>(a.cols);
    const auto list = [&](const std::vector<Index>& indices) {
        return scl::vector<Index>(ctx, indices);
    };
    check_equal(scl::permute(left, list(rows), list(columns)), listed(a, rows, columns));
    if (a.rows == a.cols) check_equal(scl::permute(left, list(rows)), listed(a, rows, rows));
    rows.resize(a.rows / 2 * 3);
    columns.resize(a.cols / 2);
    for (Index& column : columns) column /= 2;
    check_equal(scl::submatrix(left, list(rows), list(columns)), listed(a, rows, columns));
}

template <class Value, class Index>
void check_kronecker(const scl::host_csr<Value, Index>& a, const scl::host_csr<Value, Index>& b) {
    using sparse = Eigen::SparseMatrix<Value, Eigen::RowMajor, Index>;
    const scl::context& ctx = test::context();
    check_equal(scl::kronecker(scl::csr_matrix(ctx, a), scl::csr_matrix(ctx, b)),
                test::from_eigen<Value, Index>(
                    Eigen::kroneckerProduct(sparse(eigen(a)), sparse(eigen(b)))));
}

scl::host_csr<double> random_matrix(const test::lengths& rows, std::size_t cols,
                                    std::size_t seed = 1) {
    return test::random(seed).matrix<double, std::int32_t>(rows, cols);
}

} // namespace

TEMPLATE_LIST_TEST_CASE("the algebra matches Eigen in every type", "[algebra][small]",
                        test::format_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    const auto a = test::uneven<value, index>(53);
    check_algebra(a, test::uneven<value, index>(53, 2));
    check_kronecker(a, test::random(3).matrix<value, index>({2, 0, 3}, 4));

    const std::vector<value> diagonal{test::number<value>(2, 1), {}, test::number<value>(-3)};
    const scl::vector<value> elements(test::context(), diagonal);
    using host = scl::host_csr<value, index>;
    check_equal(scl::diagonal_matrix<index>(elements),
                host{3, 3, {0, 1, 2, 3}, {0, 1, 2}, diagonal});
    check_equal(scl::diagonal_matrix<index>(elements.view(0, 2, 2)),
                host{2, 2, {0, 1, 2}, {0, 1}, {diagonal[0], diagonal[2]}});
    check_equal(scl::identity_matrix<value, index>(test::context(), 2),
                host{2, 2, {0, 1, 2}, {0, 1}, {1, 1}});
}

TEST_CASE("the algebra takes empty and seeded awkward shapes", "[algebra]") {
    for (const std::size_t rows : {0U, 3U})
        for (const std::size_t cols : {0U, 3U}) {
            const auto empty = random_matrix(test::lengths(rows), cols);
            const auto full = random_matrix(test::lengths(rows, cols), cols);
            check_algebra(empty, full);
            check_algebra(full, empty);
            check_kronecker(empty, random_matrix({1, 2}, 2));
            check_kronecker(random_matrix({1, 2}, 2), full);
        }
    CHECK(scl::identity_matrix<double>(test::context(), 0).to_host().row_offsets == std::vector{0});
    for (std::size_t seed = 0; seed < 5; ++seed) {
        test::lengths rows = test::skewed(7 + 900 * seed, 40 + 3000 * seed, seed);
        const auto a = random_matrix(rows, 40 + 3000 * seed, seed);
        std::reverse(rows.begin() + 3, rows.end());
        check_algebra(a, random_matrix(rows, a.cols, seed + 1));
        check_kronecker(random_matrix({2, 0, 1}, 2), a);
    }
}

TEST_CASE("transposes take columns on both sides of the limit for counting", "[algebra]") {
    for (const std::size_t longest : {1023U, 16'384U, 16'385U}) {
        const auto wide = random_matrix({3, longest, 0, 37}, longest);
        const auto tall = test::from_eigen<double, std::int32_t>(eigen(wide).transpose());
        check_equal(scl::transpose(scl::csr_matrix(test::context(), tall)), wide);
    }
}

TEST_CASE("a matrix that is large for its device is transposed in pieces", "[algebra][small]") {
    const auto a = random_matrix(test::skewed(90, 70, 1), 75);
    scl::device_info cramped = test::context().device();
    cramped.memory_bytes = 16 * sizeof(std::int32_t) * (a.nnz() - 1);
    check_equal(scl::transpose(scl::csr_matrix(test::context_with(cramped, test::tuning()), a)),
                test::from_eigen<double, std::int32_t>(eigen(a).transpose()));
}

TEST_CASE("the algebra reads other formats and treats NaN as documented", "[algebra]") {
    const scl::context& ctx = test::context();
    const auto a = test::uneven<double>(53);
    const scl::hyb_matrix hyb(scl::csr_matrix(ctx, a), 2);
    check_equal(
        scl::add(hyb, scl::transposed(hyb)),
        test::from_eigen<double, std::int32_t>(
            eigen(a) + eigen(test::from_eigen<double, std::int32_t>(eigen(a).transpose()))));
    check_equal(scl::transpose(scl::transposed(hyb)), a);

    const scl::csr_matrix poisoned(ctx, test::sparse<double>({{test::poison<double>(), 0, 1}}));
    const scl::csr_matrix clean(ctx, test::sparse<double>({{0, 2, 3}}));
    CHECK(scl::add(0, poisoned, 1, clean).to_host().values == std::vector<double>{0, 2, 3});
    CHECK(scl::drop_small(poisoned, 5).to_host().columns == std::vector{0});
    const scl::csr_matrix lowest(ctx, test::sparse<std::int32_t>({{INT32_MIN, INT32_MAX}}));
    CHECK(scl::drop_small(lowest, INT32_MAX).to_host().columns == std::vector{0});
}

TEST_CASE("the algebra refuses bad input", "[algebra]") {
    const scl::context& ctx = test::context();
    const scl::csr_matrix a(ctx, random_matrix({1, 2}, 3));
    const auto list = [&](std::vector<std::int32_t> indices) {
        return scl::vector<std::int32_t>(ctx, indices);
    };
    CHECK_REFUSED(scl::dimension_error, "2 x 3 and 3 x 2", scl::add(a, scl::transposed(a)));
    CHECK_REFUSED(scl::dimension_error, "2 x 3 and 3 x 2",
                  scl::multiply_elementwise(a, scl::transposed(a)));
    CHECK_REFUSED(scl::dimension_error, "outside a 2 x 3", scl::submatrix(a, 1, 0, 2, 1));
    CHECK_REFUSED(scl::dimension_error, "outside a 2 x 3", scl::submatrix(a, 0, 2, 1, SIZE_MAX));
    CHECK_REFUSED(scl::invalid_argument, "column indices is -1",
                  scl::submatrix(a, list({0}), list({-1})));
    CHECK_REFUSED(scl::dimension_error, "square", scl::permute(a, list({1, 0})));
    CHECK_REFUSED(scl::dimension_error, "3 columns needs",
                  scl::permute(a, list({1, 0}), list({1, 0})));
    CHECK_REFUSED(scl::invalid_argument, "row indices is 2",
                  scl::permute(a, list({1, 2}), list({1, 0, 2})));
    CHECK_REFUSED(scl::invalid_argument, "column 2 more than once",
                  scl::permute(a, list({1, 0}), list({2, 0, 2})));
    CHECK_REFUSED(scl::invalid_argument, "threshold", scl::drop_small(a, -1));
    CHECK_REFUSED(scl::invalid_argument, "threshold", scl::drop_small(a, test::poison<double>()));

    const auto large = scl::identity_matrix<double>(ctx, 46'341);
    CHECK_REFUSED(scl::overflow_error, "2147488281 rows", scl::kronecker(large, large));
    const scl::csr_matrix dense(ctx, random_matrix(test::lengths(216, 216), 216));
    CHECK_REFUSED(scl::overflow_error, "2176782336 entries", scl::kronecker(dense, dense));
    CHECK_REFUSED(scl::overflow_error, "64-bit",
                  scl::identity_matrix<double>(ctx, std::size_t{1} << 31U));
    CHECK_REFUSED(scl::out_of_memory, "bytes",
                  scl::identity_matrix<double, std::int64_t>(ctx, std::size_t{1} << 50U));

    const scl::context other;
    CHECK_REFUSED(scl::invalid_argument, "different contexts",
                  scl::add(a, scl::csr_matrix(other, a.to_host())));
    CHECK_REFUSED(scl::invalid_argument, "different contexts",
                  scl::submatrix(a, list({0}), scl::vector<std::int32_t>(other, 1)));
}

TEST_CASE("an added zero that has been given a value is an entry", "[algebra][small]") {
    const scl::csr_matrix given(test::context(), scl::host_csr<double>{2, 2, {0, 1, 1}, {1}, {0}});
    scl::csr_matrix filled(scl::bsr_matrix(given, 2));
    filled.set_values(std::vector{0., 0., 3., 0.});
    CHECK(scl::without_added_zeros(filled).to_host() ==
          scl::host_csr<double>{2, 2, {0, 1, 2}, {1, 0}, {0, 3}});
}
