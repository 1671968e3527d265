// Sparse products: which methods a product runs, and that it builds no others.
#include "support/formats.hpp"
#include "support/products.hpp"

namespace {

/// Checks A B, and returns the kernels that it ran.
template <template <scl::numeric_value, scl::index_value> class Format = scl::csr_matrix,
          class Index>
std::set<std::string> kernels_of(const scl::context& ctx, const scl::host_csr<double, Index>& a,
                                 const scl::host_csr<double, Index>& b) {
    const scl::csr_matrix left(ctx, a);
    const Format<double, Index> right(scl::csr_matrix(ctx, b));
    scl::start_profiling(ctx);
    test::check_equal(scl::multiply(left, right), test::product_of(a, b));
    std::set<std::string> names;
    for (const scl::profile_entry& kernel : scl::stop_profiling(ctx).kernels)
        names.insert(kernel.name);
    return names;
}

/// Row i has runs[i] runs of three columns, some of which straddle two words.
template <class Index>
scl::host_csr<double, Index> in_runs(const test::lengths& runs, std::size_t cols) {
    const auto starts = test::random(2).matrix<double, Index>(runs, cols / 3);
    scl::host_csr<double, Index> b{starts.rows, cols, {}, {}, {}};
    for (const Index offset : starts.row_offsets) b.row_offsets.push_back(3 * offset);
    for (const Index start : starts.columns)
        b.columns.insert(b.columns.end(), {3 * start, 3 * start + 1, 3 * start + 2});
    b.values = test::random(2).values<double>(b.columns.size());
    return b;
}

/// Enough rows that a product with 12 rows of B each, of 45 entries, is worth packing those.
template <class Index>
scl::host_csr<double, Index> busy_left(const scl::context& ctx, std::size_t cols) {
    const std::size_t rows = std::max(scl::detail::tuning_of(ctx).resident_items() / 7, cols);
    return test::random(1).matrix<double, Index>(test::lengths(rows, 12), cols);
}

} // namespace

TEST_CASE("a large product compresses the rows of B into column sets", "[products][small]") {
    const scl::context ctx = test::context_with_few_groups();
    test::lengths runs(
        71, 16); // more words than a sub-group stages, and a last sub-group that is not full
    runs[0] = runs[40] = runs[70] = 0;
    const auto a = busy_left<std::int32_t>(ctx, runs.size());
    const auto b = in_runs<std::int32_t>(runs, 3000);
    CHECK(kernels_of(ctx, a, b).contains("compress_rows"));
    const std::set<std::string> in_place = kernels_of<scl::ell_matrix>(ctx, a, b);
    CHECK((in_place.contains("compress_rows") && !in_place.contains("read_columns")));
}

TEST_CASE("packed rows reach every method, and scattered ones are not packed", "[products]") {
    const scl::context ctx = test::context_with_few_groups();
    test::lengths runs(90, 15);
    for (std::size_t i = 0; i < runs.size(); i += 3) runs[i] = 160;
    const auto a = busy_left<std::int64_t>(ctx, runs.size());
    const auto ran = kernels_of(ctx, a, in_runs<std::int64_t>(runs, 3'000'000));
    for (const char* name :
         {"compress_rows", "write_columns_by_hashing", "write_columns_by_bitmap"})
        CHECK(ran.contains(name));

    const auto scattered =
        kernels_of(ctx, a, test::random(3).matrix<double, std::int64_t>(runs, 3'000'000));
    CHECK(scattered.contains("count_sets"));
    CHECK_FALSE(scattered.contains("compress_rows"));
}

TEST_CASE("a method is built only once a row needs it", "[products]") {
    const scl::context ctx = test::context_with(test::context().device(), test::tuning());
    const auto seeded = [](const test::lengths& rows, std::size_t cols) {
        return test::random(1).matrix<double, std::int32_t>(rows, cols);
    };
    const auto a = seeded({2, 0, 40, 1, 1, 1, 1, 1, 1, 1}, 40);
    test::lengths rows(40, 3);
    rows[5] = 40;
    const auto modest = kernels_of(ctx, a, seeded(rows, 900'000));
    CHECK(modest.contains("count_by_hashing"));
    CHECK_FALSE(modest.contains("count_by_bitmap"));

    rows.assign(400, 3);
    rows[5] = 3000;
    CHECK(kernels_of(ctx, seeded({2, 400, 0}, 400), seeded(rows, 900'000))
              .contains("write_columns_by_bitmap"));
}

TEST_CASE("rows with the same columns share their symbolic phase", "[products]") {
    // Nodes of three unknowns, of which some have lost an entry.
    auto a = scl::model_problem<double>("fem3dof:8");
    std::vector<scl::detail::triplet<double, int>> entries;
    for (std::size_t i = 0; i < a.rows; ++i)
        for (const int j : test::columns_of(a, i))
            if (i % 7 != 0 || j != test::columns_of(a, i)[i % 5])
                entries.push_back({static_cast<int>(i), j, 0});
    a = test::with_new_values(scl::detail::assemble(a.rows, a.cols, entries), 1);
    const scl::csr_matrix on_device(test::context_with_few_groups(), a);
    test::check_equal(scl::multiply(on_device, on_device), test::product_of(a, a));
}
