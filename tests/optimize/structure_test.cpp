// The sliced layout's stencils and symmetric halves, and values that take them away again.
#include "support/formats.hpp"
#include "support/products.hpp"

using test::check_contains;
using test::eigen;

namespace {

using offsets = std::vector<std::ptrdiff_t>;

/// Entries on these diagonals, wherever `value_at(i, j)` is not zero.
template <class Value, class Index, class ValueAt>
scl::host_csr<Value, Index> banded(std::size_t rows, std::size_t cols, const offsets& diagonals,
                                   ValueAt value_at) {
    scl::host_csr<Value, Index> a{rows, cols, {0}, {}, {}};
    for (std::size_t i = 0; i < rows; ++i) {
        for (const std::ptrdiff_t offset : diagonals) {
            const std::size_t j = i + static_cast<std::size_t>(offset);
            if (j >= cols || value_at(i, j) == Value{}) continue;
            a.columns.push_back(static_cast<Index>(j));
            a.values.push_back(value_at(i, j));
        }
        a.row_offsets.push_back(static_cast<Index>(a.nnz()));
    }
    return a;
}

/// Sums of these are exact, but half the bits do not hold them.
template <class Value>
Value wide(int real) {
    using part = scl::detail::real_of<Value>;
    return test::number<Value>(real, real % 3) *
           static_cast<part>(sizeof(part) == 8 ? 0x2'0000'0001 : 1);
}

/// With a few holes. The images of its diagonals lie in one slice, or straddle two.
template <class Value, class Index>
scl::host_csr<Value, Index> symmetric_band(std::size_t n, std::size_t seed) {
    const auto lanes = static_cast<std::ptrdiff_t>(test::tuning().lanes);
    const offsets diagonals{-2 * lanes, -lanes - 3, -1, 0, 1, lanes + 3, 2 * lanes};
    return banded<Value, Index>(n, n, diagonals, [&](std::size_t i, std::size_t j) {
        const double u = scl::detail::models::uniform_at(seed, std::min(i, j), std::max(i, j));
        return i != j && u < 0.05 ? Value{} : wide<Value>(1 + static_cast<int>(9 * u));
    });
}

template <class Value, class Index>
void check_product(const scl::optimized_matrix<Value, Index>& a,
                   const scl::host_csr<Value, Index>& host) {
    INFO(a.description());
    const auto x = test::random(1).values<Value>(host.cols);
    scl::vector y(a.context(), std::vector(host.rows + 1, Value(7)));
    scl::multiply(a, scl::vector(a.context(), x), y.view(0, host.rows));
    const test::eigen_vector<Value> product = eigen(host) * eigen(x);
    std::vector<Value> expected(product.begin(), product.end());
    expected.push_back(Value(7));
    CHECK(test::difference(y.to_host(), expected) == "");
}

/// The product must follow a few changed values, then all, then the first ones again. A clone keeps
/// its own.
template <class Value, class Index>
void check_structure(const scl::host_csr<Value, Index>& first, const std::string& expected) {
    scl::csr_matrix source(test::context(), first);
    auto a = test::in_slices(source);
    check_contains(a.description(), expected);
    check_product(a, first);
    const auto kept = a.clone();
    const auto refresh = [&](const scl::host_csr<Value, Index>& host) {
        source.set_values(host.values);
        a.refresh(source);
        check_product(a, host);
    };
    auto changed = first;
    for (std::size_t k = 0; k < changed.nnz(); k += changed.nnz() / 7)
        changed.values[k] = wide<Value>(11);
    refresh(changed);
    refresh(test::with_new_values(first, 2));
    check_product(kept, first);
    refresh(first);
}

} // namespace

TEMPLATE_LIST_TEST_CASE("symmetric halves follow the values", "[formats][small][gpu-shapes]",
                        test::format_types) {
    check_structure(symmetric_band<typename TestType::value, typename TestType::index>(
                        24 * test::tuning().lanes + 5, 1),
                    "symmetric halves");
}

TEMPLATE_LIST_TEST_CASE("a stencil follows the values", "[formats][small]", test::format_types) {
    using value = typename TestType::value;
    if (!test::tuning().has_gpu_shapes()) return;
    // Each size of a row's mask.
    const std::size_t points = std::same_as<value, double> ? GENERATE(7U, 8U, 31U) : 15U;
    offsets diagonals(points);
    std::iota(diagonals.begin(), diagonals.end(), -3);
    const std::size_t rows = 17 * test::tuning().lanes + 3;
    const auto host = banded<value, typename TestType::index>(
        rows, rows + 30, diagonals, [](std::size_t i, std::size_t j) {
            return (i + 2 * j) % 23 == 0 ? value{} : wide<value>(static_cast<int>(j + 4 - i));
        });
    check_structure(host, "a stencil of " + std::to_string(points) + " points");
}

TEST_CASE("a row does not see the elements of x that it skips", "[formats][gpu-shapes]") {
    const std::size_t n = 40 * test::tuning().lanes;
    for (const auto& host :
         {symmetric_band<double, std::int32_t>(n, 2),
          banded<double, std::int32_t>(n, n, {-1, 0, 1}, [](std::size_t i, std::size_t j) {
              return i != j && (i + j) % 7 == 0 ? 0.0 : 1.0;
          })}) {
        const auto a = test::in_slices(scl::csr_matrix(test::context(), host));
        check_contains(a.description(), host.values[0] == 1 ? "stencil" : "halves");
        std::vector<double> x(n, 1);
        for (std::size_t j = 0; j < n; j += 11) x[j] = HUGE_VAL;
        scl::vector<double> y(test::context(), n);
        scl::multiply(a, scl::vector(test::context(), x), y);
        const test::eigen_vector<double> expected = eigen(host) * eigen(x);
        CHECK((eigen(y.to_host()) == expected));
    }
}

TEST_CASE("solvers and semirings take the stencil, symmetric and cut products",
          "[formats][gpu-shapes]") {
    const auto [name, expected] =
        GENERATE(std::pair("poisson2d:61", "stencil"), std::pair("fem3dof:13", "halves"),
                 std::pair("fem3dof:9", "parts"));
    auto host = scl::model_problem<double>(name);
    // Assembly leaves many a matrix symmetric only to its last bit.
    for (std::size_t k = 0; expected == std::string("parts") && k < host.nnz(); k += 2)
        host.values[k] = std::nextafter(host.values[k], 0);
    const scl::csr_matrix source(test::context_with_few_groups(), host);
    const auto a = test::in_slices(source);
    check_contains(a.description(), expected);
    const auto b = test::random(1).values<double>(host.rows);
    const scl::vector right(a.context(), b);
    scl::vector<double> x(a.context(), host.rows);
    REQUIRE(scl::cg(a, right, x, {.tolerance = 1e-10}).converged());
    CHECK((eigen(host) * eigen(x.to_host()) - eigen(b)).norm() <= 2e-10 * eigen(b).norm());

    std::vector<double> least(host.rows, HUGE_VAL);
    for (std::size_t i = 0, k = 0; i < host.rows; ++i)
        for (const std::int32_t j : test::columns_of(host, i))
            least[i] = std::min(least[i], host.values[k++] + b[static_cast<std::size_t>(j)]);
    scl::multiply(scl::semirings::min_plus(), a, right, x);
    CHECK(test::difference(x.to_host(), least).empty());
}
