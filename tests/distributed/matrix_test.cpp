// Distributed vectors and products give what the whole ones do.
#include "support/files.hpp"
#include "support/ranks.hpp"

using test::ranks;

namespace {

template <class Value, class Index>
void check_product(const dist::matrix<Value>& a, const scl::host_csr<Value, Index>& whole) {
    const auto xs = test::random(1).values<Value>(whole.cols);
    const auto ys = test::random(2).values<Value>(whole.rows);
    auto y = test::spread(ys, a.row_parts());
    dist::multiply(2, a, test::spread(xs, a.column_parts()), -1, y);
    const test::eigen_vector<Value> expected =
        Value{2} * (test::eigen(whole) * test::eigen(xs)) - test::eigen(ys);
    const std::vector<Value> found = y.gather();
    CHECK((test::eigen(found) - expected).norm() <= 1e-13 * expected.norm());
}

} // namespace

TEST_CASE("products match on any partitions of any shape", "[mpi]") {
    for (const auto& [rows, cols] :
         {std::pair(0U, 0U), {0, 4}, {4, 0}, {2, 2}, {90, 41}, {41, 300}}) {
        const auto whole = test::random(3).matrix<double, std::int32_t>(
            std::vector<std::size_t>(rows, std::min(cols, 5U)), cols);
        const dist::partition row_parts = test::uneven(rows, 0);
        const dist::matrix a(row_parts, test::uneven(cols, 2), test::rows_of(whole, row_parts));
        check_product(a, whole);
        CHECK((a.own_rows() == test::rows_of(whole, row_parts)));
        check_product(dist::conjugate_transpose(a),
                      scl::transpose(test::on_device(whole)).to_host());
    }
}

TEST_CASE("any rank may give triplets, and the blocks take any format and new values", "[mpi]") {
    auto whole = scl::model_problem<double>("poisson2d:12");
    std::vector<std::int64_t> is;
    std::vector<std::int64_t> js;
    std::vector<double> halves;
    int turn = 0;
    scl::detail::mpi::for_each_entry(whole, [&](std::size_t i, std::int32_t j, double value) {
        for (int half = 0; half < 2; ++half) {
            if (turn++ % ranks().size() != ranks().rank()) continue;
            is.push_back(static_cast<std::int64_t>(i));
            js.push_back(j);
            halves.push_back(value / 2);
        }
    });
    const dist::partition parts = test::uneven(whole.rows);
    dist::matrix a(parts, parts, is, js, halves);
    check_product(a, whole);
    a.convert([](const auto& block) { return scl::bsr_matrix(block, 2); },
              [](const auto& block) { return scl::coo_matrix(block); });
    whole.values = test::random(5).values<double>(whole.nnz());
    a.refresh(test::rows_of(whole, parts));
    check_product(a, whole);
    a.optimize();

    const auto xs = test::random(1).values<double>(whole.cols);
    auto x = test::spread(xs, parts);
    dist::multiply(a, x, x);
    CHECK(x.gather() == test::to_std<double>(test::eigen(whole) * test::eigen(xs)));
}

TEST_CASE("a large halo travels in pieces", "[mpi]") {
    constexpr std::size_t size = 900'001;
    const auto parts = dist::partition::even(ranks(), size);
    scl::host_csr<double, std::int64_t> shuffle{
        parts.count(), size, {0}, {}, std::vector(parts.count(), 1.0)};
    std::vector<double> xs;
    for (std::int64_t i = parts.first(); parts.owns(i); ++i) {
        shuffle.columns.push_back(i * 7919 % static_cast<std::int64_t>(size));
        shuffle.row_offsets.push_back(std::ssize(shuffle.columns));
        xs.push_back(static_cast<double>(i));
    }
    dist::vector<double> y(parts);
    dist::multiply(dist::matrix(parts, parts, shuffle), dist::vector(parts, xs), y);
    CHECK((y.local().to_host() ==
           std::vector<double>(shuffle.columns.begin(), shuffle.columns.end())));
}

TEST_CASE("a product with a factor of zero does not read x", "[mpi]") {
    const dist::partition parts = test::uneven(30);
    const dist::matrix a(parts, parts, test::rows_of(test::laplacian<double>(30), parts));
    auto y = test::spread(std::vector(30, 1.0), parts);
    dist::multiply(0, a, test::spread(std::vector(30, test::poison<double>()), parts), 2, y);
    CHECK(y.gather() == std::vector(30, 2.0));
}

TEST_CASE("inner products and norms take all ranks' elements, at any scale", "[mpi]") {
    const auto xs = test::random(1).values<double>(50);
    auto x = test::spread(xs, dist::partition::even(ranks(), 50));
    const double squares = test::eigen(xs).squaredNorm();
    CHECK(dist::dot(x, x) == squares);
    for (const double scale : {1.0, 0x1p-900, 0x1p900}) {
        auto scaled = x.clone();
        scl::axpby(scale, x.local(), 0, scaled.local());
        CHECK(std::abs(dist::norm2(scaled) / scale - std::sqrt(squares)) < 1e-13);
    }
}

TEST_CASE("global indices pass 32 bits", "[mpi]") {
    constexpr std::size_t each = INT32_MAX;
    const dist::partition wide(ranks(), each);
    const auto last = static_cast<std::int64_t>(wide.total() - 1);
    const scl::host_csr<double, std::int64_t> own{1, wide.total(), {0, 2}, {0, last}, {1, 2}};
    const dist::matrix a(dist::partition(ranks(), 1), wide, own);
    CHECK(wide.owner(last) == ranks().size() - 1);
    CHECK((a.own_rows() == own));
    CHECK_REFUSED(scl::overflow_error, "a rank can own",
                  dist::partition(ranks(), test::is_last_rank() ? each + 1 : 0));
}

TEST_CASE("bad input on one rank throws on all", "[mpi]") {
    const bool is_bad = test::is_last_rank();
    const std::string culprit = scl::detail::join({"rank ", ranks().size() - 1, ": "});
    const auto whole = test::laplacian<double>(30);
    const auto parts = dist::partition::even(ranks(), 30);
    auto own = test::rows_of(whole, parts);
    dist::matrix a(parts, parts, own);

    own.columns.back() = is_bad ? 0 : own.columns.back();
    CHECK_REFUSED(scl::invalid_argument, culprit + "new values need the same pattern",
                  a.refresh(own));
    own.columns.back() = is_bad ? 30 : own.columns.back();
    CHECK_REFUSED(scl::invalid_argument, "has column 30", dist::matrix(parts, parts, own));
    const std::vector<std::int64_t> at{is_bad ? -1 : 0};
    CHECK_REFUSED(scl::invalid_argument, culprit + "triplet 0",
                  dist::matrix(parts, parts, at, at, std::vector{1.0}));
    CHECK_REFUSED(scl::dimension_error, culprit,
                  dist::vector(parts, std::vector<double>(parts.count() + (is_bad ? 1 : 0))));
    dist::vector<double> shorter(dist::partition::even(ranks(), 29));
    CHECK_REFUSED(scl::dimension_error, "another partition", dist::multiply(a, shorter, shorter));
    try {
        ranks().together([&] {
            if (is_bad) throw scl::pivot_error("mine", 7);
        });
        FAIL("nothing was thrown");
    } catch (const scl::pivot_error& failure) {
        CHECK(failure.row() == 7);
    }
    check_product(a, whole);
}

TEST_CASE("the ranks of a node take turns among like devices", "[mpi]") {
    std::vector<scl::device_info> all(3);
    all[0].name = "a CPU";
    for (const std::size_t k : {1U, 2U})
        all[k] = {.name = "a card", .platform = "", .driver = std::to_string(k), .is_gpu = true};
    const auto chosen = [&](const char* wanted, std::size_t rank) {
        return scl::detail::mpi::device_for(all, wanted, rank).driver;
    };
    CHECK(chosen("", 0) + chosen("", 1) + chosen("card", 2) + chosen("2", 0) + chosen("cpu", 1) ==
          "1212");
    CHECK(dist::communicator().context().device().name == test::context().device().name);
}

TEST_CASE("products match on the public matrices", "[data][mpi]") {
    test::for_each_public_matrix([](const auto& whole) {
        const dist::partition rows = test::uneven(whole.rows);
        check_product(dist::matrix(rows, test::uneven(whole.cols, whole.rows == whole.cols ? 1 : 2),
                                   test::rows_of(whole, rows)),
                      whole);
    });
}
