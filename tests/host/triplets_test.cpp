// Host matrices from the triplets of another code.
#include "support/catch.hpp"
#include "support/eigen.hpp"

TEST_CASE("triplets from 0 or 1, in any order, are summed", "[host]") {
    const std::vector values{1.0, 2.0, 3.0, 4.0};
    const std::vector<long> rows{2, 1, 2, 2};
    const std::vector<short> columns{1, 1, 2, 1};
    const auto a = scl::from_triplets(2, 3, rows, columns, values, {.base = 1});
    CHECK(a == test::sparse<double>({{2, 0, 0}, {5, 3, 0}}));
    CHECK(a.given_places == std::vector{1, 0, 2, 1});
    CHECK(scl::from_triplets(3, 3, rows, columns, values, {.mirror = scl::symmetry::symmetric}) ==
          test::sparse<double>({{0, 0, 0}, {0, 2, 5}, {0, 5, 3}}));

    test::check_contains(test::message_of<scl::invalid_argument>(
                             [&] { (void)scl::from_triplets(2, 3, rows, columns, values); }),
                         "element 0 of the row indices is 2");
    CHECK_THROWS_AS(scl::from_triplets(3, 3, rows, columns, std::vector{1.0}),
                    scl::dimension_error);
}
