// Transposes and sparse products across ranks give what Eigen does for the whole matrices.
#include "support/products.hpp"
#include "support/ranks.hpp"

using test::ranks;

namespace {

/// Its values are small whole numbers, so products are exact. One row is full, and some are empty.
scl::host_csr<double> awkward(std::size_t rows, std::size_t cols, std::size_t seed) {
    test::random numbers(seed);
    std::vector<std::size_t> lengths(rows);
    for (std::size_t& length : lengths) length = std::min<std::size_t>(numbers.below(5), cols);
    if (rows != 0) lengths[numbers.below(rows)] = cols;
    return numbers.matrix<double, std::int32_t>(lengths, cols);
}

dist::matrix<double> spread(const scl::host_csr<double>& whole, int row_seed, int column_seed) {
    const dist::partition rows = test::uneven(whole.rows, row_seed);
    return {rows, test::uneven(whole.cols, column_seed), test::rows_of(whole, rows)};
}

void check_rows(const dist::matrix<double>& found,
                const Eigen::SparseMatrix<double, Eigen::RowMajor>& exact) {
    CHECK((found.own_rows() ==
           test::rows_of(test::from_eigen<double, std::int32_t>(exact), found.row_parts())));
}

} // namespace

TEST_CASE("transposes and products match on any partitions of any shape", "[mpi]") {
    for (const auto& [m, k, n] :
         {std::tuple(0U, 3U, 2U), {3, 0, 2}, {2, 3, 0}, {1, 1, 1}, {40, 70, 9}, {9, 50, 200}}) {
        const auto a = awkward(m, k, 1);
        const auto b = awkward(k, n, 2);
        check_rows(dist::transpose(spread(a, 0, 1)), test::eigen(a).transpose());
        check_rows(dist::multiply(spread(a, 0, 1), spread(b, 1, 2)),
                   test::eigen(a) * test::eigen(b));
    }
    CHECK_REFUSED(scl::dimension_error, "the right factor",
                  dist::multiply(spread(awkward(5, 6, 1), 0, 1), spread(awkward(7, 5, 1), 1, 1)));
}

TEST_CASE("plans take new values, and refuse another pattern on any rank", "[mpi]") {
    auto a = awkward(60, 60, 3);
    auto p = awkward(60, 17, 4);
    const auto exact = [&] {
        return (test::eigen(p).transpose() * test::eigen(a) * test::eigen(p)).eval();
    };
    auto c = dist::galerkin(dist::transpose(spread(p, 1, 2)), spread(a, 1, 1), spread(p, 1, 2));
    check_rows(c, exact());
    const dist::galerkin_plan triple(dist::transpose(spread(p, 1, 2)), spread(a, 1, 1),
                                     spread(p, 1, 2));
    const dist::spgemm_plan pair(spread(a, 1, 1), spread(p, 1, 2));

    a.values = test::random(5).values<double>(a.nnz());
    p.values = test::random(6).values<double>(p.nnz());
    c.optimize();
    triple.multiply(dist::transpose(spread(p, 1, 2)), spread(a, 1, 1), spread(p, 1, 2), c);
    check_rows(c, exact());
    check_rows(pair.multiply(spread(a, 1, 1), spread(p, 1, 2)), test::eigen(a) * test::eigen(p));
    CHECK_REFUSED(scl::invalid_argument, "the same pattern",
                  pair.multiply(spread(a, 1, 1), spread(awkward(60, 17, 7), 1, 2)));
}

TEST_CASE("a product sends only the rows at the ghosts", "[mpi]") {
    const auto bytes_for = [](int rows) {
        const auto parts = dist::partition::even(ranks(), static_cast<std::size_t>(rows));
        const auto a = test::spread(test::laplacian<double>(rows), parts);
        const std::size_t& sent = scl::detail::mpi::group_of(ranks()).sent.bytes;
        const std::size_t before = sent;
        CHECK(dist::galerkin(dist::transpose(a), a, a).ghosts() <= 6);
        return sent - before;
    };
    CHECK(bytes_for(200) == bytes_for(5000));
}
