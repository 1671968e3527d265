// Rows in no order, which optimize() and SpMM sort for themselves.
#include "support/formats.hpp"
#include "support/products.hpp"

#include <numeric>

using test::check_contains;
using test::eigen;

namespace {

using host = scl::host_csr<double>;

/// Five far-apart diagonals with an empty and a long row, and with the rows `shuffled` or not.
host diagonals(std::size_t rows, bool shuffled) {
    std::vector<std::size_t> order(rows);
    std::iota(order.begin(), order.end(), 0U);
    test::random random(1);
    for (std::size_t i = rows; shuffled && i > 1; --i)
        std::swap(order[i - 1], order[random.below(i)]);
    constexpr std::size_t apart = 100;
    host a{rows, rows + 4 * apart, {0}, {}, {}};
    for (const std::size_t row : order) {
        const std::size_t length = row == 7 ? 0 : row == 9 ? 300 : 5;
        for (std::size_t k = 0; k < length; ++k)
            a.columns.push_back(static_cast<std::int32_t>(row + k * (length == 5 ? apart : 1)));
        a.row_offsets.push_back(static_cast<std::int32_t>(a.columns.size()));
    }
    a.values = random.values<double>(a.columns.size());
    return a;
}

void check_product(const scl::optimized_matrix<double>& a, const host& expected) {
    test::check_equal(a, expected);
    const auto x = test::random(2).values<double>(a.cols());
    const auto old = test::random(3).values<double>(a.rows());
    scl::vector y(a.context(), old);
    scl::multiply(2, a, scl::vector(a.context(), x), -1, y);
    CHECK((eigen(y.to_host()) == 2 * (eigen(expected) * eigen(x)) - eigen(old)));
}

bool is_sorted_for_speed(const scl::csr_matrix<double>& a) {
    return scl::detail::row_order::of(storage_of(a).csr()).gain != 0;
}

} // namespace

TEST_CASE("optimize sorts shuffled rows, and gives them back as they were",
          "[formats][gpu-shapes]") {
    const host first = diagonals(70'000, true);
    scl::csr_matrix source(test::context_with_few_groups(), first);
    auto a = scl::optimize(source);
    check_contains(a.description(), "sorted rows in");
    check_contains(a.description(), "as diagonals");
    check_product(a, first);
    // Its own pattern and values, and the place of each row, are the least that it holds.
    CHECK(a.bytes() >= 12 * a.nnz() + 8 * a.rows());

    const auto kept = a.clone();
    const host changed = test::with_new_values(first, 2);
    source.set_values(changed.values);
    a.refresh(source);
    check_product(a, changed);
    check_product(kept, first);
    check_product(scl::optimize(source, {.timed_trials = true}), changed);
}

TEST_CASE("rows stay as they are where no order would help", "[formats]") {
    const scl::context ctx = test::context_with_few_groups();
    CHECK_FALSE(is_sorted_for_speed({ctx, diagonals(20'000, false)}));
    CHECK_FALSE(is_sorted_for_speed(
        {ctx, test::random(1).matrix<double, std::int32_t>(test::lengths(20'000, 8), 900'000)}));
}

TEST_CASE("SpMM takes shuffled rows in order where C is row-major", "[formats]") {
    const host shuffled = diagonals(5000, true);
    const scl::csr_matrix a(test::context_with_few_groups(), shuffled);
    const scl::dense_matrix<double> b(a.context(), a.cols(), 8,
                                      test::random(2).values<double>(8 * a.cols()));
    for (const scl::layout order : {scl::layout::column_major, scl::layout::row_major}) {
        scl::dense_matrix<double> c(a.context(), a.rows(), 8,
                                    test::random(3).values<double>(8 * a.rows()), order);
        const auto old = eigen(c.to_host());
        scl::multiply(1, a, b, 2, c);
        CHECK((eigen(c.to_host()) == eigen(shuffled) * eigen(b.to_host()) + 2 * old));
        const bool has_looked = storage_of(a).pattern.record().order != nullptr;
        CHECK(has_looked == (order == scl::layout::row_major));
    }
    CHECK(is_sorted_for_speed(a) == test::tuning().has_gpu_shapes());
}
