// Small cases for the kernels that otherwise only large problems reach.
#include "support/systems.hpp"

using namespace scl::detail;
using numbers = std::vector<double>;
using test::context;

TEST_CASE("more partial sums than a channel holds are condensed", "[device][small]") {
    const scl::context ctx = test::context_with_few_groups();
    constexpr std::size_t groups = 77;
    const numbers terms = test::random(1).values<double>(2 * groups);
    const buffer partials = make_partials(ctx, tag_of<double>, 2);
    const std::size_t count = sum_from_groups(
        groups, partials, [&](const buffer& to) { to.write(0, to.bytes(), terms.data()); });
    const numbers sums = partials.to_host<double>();
    const auto n = static_cast<Eigen::Index>(count);
    CHECK(test::eigen(sums).head(n).sum() == test::eigen(terms).head(groups).sum());
    CHECK(test::eigen(sums).segment(32, n).sum() == test::eigen(terms).tail(groups).sum());
}

TEST_CASE("products without terms still write their result", "[device][small]") {
    scl::dense_matrix<double> c(context(), 2, 2, numbers{1, 2, 3, 4});
    scl::multiply(0, c.clone(), c.clone(), 2, c);
    CHECK(c.to_host().values == numbers{2, 4, 6, 8});

    const scl::coo_matrix a(test::on_device(test::sparse<double>({{0, 0}, {3, 5}})));
    scl::vector<double> x(context(), {4, 1});
    scl::multiply(scl::semirings::min_plus(), a, x, x);
    CHECK(x.to_host() == numbers{HUGE_VAL, 6});
}

TEST_CASE("a product is refused by a bound on its size", "[products][small]") {
    scl::device_info cramped = context().device();
    cramped.max_buffer_bytes = sizeof(double) * 9999;
    const scl::context ctx = test::context_with(cramped, test::tuning());
    const scl::csr_matrix row(ctx, test::sparse<double>({numbers(100, 1)}));
    CHECK_REFUSED(scl::out_of_memory, "10000 or more entries",
                  scl::multiply(scl::transposed(row), row));
}

TEST_CASE("a shift and an estimate on a small matrix", "[triangles][small]") {
    const auto a = test::on_device(test::sparse<double>({{2, 1}, {1, 2}}));
    CHECK(scl::ilu0(a, {.shift = 1}).factors().to_host().values == numbers{4, 1, 0.25, 3.75});
    CHECK(std::abs(scl::chebyshev(a).largest_eigenvalue() - 1.1 * 1.5) < 1e-6);
}
