#include "support/eigen.hpp"
#include "support/formats.hpp"

namespace {

template <class Value, class Index>
void check_assembly(std::size_t rows, std::size_t cols, std::size_t count) {
    INFO(count << " triplets in " << rows << " x " << cols);
    const scl::context& ctx = test::context();
    test::random random(count);
    std::vector<Index> i(count);
    std::vector<Index> j(count);
    for (std::size_t k = 0; k < count; ++k) {
        const std::size_t earlier = random.below(2 * k + 1);
        i[k] = earlier < k ? i[earlier] : static_cast<Index>(random.below(rows));
        j[k] = earlier < k ? j[earlier] : static_cast<Index>(random.below(cols));
    }
    const auto by_eigen = [&](const std::vector<Value>& values) {
        std::vector<Eigen::Triplet<Value, Index>> triplets;
        for (std::size_t k = 0; k < count; ++k) triplets.emplace_back(i[k], j[k], values[k]);
        Eigen::SparseMatrix<Value, Eigen::RowMajor, Index> a(static_cast<Index>(rows),
                                                             static_cast<Index>(cols));
        a.setFromTriplets(triplets.begin(), triplets.end());
        return scl::host_csr<Value, Index>{rows,
                                           cols,
                                           {a.outerIndexPtr(), a.outerIndexPtr() + rows + 1},
                                           {a.innerIndexPtr(), a.innerIndexPtr() + a.nonZeros()},
                                           {a.valuePtr(), a.valuePtr() + a.nonZeros()}};
    };

    const scl::assembly_plan plan(rows, cols, scl::vector(ctx, i), scl::vector(ctx, j));
    const auto first = random.values<Value>(count);
    auto a = plan.assemble(scl::vector(ctx, first));
    CHECK((a.to_host() == by_eigen(first)));
    scl::hyb_matrix hyb(a);
    const auto second = random.values<Value>(count);
    plan.assemble(scl::vector(ctx, second), a);
    plan.assemble(scl::vector(ctx, second), hyb);
    CHECK((a.to_host() == by_eigen(second) && hyb.to_host() == a.to_host()));
}

} // namespace

TEMPLATE_LIST_TEST_CASE("assembly matches Eigen", "[formats][small]", test::format_types) {
    check_assembly<typename TestType::value, typename TestType::index>(13, 200, 150);
}

TEST_CASE("assembly takes any number of triplets", "[formats]") {
    check_assembly<double, std::int32_t>(0, 0, 0);
    check_assembly<double, std::int32_t>(3, 2, 0);
    check_assembly<double, std::int32_t>(1, 1, 1);
    check_assembly<double, std::int32_t>(1, 1, 3000);
    check_assembly<double, std::int32_t>(20'000, 3'000'000, 100'000);
}

TEST_CASE("assembly sums in the given order, and refuses bad triplets", "[formats]") {
    const scl::context& ctx = test::context();
    const scl::vector<std::int32_t> i(ctx, {1, 0, 1, 1});
    const scl::vector<double> values(ctx, {1e17, 5, -1e17, 1});
    auto a = scl::assemble(2, 2, i, i, values);
    CHECK(a.to_host().values == std::vector{5., 1.});

    CHECK_REFUSED(scl::invalid_argument, "element 0 of the row indices is 1",
                  scl::assembly_plan(1, 2, i, i));
    CHECK_REFUSED(scl::invalid_argument, "column indices is -3",
                  scl::assembly_plan(2, 2, i, scl::vector<std::int32_t>(ctx, {0, 0, -3, 0})));
    CHECK_REFUSED(scl::dimension_error, "4 row indices but 2",
                  scl::assembly_plan(2, 2, i, i.view(0, 2)));
    CHECK_REFUSED(scl::overflow_error, "64-bit",
                  scl::assembly_plan(2, std::size_t{1} << 31U, i, i));
    CHECK_REFUSED(scl::dimension_error, "4 triplets",
                  scl::assembly_plan(2, 2, i, i).assemble(values.view(0, 3), a));
    CHECK_REFUSED(scl::invalid_argument, "same pattern",
                  scl::assembly_plan(2, 3, i, i).assemble(values, a));
    CHECK(a.to_host().values == std::vector{5., 1.});
}

TEMPLATE_TEST_CASE("integer sums that do not fit are refused, and change nothing",
                   "[formats][small]", std::int32_t, std::int64_t) {
    const scl::context& ctx = test::context();
    using values = scl::vector<TestType>;
    constexpr TestType most = std::numeric_limits<TestType>::max();
    const scl::vector<std::int32_t> places(ctx, {1, 0, 1});
    const scl::assembly_plan plan(2, 2, places, places);
    auto a = plan.assemble(values(ctx, {most - 1, 5, 1}));
    CHECK_REFUSED(scl::overflow_error, "sum to more", plan.assemble(values(ctx, {most, 6, 1}), a));
    CHECK_REFUSED(scl::overflow_error, "sum to more",
                  scl::assemble(2, 2, places, places, values(ctx, {-most, 6, -2})));
    CHECK(a.to_host().values == std::vector<TestType>{5, most});
}

TEST_CASE("set_values does not guess the order of entries that were sorted or summed",
          "[formats][small]") {
    const scl::context& ctx = test::context();
    using enum scl::value_order;
    const auto expected = test::sparse<double>({{4, -1}, {-2, 5}});
    const auto check = [&](scl::csr_matrix<double> a, const std::vector<double>& values) {
        CHECK_REFUSED(scl::invalid_argument, "value_order::given", a.set_values(values));
        CHECK_REFUSED(scl::invalid_argument, "value_order::given",
                      a.clone().set_values(scl::vector(ctx, expected.values)));
        CHECK_REFUSED(scl::dimension_error, "not 1", a.set_values(std::vector{1.}, given));
        CHECK(a.to_host() == expected);
        a.set_values(std::vector{1., 2., 3., 4.}, stored);
        CHECK(a.to_host().values == std::vector{1., 2., 3., 4.});
        a.set_values(values, given);
        CHECK(a.to_host() == expected);
        a.set_values(scl::vector<double>(ctx, values.size()), given);
        CHECK(a.to_host().values == std::vector(4, 0.0));
    };
    const std::vector unsorted{4., -1., 5., -2.};
    const std::vector repeated{3., -1., 1., -2., 5.};
    const std::vector by_column{4., -2., -1., 5.};
    check({ctx, scl::host_csr<double>{2, 2, {0, 2, 4}, {0, 1, 1, 0}, unsorted}}, unsorted);
    check({ctx, scl::host_csr<double>{2, 2, {0, 3, 5}, {0, 1, 0, 0, 1}, repeated}}, repeated);
    const std::vector offsets{0, 2, 4};
    const std::vector indices{0, 1, 0, 1};
    check({ctx, scl::from_compressed(2, 2, offsets, indices, by_column,
                                     {.order = scl::layout::column_major})},
          by_column);
    const scl::vector<std::int32_t> slow(ctx, {0, 0, 1, 1});
    const scl::vector fast(ctx, indices);
    check(scl::assemble(2, 2, fast, slow, scl::vector(ctx, by_column)), by_column);

    // Where the two orders are the same, neither has to be named.
    auto in_order = scl::assemble(2, 2, slow, fast, scl::vector(ctx, by_column));
    in_order.set_values(expected.values);
    CHECK(in_order.to_host() == expected);
    in_order = {ctx, scl::from_compressed(2, 2, offsets, indices, by_column)};
    in_order.set_values(expected.values);
    in_order.set_values(expected.values, given);
    CHECK(in_order.to_host() == expected);
}
