// The core formats on their own: from host arrays, around a user's buffers, and without a source.
#include "shim/shim.hpp"
#include "support/formats.hpp"
#include "support/products.hpp"

using test::check_equal;
using test::context;

namespace {

using host = scl::host_csr<double>;
using indices = std::vector<std::int32_t>;
using numbers = std::vector<double>;

/// Lives to the end of the call that wraps it.
template <class T>
struct their {
    explicit their(const std::vector<T>& values) : held(context(), values) {}
    // NOLINTNEXTLINE(google-explicit-constructor)
    operator cl_mem() const { return scl::buffer_of(held).memory; }

    scl::vector<T> held;
};

template <class Value, class Index>
struct entry_lists {
    void add(std::size_t row, Index column, Value value) {
        rows.push_back(static_cast<Index>(row));
        columns.push_back(column);
        values.push_back(value);
    }

    std::vector<Index> rows;
    std::vector<Index> columns;
    std::vector<Value> values;
};

/// The first `width` entries of each row in ELL, and the rest in COO.
template <class Value, class Index>
auto split(const scl::host_csr<Value, Index>& a, std::size_t width, std::size_t pitch) {
    entry_lists<Value, Index> ell{{},
                                  std::vector<Index>(width * pitch, -1),
                                  std::vector(width * pitch, test::poison<Value>())};
    entry_lists<Value, Index> coo;
    for (std::size_t i = 0, entry = 0; i < a.rows; ++i)
        for (std::size_t k = 0; k < test::columns_of(a, i).size(); ++k, ++entry) {
            if (k >= width) {
                coo.add(i, a.columns[entry], a.values[entry]);
                continue;
            }
            ell.columns[k * pitch + i] = a.columns[entry];
            ell.values[k * pitch + i] = a.values[entry];
        }
    return std::pair(ell, coo);
}

/// The cells of 3 x 3 that hold an entry, with NaN past the matrix's edge.
template <class Value, class Index>
scl::host_csr<Value, Index> in_cells(const scl::host_csr<Value, Index>& a, scl::cell_order order) {
    const test::eigen_matrix<Value> dense = test::eigen(a);
    scl::host_csr<Value, Index> cells;
    for (std::size_t top = 0; top < a.rows; top += 3) {
        std::set<Index> found;
        for (std::size_t i = top; i < std::min(top + 3, a.rows); ++i)
            for (const Index j : test::columns_of(a, i)) found.insert(j / 3);
        const std::size_t first = cells.columns.size();
        cells.columns.insert(cells.columns.end(), found.begin(), found.end());
        cells.row_offsets.push_back(static_cast<Index>(cells.columns.size()));
        cells.values.resize(9 * cells.columns.size(), test::poison<Value>());
        for (std::size_t k = 0; k < 9 * found.size(); ++k) {
            const std::size_t cell = k / 9;
            const std::size_t i = k / 3 % 3;
            const std::size_t j = k % 3;
            const std::size_t column =
                3 * static_cast<std::size_t>(cells.columns[first + cell]) + j;
            const std::size_t place = order == scl::cell_order::row_major ? k
                                      : order == scl::cell_order::column_major
                                          ? 9 * cell + 3 * j + i
                                          : 3 * (i * found.size() + cell) + j;
            if (top + i < a.rows && column < a.cols)
                cells.values[9 * first + place] =
                    dense(static_cast<Eigen::Index>(top + i), static_cast<Eigen::Index>(column));
        }
    }
    return cells;
}

template <class Matrix, class Value, class Index>
void check_holds(const Matrix& a, const scl::host_csr<Value, Index>& expected) {
    check_equal(a, expected);
    const std::vector<Value> x = test::random(2).values<Value>(expected.cols);
    scl::vector y(context(), std::vector(expected.rows, test::poison<Value>()));
    scl::multiply(a, scl::vector(context(), x), y);
    CHECK(test::eigen(y.to_host()) ==
          test::eigen_vector<Value>(test::eigen(expected) * test::eigen(x)));
}

/// A wrapped matrix also takes new values, from a pattern that was built separately.
template <class Matrix, class Value, class Index>
void check_wrapped(Matrix a, const scl::host_csr<Value, Index>& expected) {
    check_holds(a, expected);
    const auto changed = test::with_new_values(expected, 9);
    a.refresh(scl::csr_matrix(context(), changed));
    check_holds(a.clone(), changed);
}

template <class Value, class Index>
void check_own_arrays(const scl::host_csr<Value, Index>& a) {
    INFO(a.rows << " x " << a.cols << " with " << a.nnz());
    const scl::context& ctx = context();
    const auto [rows, cols] = std::pair(a.rows, a.cols);
    auto all = split(a, 0, 0).second;
    check_wrapped(
        scl::wrap_coo<Value, Index>(ctx, rows, cols, a.nnz(),
                                    {their(all.rows), their(all.columns), their(all.values)}),
        a);
    std::reverse(all.rows.begin(), all.rows.end());
    std::reverse(all.columns.begin(), all.columns.end());
    std::reverse(all.values.begin(), all.values.end());
    check_holds(scl::coo_matrix<Value, Index>(ctx, rows, cols, all.rows, all.columns, all.values),
                a);

    const auto full = split(a, cols, rows).first;
    check_holds(scl::ell_matrix<Value, Index>(ctx, rows, cols, cols, full.columns, full.values), a);
    const auto spaced = split(a, cols, rows + 2).first;
    check_wrapped(scl::wrap_ell<Value, Index>(ctx, rows, cols, cols, rows + 2,
                                              {their(spaced.columns), their(spaced.values)}),
                  a);

    for (const std::size_t width : {std::size_t{0}, std::min<std::size_t>(cols, 3)}) {
        auto [ell, coo] = split(a, width, rows);
        check_holds(scl::hyb_matrix<Value, Index>(ctx, rows, cols, width, ell.columns, ell.values,
                                                  coo.rows, coo.columns, coo.values),
                    a);
        ell.columns.resize((ell.columns.size() + 3) / 4 * 4);
        ell.values.resize(ell.columns.size());
        ell.columns.insert(ell.columns.end(), coo.columns.begin(), coo.columns.end());
        ell.values.insert(ell.values.end(), coo.values.begin(), coo.values.end());
        check_wrapped(
            scl::wrap_hyb<Value, Index>(ctx, rows, cols, width, rows, coo.rows.size(),
                                        {their(coo.rows), their(ell.columns), their(ell.values)}),
            a);
    }

    const auto filled = test::as_stored(a, {"bsr", 0, 3});
    using enum scl::cell_order;
    for (const scl::cell_order order : {side_by_side, row_major, column_major}) {
        const auto cells = in_cells(a, order);
        check_wrapped(scl::wrap_bsr<Value, Index>(
                          ctx, rows, cols, 3, cells.columns.size(), order,
                          {their(cells.row_offsets), their(cells.columns), their(cells.values)}),
                      filled);
        if (order == side_by_side) continue;
        check_holds(scl::bsr_matrix<Value, Index>(
                        ctx, rows, cols, 3, cells.row_offsets, cells.columns, cells.values,
                        order == row_major ? scl::layout::row_major : scl::layout::column_major),
                    filled);
    }

    if (rows != cols) return;
    scl::host_csr<Value, Index> others;
    std::vector<Value> diagonal(rows);
    for (std::size_t i = 0, k = 0; i < rows; ++i) {
        for (const Index j : test::columns_of(a, i)) {
            if (static_cast<std::size_t>(j) == i) {
                diagonal[i] = a.values[k++];
                continue;
            }
            others.columns.push_back(j);
            others.values.push_back(a.values[k++]);
        }
        others.row_offsets.push_back(static_cast<Index>(others.nnz()));
    }
    const auto with_diagonal = test::as_stored(a, {.name = "mcsr", .adds_diagonal = true});
    check_holds(scl::mcsr_matrix<Value, Index>(ctx, rows, diagonal, others.row_offsets,
                                               others.columns, others.values),
                with_diagonal);
    others.values.insert(others.values.end(), diagonal.begin(), diagonal.end());
    check_wrapped(scl::wrap_mcsr<Value, Index>(
                      ctx, rows, others.columns.size(),
                      {their(others.row_offsets), their(others.columns), their(others.values)}),
                  with_diagonal);
}

/// Calls visit(rules, a) for the formats that stand alone, each after its source has gone.
template <class Visit>
void without_source(const host& given, Visit visit) {
    const auto each = [&](const test::format_rules& rules, auto convert) {
        INFO(rules.name);
        auto a = convert(scl::csr_matrix(context(), given));
        visit(rules, a);
    };
    each({"coo"}, [](const auto& a) { return scl::coo_matrix(a); });
    each({"ell"}, [](const auto& a) { return scl::ell_matrix(a); });
    each({"hyb"}, [](const auto& a) { return scl::hyb_matrix(a); });
    each({.name = "mcsr", .adds_diagonal = true},
         [](const auto& a) { return scl::mcsr_matrix(a); });
    each({"bsr", 0, 3}, [](const auto& a) { return scl::bsr_matrix(a, 3); });
    each({"sell"}, [](const auto& a) { return scl::sell_matrix(a, 4, 20); });
    each({"block ell", test::all_rows, 2},
         [](const auto& a) { return scl::block_ell_matrix(a, 2); });
    each({"cached ell"}, [](const auto& a) { return scl::cached_ell_matrix(a); });
}

std::size_t live_bytes() {
    context().finish();
    context().release_scratch();
    return shim::held().bytes;
}

} // namespace

TEST_CASE("the core formats take their own host arrays and buffers", "[formats][small]") {
    check_own_arrays(test::uneven<double>(23));
}

TEST_CASE("own arrays may have empty and seeded awkward shapes", "[formats]") {
    check_own_arrays(host{});
    check_own_arrays(host{4, 4, indices(5), {}, {}});
    check_own_arrays(host{2, 0, indices(3), {}, {}});
    check_own_arrays(host{0, 5, indices(1), {}, {}});
    check_own_arrays(test::random(1).matrix<double, std::int32_t>({0, 0, 700, 0, 1}, 700));
    for (std::size_t seed = 0; seed < 3; ++seed)
        check_own_arrays(test::random(seed).matrix<double, std::int32_t>(
            test::skewed(40 + 600 * seed, 30, seed), 31 + seed));
    check_own_arrays(test::uneven<test::complex_double, std::int64_t>(23));
}

TEST_CASE("host arrays of a format are summed, or refused with the cause", "[formats]") {
    using scl::dimension_error;
    using scl::invalid_argument;
    const scl::context& ctx = context();
    const numbers two{1, 2};
    const auto coo = [&](const indices& rows, const indices& columns) {
        return scl::coo_matrix<double>(ctx, 2, 3, rows, columns, two);
    };
    check_equal(coo({1, 1}, {2, 2}), test::sparse<double>({{0, 0, 0}, {0, 0, 3}}));
    CHECK_REFUSED(dimension_error, "not 1 and 2", coo({0}, {0, 1}));
    CHECK_REFUSED(invalid_argument, "element 1 of the row indices is 2", coo({0, 2}, {0, 1}));
    CHECK_REFUSED(invalid_argument, "column indices is -1", coo({0, 1}, {-1, 1}));
    CHECK_REFUSED(dimension_error, "need 4 columns",
                  scl::ell_matrix<double>(ctx, 2, 2, 2, indices{0, 1}, two));
    CHECK_REFUSED(invalid_argument, "is -2",
                  scl::ell_matrix<double>(ctx, 2, 2, 1, indices{-1, -2}, two));
    CHECK_REFUSED(invalid_argument, "row 1 has its diagonal entry",
                  scl::mcsr_matrix<double>(ctx, 2, two, indices{0, 1, 2}, indices{1, 1}, two));
    CHECK_REFUSED(dimension_error, "3 rows need as many diagonal",
                  scl::mcsr_matrix<double>(ctx, 3, two, indices(4), {}, {}));
    const auto bsr = [&](std::size_t side, const indices& columns) {
        return scl::bsr_matrix<double>(ctx, 2, 4, side, indices{0, 1}, columns, numbers(4));
    };
    CHECK_REFUSED(invalid_argument, "block size", bsr(0, {0}));
    CHECK_REFUSED(dimension_error, "cannot hold 4 values", bsr(3, {0}));
    CHECK_REFUSED(invalid_argument, "counted in cells, row 0 has column 2", bsr(2, {2}));
}

TEST_CASE("buffers that do not hold their format are refused", "[formats][small]") {
    using scl::dimension_error;
    using scl::invalid_argument;
    const scl::context& ctx = context();
    const their values(numbers(8));
    const auto coo = [&](const indices& rows, const indices& columns) {
        return scl::wrap_coo<double>(ctx, 3, 3, 3, {their(rows), their(columns), values});
    };
    CHECK_REFUSED(invalid_argument, "row indices is 3", coo({0, 1, 3}, {0, 0, 0}));
    CHECK_REFUSED(invalid_argument, "decrease after element 1", coo({0, 2, 1}, {0, 0, 0}));
    CHECK_REFUSED(invalid_argument, "column indices is -1", coo({0, 1, 2}, {0, -1, 0}));
    CHECK_REFUSED(invalid_argument, "row 2 are not sorted", coo({0, 2, 2}, {0, 1, 1}));

    const auto ell = [&](const indices& columns, std::size_t pitch = 2) {
        return scl::wrap_ell<double>(ctx, 2, 3, 2, pitch, {their(columns), values});
    };
    CHECK_REFUSED(invalid_argument, "row 1 has a column outside", ell({0, -2, 1, -1}));
    CHECK_REFUSED(invalid_argument, "row 0 has a column outside", ell({0, 1, 3, -1}));
    CHECK_REFUSED(invalid_argument, "row 1 has an entry after its padding", ell({0, -1, 1, 2}));
    CHECK_REFUSED(invalid_argument, "row 0 are not sorted", ell({1, 0, 1, 2}));
    CHECK_REFUSED(dimension_error, "pitch", ell({0, 0, 1, 1}, 1));
    CHECK_REFUSED(dimension_error, "has 16 bytes, and needs 24", ell({0, 0, 1, 1}, 3));
    CHECK_REFUSED(invalid_argument, "of their own",
                  scl::wrap_ell<double>(ctx, 1, 1, 1, 1, {values, values}));

    const auto hyb = [&](const indices& columns) {
        return scl::wrap_hyb<double>(ctx, 2, 3, 1, 2, 1,
                                     {their(indices{1}), their(columns), values});
    };
    CHECK(hyb({-1, 0, 9, 9, 2}).nnz() == 2);
    CHECK_REFUSED(invalid_argument, "row 1 has an entry after its padding", hyb({0, -1, 9, 9, 2}));
    CHECK_REFUSED(invalid_argument, "row 1 are not sorted", hyb({0, 2, 9, 9, 2}));
    CHECK_REFUSED(invalid_argument, "is 3, outside", hyb({0, 1, 9, 9, 3}));

    const their offsets(indices{0, 1, 2});
    const their columns(indices{1, 1});
    CHECK_REFUSED(invalid_argument, "row 1 has its diagonal entry",
                  scl::wrap_mcsr<double>(ctx, 2, 2, {offsets, columns, values}));
    const auto bsr = [&](std::size_t cols, std::size_t side) {
        return scl::wrap_bsr<double>(ctx, 2 * side, cols, side, 2, scl::cell_order::row_major,
                                     {offsets, columns, values});
    };
    CHECK_REFUSED(invalid_argument, "counted in cells, element 0", bsr(2, 2));
    CHECK_REFUSED(dimension_error, "has 64 bytes, and needs 144", bsr(6, 3));
    CHECK_REFUSED(invalid_argument, "block size", bsr(6, 0));
}

TEST_CASE("a format's buffers can be wrapped again, and show its changes", "[formats]") {
    const scl::context& ctx = context();
    const host given = test::uneven<double>(1100);
    const scl::csr_matrix source(ctx, given);
    const std::size_t n = given.rows;
    const auto check = [&](auto a, const auto& wrap) {
        const auto turned = scl::transposed(a);
        const host before = turned.to_host();
        auto alias = wrap(a, scl::buffers_of(a));
        check_equal(alias, a.to_host());
        scl::scale_rows(scl::vector(ctx, numbers(n, -1)), alias);
        CHECK(test::eigen(turned.to_host().values) == -test::eigen(before.values));
    };
    check(scl::coo_matrix(source),
          [&](auto& a, auto own) { return scl::wrap_coo<double>(ctx, n, n, a.nnz(), own); });
    check(scl::ell_matrix<double>(ctx, n, n, 1, indices(n), numbers(n, 2)), [&](auto& a, auto own) {
        return scl::wrap_ell<double>(ctx, n, n, a.width(), a.pitch(), own);
    });
    check(scl::hyb_matrix(source), [&](auto& a, auto own) {
        return scl::wrap_hyb<double>(ctx, n, n, a.width(), a.pitch(), a.coo_entries(), own);
    });
    check(scl::mcsr_matrix(source), [&](auto& a, auto own) {
        return scl::wrap_mcsr<double>(ctx, n, a.off_diagonal_entries(), own);
    });
    for (const auto order : {scl::cell_order::side_by_side, scl::cell_order::column_major})
        check(scl::bsr_matrix(source, 3, order), [&](auto& a, auto own) {
            return scl::wrap_bsr<double>(ctx, n, n, a.block_size(), a.cells(), a.order(), own);
        });
}

TEST_CASE("once its source is gone, a format holds its bytes and no more", "[formats]") {
    const host given = scl::model_problem<double>("poisson2d:40");
    const scl::vector<double> x(context(), given.rows);
    scl::vector<double> y(context(), given.rows);
    const auto check = [&](auto use) {
        without_source(given, [&](const test::format_rules& /*rules*/, auto& a) {
            use(a);
            const std::size_t bytes = a.bytes();
            const std::size_t with = live_bytes();
            { const auto dropped = std::move(a); }
            const std::size_t held = with - live_bytes();
            // The pool may lend a block that is a sixteenth too large.
            CHECK((held >= bytes && held <= bytes + bytes / 16));
        });
    };
    check([&](const auto& a) {
        const std::size_t fresh = a.bytes();
        scl::multiply(a, x, y);
        (void)a.to_host();
        CHECK(a.bytes() == fresh);
    });
    check([&](const auto& a) { scl::multiply(scl::transposed(a), x, y); });

    const std::size_t before = live_bytes();
    const scl::ell_matrix ell(scl::csr_matrix(context(), given));
    CHECK(live_bytes() - before == given.rows * 5 * 12);
    const scl::coo_matrix coo(ell);
    CHECK(live_bytes() - before - ell.bytes() < 16 * given.nnz() + 4 * given.rows);
}

TEST_CASE("a format counts the pattern that a product without values makes it keep", "[graph]") {
    const host given = scl::model_problem<double>("poisson2d:40");
    const scl::vector<double> ones(context(), numbers(given.rows, 1));
    scl::vector<double> degrees(context(), given.rows);
    without_source(given, [&](const test::format_rules& /*rules*/, const auto& a) {
        const std::size_t fresh = a.bytes();
        CHECK(scl::connected_components(a).count == 1);
        CHECK(a.bytes() == fresh);
        const std::size_t before = live_bytes();
        scl::multiply({scl::monoids::plus(), scl::ops::second()}, a, ones, degrees);
        CHECK(scl::norm1(degrees) == static_cast<double>(a.nnz()));
        CHECK(live_bytes() - before == a.bytes() - fresh);
    });
}

TEST_CASE("a format without its source still knows its pattern", "[formats][small]") {
    const host given = test::uneven<double>(37);
    const host changed = test::with_new_values(given, 4);
    host moved = given;
    moved.columns.back() += moved.columns.back() == 36 ? -1 : 1;
    without_source(given, [&](const test::format_rules& rules, auto& a) {
        check_equal(a, test::as_stored(given, rules));
        check_equal(scl::without_added_zeros(a), given);
        check_equal(scl::without_added_zeros(scl::transposed(a)),
                    test::from_eigen<double, std::int32_t>(test::eigen(given).transpose()));
        CHECK_REFUSED(scl::invalid_argument, "same pattern",
                      a.refresh(scl::csr_matrix(context(), moved)));
        a.refresh(scl::csr_matrix(context(), changed));
        check_equal(a, test::as_stored(changed, rules));
        a.clear();
        check_equal(a, host{37, 37, indices(38), {}, {}});
    });
}

TEST_CASE("a refresh from a source that lives never waits", "[formats]") {
    const scl::csr_matrix source(context(), test::uneven<double>(37));
    test::for_each_format(source, [&](const test::format_rules& /*rules*/, auto& make) {
        auto a = make();
        a.refresh(source);
        scl::start_profiling(context());
        a.refresh(source);
        for (const scl::profile_entry& command : scl::stop_profiling(context()).kernels)
            CHECK(command.name != "clEnqueueReadBuffer");
    });
}

TEST_CASE("the order of given entries is not guessed once it is lost", "[formats]") {
    const scl::coo_matrix coo(
        scl::csr_matrix<double>(context(), 1, 2, indices{0, 2}, indices{1, 0}, numbers{1, 2}));
    scl::csr_matrix back(coo);
    CHECK_REFUSED(scl::invalid_argument, "was lost",
                  back.set_values(numbers{3, 4}, scl::value_order::given));
    back.set_values(numbers{3, 4}, scl::value_order::stored);
    CHECK(back.to_host().values == numbers{3, 4});
}
