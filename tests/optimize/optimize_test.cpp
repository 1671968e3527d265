#include "support/eigen.hpp"
#include "support/formats.hpp"

#include <cstring>

using test::check_contains;
using test::eigen;

namespace {

template <class Value, class Index>
void check_same(const scl::optimized_matrix<Value, Index>& a,
                const scl::host_csr<Value, Index>& host) {
    INFO(a.description());
    CHECK((a.to_host() == host));
    const auto x = test::random(1).values<Value>(host.cols);
    scl::vector<Value> y(a.context(), host.rows);
    scl::multiply(a, scl::vector(a.context(), x), y);
    const test::eigen_vector<Value> expected = eigen(host) * eigen(x);
    CHECK(static_cast<double>((eigen(y.to_host()) - expected).cwiseAbs().maxCoeff()) <=
          1e-5 * static_cast<double>(expected.cwiseAbs().maxCoeff()));
}

/// Five slices, whose entries lie on diagonals and then ever farther from them.
template <class Value, class Index>
scl::host_csr<Value, Index> ever_farther() {
    const std::size_t lanes = test::tuning().lanes;
    scl::host_csr<Value, Index> a{4 * lanes + 1, 3'000'000, {0}, {}, {}};
    test::random random(1);
    for (std::size_t row = 0; row < a.rows; ++row) {
        const std::size_t spread = std::array{1U, 250U, 60'000U, 700'000U, 1U}[row / lanes];
        for (std::size_t k = 0; k < 3; ++k)
            a.columns.push_back(static_cast<Index>(row + k * 900'000 + random.below(spread)));
        a.row_offsets.push_back(static_cast<Index>(a.columns.size()));
    }
    a.values = random.values<Value>(a.columns.size());
    return a;
}

} // namespace

TEMPLATE_LIST_TEST_CASE("each slice has its own size of column", "[formats][gpu-shapes]",
                        test::format_types) {
    const auto host = ever_farther<typename TestType::value, typename TestType::index>();
    const auto a = test::in_slices(scl::csr_matrix(test::context(), host));
    check_contains(a.description(), "5 slices, 2 as diagonals, 1 with 8-bit columns, 1 with 16-bit "
                                    "columns, 1 with 32-bit columns");
    check_same(a, host);
}

TEMPLATE_LIST_TEST_CASE("wide slices are cut into parts", "[formats][small][gpu-shapes]",
                        test::format_types) {
    const auto [width, wanted] = GENERATE(std::pair(85U, 2U), std::pair(170U, 4U));
    scl::detail::device_tuning shapes = test::tuning();
    // Even a device with tiny groups gets two sub-groups in each.
    if (shapes.lanes == shapes.small_group() && shapes.lanes > 8 && !shapes.has_shuffles)
        shapes.lanes /= 2;
    const std::size_t lanes = shapes.lanes;
    const scl::context ctx = test::context_with(test::context().device(), shapes);
    // One slice has no steps, one has fewer than parts, and the last has a single row.
    test::random random(width);
    std::vector<std::size_t> lengths(8 * lanes + 1, width);
    for (std::size_t row = 0; row + 1 < lengths.size(); ++row)
        lengths[row] = row < 2 * lanes ? row / lanes : width - random.below(width / 2) * (row % 2);
    const auto host =
        random.matrix<typename TestType::value, typename TestType::index>(lengths, 200'000);
    const auto a = test::in_slices(scl::csr_matrix(ctx, host));
    const std::size_t parts = std::min<std::size_t>(wanted, shapes.small_group() / lanes);
    if (parts > 1) check_contains(a.description(), "each in " + std::to_string(parts) + " parts");
    check_same(a, host);
    check_same(a, host); // in the other direction
}

TEST_CASE("a refresh chooses each slice's values afresh, bit for bit",
          "[formats][small][gpu-shapes]") {
    auto host = scl::model_problem<double>("poisson2d:16");
    const std::string all = std::to_string(256 / test::tuning().lanes);
    const std::string but_one = std::to_string(256 / test::tuning().lanes - 1);
    scl::csr_matrix source(test::context(), host);
    auto a = test::in_slices(source);
    const auto first = a.clone();
    const auto refresh = [&](const std::string& expected) {
        source.set_values(host.values);
        a.refresh(source);
        check_contains(a.description(), expected);
        CHECK(std::memcmp(a.to_host().values.data(), host.values.data(), 8 * host.nnz()) == 0);
    };
    refresh(all + " with a table");
    host.values[3] = -0.0;
    refresh("1 with values in half the bits, " + but_one + " with a table");
    check_same(a, host);
    host.values[3] = 0.1;
    refresh("diagonals, " + but_one + " with a table");
    check_same(a, host);
    host.values.assign(host.nnz(), 0.0);
    host.values[3] = -0.0;
    host.values.back() = 1e-310;
    refresh("1 with values in half the bits");
    check_same(first, scl::model_problem<double>("poisson2d:16"));
}

TEST_CASE("a few irregular rows leave the others their blocks", "[formats][small][gpu-shapes]") {
    auto host = scl::model_problem<double>("fem3dof:3", {.symmetric_values = false});
    host.columns.erase(host.columns.begin() + 1);
    host.values.erase(host.values.begin() + 1);
    for (std::size_t row = 1; row <= host.rows; ++row) --host.row_offsets[row];
    const auto a = test::in_slices(scl::csr_matrix(test::context(), host));
    check_contains(a.description(), "of blocks of 3");
    check_contains(a.description(), "; 23 entries in COO");
    check_same(a, host);
}

TEST_CASE("the model chooses by the matrix, and trials give the same matrix", "[formats]") {
    // On a device this small, these matrices are large.
    const scl::context ctx = test::context_with_few_groups();
    const auto check = [&](const scl::host_csr<double>& host, const char* expected) {
        const scl::csr_matrix a(ctx, host);
        const auto fast = scl::optimize(a);
        check_contains(fast.description(), test::tuning().has_gpu_shapes() ? expected : "CSR");
        check_same(fast, host);
        check_same(scl::optimize(a, {.timed_trials = true}), host);
    };
    check(scl::model_problem<double>("poisson2d:5"), "CSR");
    check(scl::model_problem<double>("poisson3d:32"), "table of values");
    check(scl::model_problem<double>("ragged27:22"), "as diagonals");
    check(test::random(1).matrix<double, std::int32_t>(test::lengths(20, 8000), 9000), "CSR");

    // Nearly all entries fall in a few columns that lie far apart.
    auto graph = test::random(1).matrix<double, std::int32_t>(test::lengths(20'000, 8), 96);
    graph.cols *= 66'000;
    for (std::int32_t& column : graph.columns) column *= 66'000;
    const std::size_t room = scl::detail::hot_capacity(test::tuning(), scl::detail::tag_of<double>);
    check(graph, room >= 96 ? "96 hot columns" : "hot columns");
}
