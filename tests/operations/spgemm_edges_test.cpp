// Sparse products with rows on both sides of each limit between two methods.
#include "support/products.hpp"

#include <numeric>

namespace {

namespace limits = scl::detail::spgemm;

/// A row of C with `length` entries, `spacing` apart from column `first`, that `ways` rows of B
/// share out. Each entry is in `repeats` of those.
struct row_shape {
    std::size_t ways;
    std::size_t length;
    std::size_t spacing = 1;
    std::size_t repeats = 1;
    std::size_t first = 5;
};

/// `limit`, and a number on either side.
std::array<std::size_t, 3> around(std::size_t limit) {
    return {limit - 1, limit, limit + 1};
}

/// `spare` empty rows in A and B lower their mean lengths, by which methods are chosen too. B's
/// columns are stretched by `stretch` only after Eigen has seen them.
template <class Value = double, class Index = std::int32_t,
          template <scl::numeric_value, scl::index_value> class Format = scl::csr_matrix>
void check_rows(const std::vector<row_shape>& shapes, std::size_t spare = 0, std::size_t cols = 0,
                Index stretch = 1) {
    using host = scl::host_csr<Value, Index>;
    std::vector<scl::detail::triplet<Value, Index>> left;
    std::vector<scl::detail::triplet<Value, Index>> right;
    const auto entry = [](std::size_t i, std::size_t j) {
        return scl::detail::triplet<Value, Index>{static_cast<Index>(i), static_cast<Index>(j), {}};
    };
    std::size_t inner = 0;
    for (std::size_t i = 0; i < shapes.size(); inner += shapes[i++].ways) {
        const row_shape& row = shapes[i];
        for (std::size_t k = 0; k < row.ways; ++k) left.push_back(entry(i, inner + k));
        for (std::size_t j = 0; j < row.length; ++j)
            for (std::size_t k = j; k < j + row.repeats; ++k)
                right.push_back(entry(inner + k % std::max<std::size_t>(row.ways, 1),
                                      row.first + j * row.spacing));
        cols = std::max(cols, row.first + (row.length - 1) * row.spacing + 1);
    }
    const host a =
        test::with_new_values(scl::detail::assemble(shapes.size() + spare, inner + spare, left), 1);
    const host b = test::with_new_values(scl::detail::assemble(inner + spare, cols, right), 2);
    const auto stretched = [&](host matrix) {
        matrix.cols *= static_cast<std::size_t>(stretch);
        for (Index& column : matrix.columns) column *= stretch;
        return matrix;
    };
    INFO(a.rows << " x " << a.cols << " x " << cols << " stretched by " << stretch);

    const scl::context& ctx = test::context();
    Format<Value, Index> on_left(scl::csr_matrix(ctx, a));
    const Format<Value, Index> on_right(scl::csr_matrix(ctx, stretched(b)));
    const host expected = test::product_of(a, b);
    auto c = scl::multiply(on_left, on_right);
    test::check_equal(c, stretched(expected));

    // Every third entry of the mask moves, often to where the product has none.
    host mask = expected;
    for (std::size_t k = 0; k < mask.nnz(); k += 3) mask.columns[k] /= 2;
    scl::detail::sort_and_merge_rows(mask);
    test::check_equal(
        scl::multiply_masked(on_left, on_right, scl::csr_matrix(ctx, stretched(mask))),
        stretched(test::masked(expected, mask)));

    const scl::spgemm_plan plan(on_left, on_right);
    const host changed = test::with_new_values(a, 3);
    on_left.refresh(scl::csr_matrix(ctx, changed));
    plan.multiply(on_left, on_right, c);
    test::check_equal(c, stretched(test::product_of(changed, b)));
    if (sizeof(Value) > 4) CHECK(plan.bytes() <= c.bytes() + limits::plan::usual_allowance(ctx));

    // A large product has no room for a gather map.
    const limits::plan lean(reader_of(on_left), reader_of(on_right), std::nullopt);
    on_left.refresh(scl::csr_matrix(ctx, a));
    lean.multiply(reader_of(on_left), reader_of(on_right), storage_of(c));
    test::check_equal(c, stretched(expected));
    if (sizeof(Value) > 4) CHECK(lean.bytes() <= c.bytes());
}

} // namespace

TEMPLATE_LIST_TEST_CASE("products take a row for each method in every type", "[products][small]",
                        test::format_types) {
    check_rows<typename TestType::value, typename TestType::index>(
        {{3, 12, 1, 2}, {1, 1}, {9, 40, 3, 2}, {4, 200, 37}, {70, 1100, 33}, {2, 2100, 2, 2}}, 100);
}

TEST_CASE("every method reads a format whose source is gone", "[products][small]") {
    check_rows<double, std::int32_t, scl::hyb_matrix>(
        {{3, 12, 1, 2}, {1, 1}, {9, 40, 3, 2}, {4, 200, 37}, {70, 1100, 33}, {2, 2100, 2, 2}}, 20);
    check_rows<double, std::int32_t, scl::hyb_matrix>({{9, 100, 3, 2}, {3, 12, 1, 2}, {2, 5}});
}

TEST_CASE("products take rows at the limits of merging", "[products][small]") {
    std::vector<row_shape> rows;
    for (const std::size_t ways : around(limits::most_merged_rows))
        for (const std::size_t length : around(limits::longest_merged_row)) {
            rows.push_back({ways, ways * length});
            rows.push_back({ways, length, 2, ways});
        }
    check_rows(rows, 900);
    check_rows({{limits::most_merged_rows, limits::most_merged_rows * limits::longest_merged_row}});
}

TEST_CASE("products take rows at the limits of hashing", "[products]") {
    const std::size_t lanes = test::tuning().lanes;
    for (const std::size_t cols : {limits::narrow_matrix, limits::narrow_matrix + 1}) {
        std::vector<row_shape> rows;
        for (const std::size_t slots : {limits::small_table, limits::large_table}) {
            for (std::size_t words = slots / 2; words < slots; words += slots / 16)
                rows.push_back({9, words, 45});
            for (const std::size_t words : around(slots)) rows.push_back({9, words, 32, 2});
            for (const std::size_t run : around(8 * slots)) rows.push_back({1, run});
        }
        // B's rows are so short that each is one chunk.
        for (const std::size_t chunks :
             around(limits::least_step_limit * 32 / std::min<std::size_t>(lanes, 16)))
            rows.push_back({chunks, 1, 1, chunks});
        check_rows(rows, 5000, cols);
    }
}

TEST_CASE("products take rows at the edges of a bitmap's window", "[products]") {
    const std::size_t window = 32 * limits::symbolic_phase::most_window_words(test::tuning());
    for (const std::size_t cols : around(window))
        check_rows({{3, 1500, 40, 2, cols - 59'961}, {2, 9000}}, 1000);
    std::vector<row_shape> rows{
        {5, 1500, window / 300, 2}, {1, 9000, 1, 1, window - 4500}, {2, 1500, 33, 1, 3 * window}};
    for (const std::size_t ways : around(4 * test::tuning().lanes))
        rows.push_back({ways, 1500, 200, 2});
    check_rows(rows, 1000);
}

TEST_CASE("products take rows at the limits of a sub-group's room", "[products]") {
    // The longest row and the mean one decide the room. Many repeats leave a plan no script.
    for (const std::size_t room : {128U, 256U, 512U, 1024U})
        for (const std::size_t repeats : {1U, 9U}) {
            std::vector<row_shape> rows{{9, room - 1, 1, repeats}};
            for (const std::size_t spacing : {31U, 32U, 33U, 70U})
                rows.push_back({9, room, spacing, repeats});
            for (const std::size_t words : around(room / 2))
                rows.push_back({9, words, 100, repeats});
            if (room == 128 || test::is_full_run) check_rows(rows);
            rows.push_back({9, room + 1, 1, repeats});
            if (room > 128 || test::is_full_run) check_rows(rows, room == 256 ? 7 : 0);
        }
}

TEST_CASE("products take rows that are long in A", "[products]") {
    std::vector<row_shape> rows;
    for (const std::size_t ways : around(limits::tasks::slow_row))
        rows.push_back({ways, 1300, 3, 2});
    for (const std::size_t ways : {limits::tasks::vast_row - 1, limits::tasks::vast_row}) {
        rows.push_back({ways, 1100, 2, 30});
        rows.push_back({ways, 3, 1, ways});
    }
    rows.push_back({limits::tasks::vast_row + 1, 70'000});
    check_rows(rows);
}

TEST_CASE("a masked product searches the rows of B that are far longer than the mask's",
          "[products][small]") {
    const std::size_t edge = 16 * (std::max<std::size_t>(test::tuning().lanes, 3) + 1);
    std::vector<std::size_t> inner(80, 5);
    for (const std::size_t k : {0U, 1U, 15U, 31U, 40U, 63U, 79U}) inner[k] = edge - k % 3 + 1;
    test::random random(1);
    const auto a = random.matrix<double, std::int32_t>({80, 30, 0, 1}, 80);
    const auto b = random.matrix<double, std::int32_t>(inner, 2 * edge + 2);
    const auto mask = random.matrix<double, std::int32_t>({3, 3, 2, 1}, b.cols);
    const scl::context& ctx = test::context();
    test::check_equal(scl::multiply_masked(scl::csr_matrix(ctx, a), scl::csr_matrix(ctx, b),
                                           scl::csr_matrix(ctx, mask)),
                      test::masked(test::product_of(a, b), mask));
}

TEST_CASE("a hub costs a masked product and a sub-matrix no more than its entries", "[products]") {
    // Every row has a one in column 0, and row 0 is all ones.
    constexpr std::int32_t n = 100'000;
    scl::host_csr<double> arrow{
        n, n, {0, n}, std::vector<std::int32_t>(2 * n - 1), std::vector(2 * n - 1, 1.0)};
    std::iota(arrow.columns.begin(), arrow.columns.begin() + n, 0);
    for (std::int32_t i = 1; i < n; ++i) arrow.row_offsets.push_back(n + i);
    const scl::csr_matrix a(test::context(), arrow);
    arrow.values[0] = n;
    test::check_equal(scl::multiply_masked(a, a, a), arrow);

    const scl::vector<std::int32_t> zeros(test::context(), n);
    CHECK(scl::submatrix(a, zeros, zeros.view(0, 1)).to_host().values == std::vector(n, 1.0));
    CHECK(scl::submatrix(a, zeros.view(0, 1), zeros).to_host().values == std::vector(n, 1.0));
}

TEST_CASE("products take columns as wide as an index", "[products]") {
    const std::vector<row_shape> rows{
        {3, 12, 1, 2, 0}, {9, 40, 3, 2}, {4, 200, 2}, {5, 1100, 1, 2, 0}};
    check_rows(rows, 100, 1100, std::numeric_limits<std::int32_t>::max() / 1100);
    for (const int bits : {25, 26, 52})
        check_rows<test::complex_double, std::int64_t>(rows, 100, 2047, std::int64_t{1} << bits);
}
