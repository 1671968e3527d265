#include "support/eigen.hpp"
#include "support/formats.hpp"

using test::eigen;
using test::lengths;
using host = scl::host_csr<double>;

namespace {

template <class Matrix>
std::vector<double> times(const Matrix& a, const std::vector<double>& x) {
    scl::vector<double> y(test::context(), std::vector(a.rows(), test::poison<double>()));
    scl::multiply(a, scl::vector(test::context(), x), y);
    return y.to_host();
}

/// `cells` full cells in each of `cell_rows` rows of them.
host in_cells(std::size_t side, std::size_t cell_rows, std::size_t cells) {
    const host pattern =
        test::random(side).matrix<double, std::int32_t>(lengths(cell_rows, cells), 3 * cells + 1);
    host a{cell_rows * side, pattern.cols * side, {0}, {}, {}};
    for (std::size_t row = 0, cell_row = 0; row < a.rows; ++row) {
        if (row == (cell_row + 1) * side) ++cell_row;
        for (const std::int32_t cell : test::columns_of(pattern, cell_row))
            for (std::size_t j = 0; j < side; ++j)
                a.columns.push_back(
                    static_cast<std::int32_t>(static_cast<std::size_t>(cell) * side + j));
        a.row_offsets.push_back(static_cast<std::int32_t>(a.columns.size()));
    }
    a.values = test::random(1).values<double>(a.columns.size());
    return a;
}

} // namespace

TEST_CASE("a stored zero survives every pair of formats", "[formats]") {
    const host given{2, 2, {0, 1, 2}, {1, 1}, {0, 5}};
    test::in_each_format(given, [&](const test::format_rules& rules, const auto& from) {
        const host stored = test::as_stored(given, rules);
        const auto check = [&]<class To>(std::type_identity<To>, const test::format_rules& to) {
            if constexpr (!std::same_as<const To&, decltype(from)>)
                CHECK(To(from).to_host() == test::as_stored(stored, to));
        };
        using std::type_identity;
        check(type_identity<scl::csr_matrix<double>>(), {});
        check(type_identity<scl::coo_matrix<double>>(), {});
        check(type_identity<scl::ell_matrix<double>>(), {});
        check(type_identity<scl::hyb_matrix<double>>(), {});
        check(type_identity<scl::sell_matrix<double>>(), {});
        check(type_identity<scl::cached_ell_matrix<double>>(), {});
        check(type_identity<scl::mcsr_matrix<double>>(), {.name = "", .adds_diagonal = true});
        check(type_identity<scl::bsr_matrix<double>>(), {"", 0, 2});
        check(type_identity<scl::block_ell_matrix<double>>(), {"", 0, 2});
        CHECK(scl::optimize(from).to_host() == stored);
    });
}

TEST_CASE("HYB keeps the shape at any width, and finds the common one", "[formats][small]") {
    const host given = test::sparse<double>(
        {{2, 1, 0, 0, 0}, {1, 2, 1, 0, 0}, {0, 1, 2, 1, 0}, {0, 0, 1, 2, 1}, {0, 0, 0, 1, 2}});
    const scl::csr_matrix a(test::context(), given);
    for (const std::size_t width : {std::size_t{0}, std::size_t{1}, std::size_t{3}, SIZE_MAX}) {
        const scl::hyb_matrix hyb(a, width);
        CHECK(hyb.width() == std::min<std::size_t>(width, 3));
        CHECK(hyb.to_host() == given);
        CHECK(times(hyb, {1, 2, 3, 4, 5}) == std::vector{4., 8., 12., 16., 14.});
    }
    const scl::csr_matrix b(test::context(),
                            test::random(1).matrix<double, std::int32_t>({4, 4, 30, 1, 5}, 30));
    CHECK(scl::hyb_matrix(b).width() == 4);
    CHECK(scl::ell_matrix(b).width() == 30);
    CHECK(scl::ell_matrix(b).bytes() == 1800); // 5 rows of 30 slots of 12 bytes
}

TEST_CASE("MCSR shows its diagonal as a vector that follows the matrix", "[formats]") {
    scl::csr_matrix a(test::context(), test::sparse<double>({{1, 2, 0}, {3, 0, 4}, {0, 5, 6}}));
    scl::mcsr_matrix apart(a);
    const auto diagonal = apart.diagonal();
    CHECK(diagonal.to_host() == std::vector{1., 0., 6.});
    a.set_values(std::vector{7., 2., 3., 4., 5., 8.});
    apart.refresh(a);
    CHECK(diagonal.to_host() == std::vector{7., 0., 8.});
    apart.clear();
    CHECK(apart.diagonal().to_host() == std::vector{0., 0., 0.});
}

TEST_CASE("block formats find and multiply cells of any size", "[formats]") {
    const std::size_t side = test::is_full_run
                                 ? GENERATE(2U, 3U, 4U, 5U, 7U, 8U, 10U, 27U, 35U, 64U)
                                 : GENERATE(4U, 7U, 64U);
    const host given = in_cells(side, 21, 1 + side % 4);
    const scl::csr_matrix a(test::context(), given);
    const auto x = test::random(3).values<double>(a.cols());
    const auto expected = test::to_std<double>(eigen(given) * eigen(x));
    const scl::bsr_matrix bsr(a);
    const scl::block_ell_matrix ell(a);
    CHECK((bsr.block_size() == side && ell.block_size() == side));
    CHECK((bsr.to_host() == given && ell.to_host() == given));
    CHECK(times(bsr, x) == expected);
    CHECK(times(ell, x) == expected);
}

TEST_CASE("SELL sorts when that pays, and cached ELL halves its blocks", "[formats]") {
    const auto matrix = [](const lengths& rows, std::size_t cols) {
        return scl::csr_matrix(test::context(),
                               test::random(1).matrix<double, std::int32_t>(rows, cols));
    };
    lengths rows(512, 9);
    CHECK(scl::sell_matrix(matrix(rows, 50)).sort_window() == 1);
    CHECK(scl::sell_matrix(matrix(rows, 50)).slice_height() == 256);
    CHECK(scl::cached_ell_matrix(matrix(rows, 50)).block_rows() == 256);
    for (std::size_t i = 0; i < rows.size(); i += 2) rows[i] = 1;
    const auto alternating = matrix(rows, 50);
    for (const auto& sorted :
         {scl::sell_matrix(alternating), scl::sell_matrix(alternating, 32, SIZE_MAX)})
        CHECK(sorted.bytes() < alternating.nnz() * 12 + 13 * rows.size());

    const std::size_t room = scl::detail::cached_ell_storage::capacity(test::context(), 8);
    CHECK(scl::cached_ell_matrix(matrix(lengths(300, room / 40), 1'000'000)).block_rows() == 32);
    CHECK(times(scl::cached_ell_matrix(matrix({room}, room)), std::vector(room, 1.)) ==
          times(matrix({room}, room), std::vector(room, 1.)));
    CHECK_REFUSED(scl::invalid_argument, "local memory",
                  scl::cached_ell_matrix(matrix({room + 1}, room + 1)));
}

TEST_CASE("bad parameters and other patterns are refused", "[formats]") {
    const scl::context& ctx = test::context();
    const host given = test::sparse<double>({{1, 2, 0}, {0, 0, 3}, {4, 0, 0}});
    const scl::csr_matrix a(ctx, given);
    CHECK_REFUSED(scl::invalid_argument, "block size", scl::bsr_matrix(a, 0));
    CHECK_REFUSED(scl::invalid_argument, "not 257", scl::block_ell_matrix(a, 257));
    CHECK_REFUSED(scl::invalid_argument, "slice", scl::sell_matrix(a, 0));
    CHECK_REFUSED(scl::invalid_argument, "window", scl::sell_matrix(a, 32, 0));

    const scl::csr_matrix moved(ctx, test::sparse<double>({{1, 0, 2}, {0, 0, 3}, {4, 0, 0}}));
    const scl::csr_matrix foreign(scl::context(), given);
    const scl::csr_matrix smaller(ctx, test::sparse<double>({{1, 2}}));
    CHECK_REFUSED(scl::invalid_argument, "has them in other places", a.clone().refresh(moved));
    CHECK_REFUSED(scl::invalid_argument, "this one is 1 x 2 with 2", a.clone().refresh(smaller));
    test::in_each_format(given, [&](const test::format_rules& rules, auto& converted) {
        CHECK_REFUSED(scl::invalid_argument, "same pattern", converted.refresh(moved));
        CHECK_REFUSED(scl::invalid_argument, "contexts", converted.refresh(foreign));
        converted.refresh(converted);
        converted.refresh(scl::ell_matrix(a));
        CHECK(converted.to_host() == test::as_stored(given, rules));
    });
}

TEST_CASE("a chain of conversions refreshes from any of its links", "[formats]") {
    host given = scl::model_problem<double>("poisson2d:5");
    scl::csr_matrix a(test::context(), given);
    scl::bsr_matrix threes(a, 3);
    scl::bsr_matrix twos(threes, 2);
    scl::hyb_matrix hyb(twos);
    scl::jacobi m(threes);
    given.values = test::random(1).values<double>(given.nnz());
    m.refresh(scl::csr_matrix(threes));
    a.set_values(given.values);
    threes.refresh(a);
    twos.refresh(threes);
    hyb.refresh(a);
    const host expected = test::as_stored(test::as_stored(given, {"", 0, 3}), {"", 0, 2});
    CHECK((twos.to_host() == expected && hyb.to_host() == expected));
    CHECK_REFUSED(scl::invalid_argument, "with 105 entries", a.refresh(threes));
}

TEST_CASE("automatic sizes never cost much more than they save", "[formats]") {
    const auto matrix = [](const lengths& rows, std::size_t cols) {
        return test::random(1).matrix<double, std::int32_t>(rows, cols);
    };
    const scl::context& ctx = test::context();
    host unaligned = matrix(lengths(128, 64), 64);
    unaligned.cols = 6400;
    for (std::size_t k = 0; k < unaligned.nnz(); ++k)
        unaligned.columns[k] += static_cast<std::int32_t>(k / 64 * 37 % 100 * 64);
    CHECK(scl::bsr_matrix(scl::csr_matrix(ctx, unaligned)).block_size() == 2);
    CHECK(scl::bsr_matrix(scl::csr_matrix(ctx, matrix(lengths(192, 192), 192))).block_size() == 64);

    CHECK(
        scl::sell_matrix(scl::csr_matrix(ctx, matrix(lengths(3, 40'000), 40'000))).slice_height() ==
        4);
    lengths one_long(2048, 3);
    one_long[0] = 500;
    CHECK(scl::sell_matrix(scl::csr_matrix(ctx, matrix(one_long, 500))).sort_window() == 1);
}

TEST_CASE("padding never multiplies x", "[formats][small]") {
    // Only the block formats and MCSR have stored zeros in the first and the last column.
    const host given{5, 5, {0, 1, 1, 4, 5, 7}, {2, 1, 2, 3, 3, 1, 2}, {1, 1, 1, 1, 1, 1, 1}};
    const auto nan = test::poison<double>();
    test::in_each_format(given, [&](const test::format_rules& rules, const auto& a) {
        if (rules.side == 1 && !rules.adds_diagonal)
            CHECK(times(a, {nan, 1, 2, 3, nan}) == std::vector{2., 0., 6., 3., 3.});
    });
}

TEMPLATE_LIST_TEST_CASE("dense matrices and their views convert", "[formats][small]",
                        test::format_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    const auto order = GENERATE(scl::layout::row_major, scl::layout::column_major);
    const scl::dense_matrix<value> whole(test::context(), 9, 40, test::random(1).values<value>(360),
                                         order);
    const auto part = whole.view(1, 2, 7, 35);
    const scl::hyb_matrix<value, index> a(part);
    const auto expected = eigen(part.to_host());
    CHECK(a.nnz() == static_cast<std::size_t>((expected.array() != value{}).count()));
    CHECK(test::eigen_matrix<value>(eigen(a.to_host())) == expected);
    CHECK(eigen(a.to_dense(order).to_host()) == expected);
    CHECK(scl::csr_matrix<value, index>(whole.view(0, 0, 3, 0)).to_host() ==
          scl::host_csr<value, index>{3, 0, {0, 0, 0, 0}, {}, {}});
    CHECK(scl::csr_matrix<value, index>(whole.view(0, 0, 0, 3)).to_dense().cols() == 3);
}

TEST_CASE("views with steps are written, converted and multiplied", "[formats][small]") {
    const auto order = GENERATE(scl::layout::row_major, scl::layout::column_major);
    const scl::context& ctx = test::context();
    const host given = test::random(1).matrix<double, std::int32_t>({2, 0, 4, 1}, 6);
    const test::eigen_matrix<double> a = eigen(given);
    scl::dense_matrix<double> all(ctx, 9, 20, std::vector(180, 7.0), order);
    test::eigen_matrix<double> expected = test::eigen_matrix<double>::Constant(9, 20, 7);
    const auto spaced = all.view(1, 2, 4, 6, 2, 3);
    expected(Eigen::seqN(1, 4, 2), Eigen::seqN(2, 6, 3)) = a;
    const scl::hyb_matrix sparse(scl::csr_matrix(ctx, given));
    scl::fill(spaced.row(1), test::poison<double>());
    sparse.to_dense(spaced);
    CHECK(eigen(all.to_host()) == expected);
    CHECK(eigen(scl::csr_matrix(spaced).to_dense().to_host()) == a);

    expected(Eigen::seqN(0, 4, 2), Eigen::seqN(0, 4, 4)) = a * a.transpose();
    scl::dense_matrix<double> product = all.clone();
    scl::multiply(sparse, scl::transposed(spaced), product.view(0, 0, 4, 4, 2, 4));
    CHECK(eigen(product.to_host()) == expected);

    CHECK_REFUSED(scl::dimension_error, "not 9 x 20", sparse.to_dense(product));
    CHECK(eigen(product.to_host()) == expected);
    scl::dense_matrix<double> elsewhere(scl::context(), 4, 6);
    CHECK_REFUSED(scl::invalid_argument, "different contexts", sparse.to_dense(elsewhere));
}

TEST_CASE("every format repeats its bits, and allocates and compiles nothing", "[formats]") {
    host given = test::uneven<double>(700);
    for (std::size_t k = 0; k < given.nnz(); ++k)
        given.values[k] = std::array{1e17, 1., -1e17}[k % 3];
    const auto& state = scl::detail::state_of(test::context());
    const scl::vector x(test::context(), std::vector(given.cols, 1.1));
    scl::vector<double> y(test::context(), given.rows);
    test::in_each_format(given, [&](const test::format_rules& /*rules*/, const auto& a) {
        const auto both = [&] {
            scl::multiply(a, x, y);
            scl::multiply(1, scl::transposed(a), x, 1, y);
            return std::pair(y.to_host(),
                             state.pool.allocations() + state.programs.builds_from_source());
        };
        const auto first = both();
        for (int run = 0; run < (test::is_full_run ? 50 : 5); ++run) REQUIRE((both() == first));
    });
}

TEST_CASE("every format feeds CG and Jacobi", "[formats]") {
    const host given = scl::model_problem<double>("circuit:900", {.seed = 3});
    const test::eigen_matrix<double> dense = eigen(given);
    const test::eigen_matrix<double> symmetric =
        dense + dense.transpose() + 1e3 * decltype(dense)::Identity(900, 900);
    const host system = scl::csr_matrix(scl::dense_matrix<double>(test::context(), 900, 900,
                                                                  {symmetric.data(), 810'000}))
                            .to_host();
    const auto b = test::random(1).values<double>(900);
    const scl::vector rhs(test::context(), b);
    std::set<std::size_t> iterations;
    test::in_each_format(system, [&](const test::format_rules& /*rules*/, const auto& a) {
        scl::vector<double> x(test::context(), 900);
        iterations.insert(scl::cg(a, rhs, x, scl::jacobi(a)).iterations);
        CHECK(test::relative_residual(system, b, x.to_host()) <= 1e-8);
    });
    CHECK(*iterations.rbegin() <= *iterations.begin() + 1);
}
