// One check drives every format through seeded awkward shapes and the real matrices.
#include "support/eigen.hpp"
#include "support/files.hpp"
#include "support/formats.hpp"

using test::eigen;
using test::lengths;

namespace {

/// Whether the manual's limit on padding is passed, when `height` rows share a width.
bool is_too_uneven(lengths rows, std::size_t height, std::size_t side, std::size_t window = 1) {
    for (std::size_t i = 0; i < rows.size(); i += window)
        std::sort(&rows[i], rows.data() + std::min(i + window, rows.size()), std::greater());
    if (height == test::all_rows)
        height = rows.size() < 1024 ? rows.size() : (rows.size() + 31) / 32 * 32;
    std::size_t slots = 0;
    for (std::size_t i = 0; i < rows.size(); i += height)
        slots +=
            height * *std::max_element(&rows[i], rows.data() + std::min(i + height, rows.size()));
    return slots * side * side > 1U << 20U &&
           slots / 8 > std::accumulate(rows.begin(), rows.end(), std::size_t{0});
}

/// The number of distinct cells in each run of `height` rows.
template <class Value, class Index>
lengths distinct(const scl::host_csr<Value, Index>& a, std::size_t height, std::size_t side) {
    lengths counts;
    for (std::size_t top = 0; top < a.rows; top += height) {
        std::vector<Index> cells(a.columns.begin() + a.row_offsets[top],
                                 a.columns.begin() + a.row_offsets[std::min(top + height, a.rows)]);
        for (Index& cell : cells) cell /= static_cast<Index>(side);
        std::sort(cells.begin(), cells.end());
        counts.push_back(
            static_cast<std::size_t>(std::unique(cells.begin(), cells.end()) - cells.begin()));
    }
    return counts;
}

/// A part of the message with which the manual says that the format refuses `a`, or "".
template <class Value, class Index>
std::string refusal(const scl::host_csr<Value, Index>& a, const test::format_rules& rules) {
    if (rules.adds_diagonal && a.rows != a.cols) return "square";
    const lengths rows = distinct(a, rules.side, rules.side);
    if (rules.name == "sorted sell") return is_too_uneven(rows, 4, 1, 20) ? "HYB" : "";
    std::size_t height = rules.padded_together;
    if (rules.caches_x && a.rows != 0) {
        const std::size_t room =
            scl::detail::cached_ell_storage::capacity(test::context(), sizeof(Value));
        const auto fits = [&] {
            const lengths counts = distinct(a, height, 1);
            return *std::max_element(counts.begin(), counts.end()) <= room;
        };
        for (height = std::min<std::size_t>(256, std::bit_ceil(a.rows)); !fits(); height /= 2)
            if (height == 1) return "local memory";
    }
    return height != 0 && is_too_uneven(rows, height, rules.side) ? "HYB" : "";
}

/// A matrix with its answers from Eigen.
template <class Value, class Index>
struct known_matrix {
    using host_matrix = scl::host_csr<Value, Index>;

    /// `slack` is the error allowed, relative to the sum of a row's magnitudes.
    known_matrix(host_matrix given, double slack)
        : host(std::move(given)), other(host), x(test::random(1).values<Value>(host.cols)),
          product(eigen(host) * eigen(x)),
          allowed(slack * (eigen(host).cwiseAbs() * eigen(x).cwiseAbs()).template cast<double>()) {
        other.values = test::random(2).values<Value>(host.nnz());
    }

    void check(const std::vector<Value>& y, Value factor) const {
        const Eigen::VectorXd error =
            (eigen(y) - factor * product).cwiseAbs().template cast<double>();
        CHECK((error.array() <= allowed.array()).all());
    }

    host_matrix host;
    /// The same pattern with other values.
    host_matrix other;
    std::vector<Value> x;
    test::eigen_vector<Value> product;
    Eigen::VectorXd allowed;
};

template <class Matrix, class Value, class Index>
void check_format(Matrix a, const test::format_rules& rules,
                  const known_matrix<Value, Index>& known, std::size_t stride) {
    const scl::context& ctx = test::context();
    const auto stored = test::as_stored(known.host, rules);
    CHECK((a.rows() == stored.rows && a.cols() == stored.cols && a.nnz() == stored.nnz()));
    CHECK((a.to_host() == stored));
    CHECK(a.bytes() >= stored.nnz() * sizeof(Value));

    const Matrix copy = a.clone();
    a.refresh(scl::csr_matrix(ctx, known.other));
    CHECK((a.to_host() == test::as_stored(known.other, rules)));

    scl::vector<Value> x_store(ctx, std::vector(1 + a.cols() * stride, test::poison<Value>()));
    scl::vector<Value> y_store(ctx, std::vector(2 + a.rows() * stride, test::poison<Value>()));
    const auto x = x_store.view(1, a.cols(), stride);
    const auto y = y_store.view(2, a.rows(), stride);
    x.set_values(known.x);
    scl::multiply(copy, x, y);
    known.check(y.to_host(), 1);
    const auto alpha = test::number<Value>(2, 1);
    const auto beta = test::number<Value>(-3, 2);
    scl::multiply(alpha, copy, x, beta, y);
    known.check(y.to_host(), alpha + beta);

    a.clear();
    CHECK((a.rows() == stored.rows && a.cols() == stored.cols && a.nnz() == 0));
    if (a.rows() > 100) return; // the rest needs no large matrix, and may build kernels
    scl::multiply(a, x, y);
    CHECK(y.to_host() == std::vector<Value>(a.rows()));
}

template <class Value, class Index>
void check_every_format(const scl::host_csr<Value, Index>& host, double slack = 0,
                        std::size_t stride = 1) {
    const known_matrix known(host, slack);
    test::for_each_format(scl::csr_matrix(test::context(), host),
                          [&](const auto& rules, auto& make) {
                              if (const std::string cause = refusal(host, rules); !cause.empty())
                                  CHECK_REFUSED(scl::invalid_argument, cause, make());
                              else
                                  check_format(make(), rules, known, stride);
                          });
}

void check_shape(const lengths& rows, std::size_t cols, std::size_t stride = 1) {
    check_every_format(test::random(cols).matrix<double, std::int32_t>(rows, cols), 0, stride);
}

} // namespace

TEMPLATE_LIST_TEST_CASE("every format in every type matches Eigen", "[formats][small]",
                        test::format_types) {
    check_every_format(test::uneven<typename TestType::value, typename TestType::index>(101));
    if (!test::is_full_run) return;
    check_every_format(test::uneven<typename TestType::value, typename TestType::index>(331), 0, 2);
}

TEST_CASE("every format takes empty shapes and single entries", "[formats][small]") {
    for (const std::size_t rows : {0U, 3U})
        for (const std::size_t cols : {0U, 3U}) check_shape(lengths(rows), cols);
    check_shape({1}, 1);
    check_shape({3}, 3);
    check_shape({0, 1, 0}, 1, 3);
}

TEST_CASE("every format takes block edges and seeded awkward shapes", "[formats]") {
    for (const std::size_t n : {31U, 32U, 33U, 255U, 256U, 257U, 1025U})
        check_shape(lengths(n, 1), n);
    for (std::size_t seed = 0; seed < (test::is_full_run ? 24 : 6); ++seed) {
        const lengths rows = test::skewed(3 + seed * seed * 9, 150 + 171 * seed, seed);
        check_shape(rows, seed % 2 == 0 ? 300'000 : std::max(rows.size(), 150 + 171 * seed));
    }
    lengths mostly_empty(20'000);
    mostly_empty[777] = 20'000;
    check_shape(mostly_empty, 20'000);
    check_shape({2, 100'000, 0, 1}, 100'000);
}

TEST_CASE("every format takes every real matrix", "[data][formats]") {
    test::for_each_public_matrix([](const auto& a) { check_every_format(a, 1e-12); });
}
