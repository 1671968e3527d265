// Colourings and the reverse Cuthill-McKee order.
#include "support/triangles.hpp"

#include <numeric>

namespace {

using host = scl::host_csr<double>;
using indices = std::vector<std::int32_t>;

void check_colours(const host& a) {
    const scl::csr_matrix on_device(test::context(), a);
    const indices colours = scl::colour_rows(on_device).to_host();
    const auto turned = test::from_eigen<double, std::int32_t>(test::eigen(a).transpose());
    indices expected;
    for (std::size_t i = 0; i < a.rows; ++i) {
        std::set<std::int32_t> taken;
        for (const auto& neighbours : {test::columns_of(a, i), test::columns_of(turned, i)})
            for (const std::int32_t j : neighbours)
                if (static_cast<std::size_t>(j) < i)
                    taken.insert(expected[static_cast<std::size_t>(j)]);
        expected.push_back(0);
        while (taken.contains(expected.back())) ++expected.back();
    }
    CHECK(colours == expected);

    const auto order = scl::multicolour_order(on_device);
    const scl::triangular_solver solver(scl::permute(on_device, order), scl::triangle::lower,
                                        scl::diagonal::unit);
    CHECK(solver.levels() <= std::set(colours.begin(), colours.end()).size());
}

std::int32_t bandwidth(const host& a) {
    std::int32_t widest = 0;
    for (std::size_t i = 0; i < a.rows; ++i)
        for (const std::int32_t j : test::columns_of(a, i))
            widest = std::max(widest, std::abs(j - static_cast<std::int32_t>(i)));
    return widest;
}

std::int32_t bandwidth_after_shuffle(const host& a) {
    indices order(a.rows);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(7));
    const auto shuffled =
        scl::permute(scl::csr_matrix(test::context(), a), scl::vector(test::context(), order));
    return bandwidth(scl::permute(shuffled, scl::reverse_cuthill_mckee(shuffled)).to_host());
}

} // namespace

TEST_CASE("colours are those of the greedy method", "[triangles][small]") {
    check_colours({});
    check_colours(test::uneven<double>(70));
}

TEST_CASE("colours take stencils, graphs, and more than one window of them", "[triangles]") {
    for (const char* name : {"poisson3d:12", "rmat:9"})
        check_colours(scl::model_problem<double>(name));
    const std::size_t n = 32 * test::tuning().lanes + 2;
    check_colours(test::random(1).matrix<double, std::int32_t>(test::lengths(n, n), n));
    const scl::csr_matrix stencil(test::context(),
                                  scl::model_problem<double, std::int64_t>("box27:5"));
    const auto colours = scl::colour_rows(stencil).to_host();
    CHECK(*std::max_element(colours.begin(), colours.end()) == 7);
}

TEST_CASE("reverse Cuthill-McKee finds the band of a shuffled matrix", "[triangles]") {
    CHECK(bandwidth_after_shuffle(scl::model_problem<double>("poisson2d:30")) == 30);
    CHECK(bandwidth_after_shuffle({}) == 0);
    // Paths of all lengths, with each edge stored in one direction only.
    host paths{500, 500, {0}, {}, {}};
    for (std::int32_t i = 0; i < 500; ++i) {
        if (i % 37 > 2) paths.columns.push_back(i - 1), paths.values.push_back(1);
        paths.row_offsets.push_back(static_cast<std::int32_t>(paths.nnz()));
    }
    CHECK(bandwidth_after_shuffle(paths) == 1);

    // Reversed, a star's centre comes late enough to leave no fill.
    const scl::csr_matrix star(
        test::context(),
        test::sparse<double>({{1, 1, 1, 1}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}));
    CHECK(scl::reverse_cuthill_mckee(star).to_host()[2] == 0);
    CHECK_REFUSED(scl::dimension_error, "square",
                  scl::reverse_cuthill_mckee(scl::submatrix(star, 0, 0, 2, 3)));
    CHECK_REFUSED(scl::dimension_error, "square",
                  scl::colour_rows(scl::submatrix(star, 0, 0, 2, 3)));
}
