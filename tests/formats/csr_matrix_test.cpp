#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/values.hpp"

#include <sparsecl/formats/csr_matrix.hpp>
#include <sparsecl/operations/multiply.hpp>

namespace {

template <class Value, class Index>
std::vector<Value> row_sums(const scl::csr_matrix<Value, Index>& a) {
    scl::vector<Value> y(a.context(), std::vector(a.rows(), test::poison<Value>()));
    scl::multiply(a, scl::vector(a.context(), std::vector<Value>(a.cols(), 1)), y);
    return y.to_host();
}

} // namespace

TEMPLATE_LIST_TEST_CASE("construction sorts rows, sums duplicates and keeps zeros",
                        "[device][small]", test::sparse_types) {
    using host = scl::host_csr<typename TestType::value, typename TestType::index>;
    const host given{3, 4, {0, 4, 4, 7}, {3, 0, 3, 1, 3, 2, 2}, {1, 2, 4, 0, 7, 5, -5}};
    const scl::csr_matrix a(test::context(), given);
    CHECK(a.to_host() == host{3, 4, {0, 3, 3, 5}, {0, 1, 3, 2, 3}, {2, 0, 5, 0, 7}});
    CHECK((a.rows() == 3 && a.cols() == 4 && a.nnz() == 5));
}

TEST_CASE("malformed arrays are refused with the cause", "[device]") {
    const auto make = [](const scl::host_csr<float>& a) {
        return scl::csr_matrix(test::context(), a);
    };
    CHECK_REFUSED(scl::dimension_error, "need 3 row offsets", make({2, 2, {0, 1}, {0}, {1}}));
    CHECK_REFUSED(scl::dimension_error, "1 columns but 2 values",
                  make({1, 2, {0, 1}, {0}, {1, 2}}));
    CHECK_REFUSED(scl::invalid_argument, "start at 0", make({1, 2, {1, 2}, {1}, {1}}));
    CHECK_REFUSED(scl::invalid_argument, "decrease at row 1", make({2, 2, {0, 9, 1}, {0}, {1}}));
    CHECK_REFUSED(scl::invalid_argument, "end at 2", make({1, 2, {0, 2}, {0}, {1}}));
    CHECK_REFUSED(scl::invalid_argument, "row 1 has column 2", make({2, 2, {0, 0, 1}, {2}, {1}}));
    CHECK_REFUSED(scl::invalid_argument, "column -1", make({1, 2, {0, 1}, {-1}, {1}}));
    CHECK_REFUSED(scl::overflow_error, "64-bit", make({1, std::size_t{1} << 31U, {0, 0}, {}, {}}));
}

TEST_CASE("values change, clones keep theirs, and clear keeps the shape", "[device][small]") {
    const scl::context& ctx = test::context();
    scl::csr_matrix a(ctx, test::sparse<double>({{1, 2, 0}, {0, 0, 3}}));
    const scl::csr_matrix copy = a.clone();
    a.set_values(std::vector{4., 5., 6.});
    CHECK(row_sums(a) == std::vector{9., 6.});
    const scl::vector<double> source(ctx, {1, 0, 10, 0, 20});
    a.set_values(source.view(0, 3, 2));
    CHECK_REFUSED(scl::dimension_error, "5 and 3", a.set_values(source));
    CHECK_REFUSED(scl::dimension_error, "expected 3", a.set_values(std::vector{1.}));
    CHECK_REFUSED(scl::invalid_argument, "contexts",
                  a.set_values(scl::vector<double>(scl::context(), 3)));
    CHECK(row_sums(a) == std::vector{11., 20.});

    a.clear();
    CHECK(a.to_host() == scl::host_csr<double>{2, 3, {0, 0, 0}, {}, {}});
    CHECK(row_sums(a) == std::vector{0., 0.});
    CHECK(row_sums(copy) == std::vector{3., 3.});

    const scl::csr_matrix taken = std::move(a);
    // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    CHECK_REFUSED(scl::invalid_argument, "moved from", a.to_host());
    CHECK_REFUSED(scl::invalid_argument, "moved from", row_sums(a));
    // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}
