// Parts of a network that hang on leakages, whose level no residual tells.
#include "support/networks.hpp"
#include "support/systems.hpp"

#include <sparsecl/operations/floating_parts.hpp>

using test::context;
using test::on_device;
using numbers = std::vector<double>;

namespace {

template <class Value>
bool floats(const scl::host_csr<Value>& host, double leakage = 1e-6) {
    const auto a = on_device(host);
    return scl::detail::has_floating_part(scl::detail::storage_of(a).arrays(), leakage);
}

} // namespace

TEST_CASE("a part floats if only weak links hold it", "[solver][small]") {
    // A chain of four nodes, of which the first is grounded, and the last as much as `ground` says.
    const auto chain = [](double link, double ground, double first = 1) {
        return test::sparse<double>({{first + 1, -1, 0, 0},
                                     {-1, 1 + link, -link, 0},
                                     {0, -link, 1 + link, -1},
                                     {0, 0, -1, 1 + ground}});
    };
    CHECK(floats(chain(1e-8, 0)));
    CHECK_FALSE(floats(chain(1e-4, 0)));
    CHECK_FALSE(floats(chain(5e-7, 0), 4e-7));
    CHECK_FALSE(floats(chain(1e-8, 1e-3)));
    CHECK_FALSE(floats(chain(0, 0)));       // singular, so any level is right
    CHECK_FALSE(floats(chain(1e-8, 0, 0))); // and so is this
    // Only the columns sum to zero.
    CHECK(floats(test::sparse<float>({{1, -1e-8F, 0}, {-1e-8F, 2, -1}, {0, -2, 1}})));
    // Upwinding: each row depends strongly on the one before it.
    CHECK_FALSE(floats(test::sparse<double>({{1, -1e-8, 0}, {-1, 1, -1e-8}, {0, -1, 1}})));
}

TEST_CASE("a long floating part is found in any numbering", "[solver]") {
    for (const double ground : {0.0, 1.0}) {
        constexpr std::size_t nodes = 30'011; // a prime
        const auto place = [](std::size_t k) { return k * 7919 % nodes; };
        test::network line(nodes);
        for (std::size_t k = 1; k < nodes; ++k)
            line.link(place(k - 1), place(k), k == 9 ? 1e-9 : 1);
        line.feed(place(0), 1, 1);
        line.feed(place(nodes - 1), ground, 1);
        CHECK(floats(line.matrix()) == (ground == 0));
    }
}

TEST_CASE("solve finds the voltages of nodes that hang on leakages", "[direct]") {
    for (const double drift : {0.0, 0.3})
        for (const double leak : {1e-9, 1e-12})
            for (unsigned seed = 0; seed < 6; ++seed) {
                CAPTURE(drift, leak, seed);
                const test::network grid = test::leaky_grid(60, leak, drift, seed);
                numbers x(grid.currents.size());
                CHECK(scl::linear_solver(context(), grid.matrix())
                          .solve(grid.currents, x)
                          .converged());
                CHECK(grid.largest_error(x) < 1e-2);
            }
}

TEST_CASE("a guess does not keep a loosely held part at its earlier level", "[solver]") {
    // Between the leakages to a grid and to a source hangs a pair, whose level follows their ratio.
    constexpr std::size_t side = 40;
    constexpr std::size_t pair = side * side;
    const auto divider = [](double ratio) {
        test::network all = test::leaky_grid(side, 1, 0, 1, 3);
        all.link(pair, pair + 1, 1);
        all.link(pair, 0, 6e-7 * ratio);
        all.link(pair + 1, pair + 2, 6e-7);
        all.feed(pair + 2, 1, 10);
        return all;
    };
    const test::network earlier = divider(1);
    const test::network later = divider(1.01);
    constexpr std::size_t sides = 8;
    numbers currents;
    for (const double current : later.currents) currents.insert(currents.end(), sides, current);
    const scl::dense_matrix<double> b(context(), pair + 3, sides, currents);
    scl::dense_matrix<double> x(context(), pair + 3, sides);
    scl::linear_solver solver(on_device(earlier.matrix()), "solver=cg");
    (void)solver.solve(b, x);
    REQUIRE(later.largest_error(x.column(0).to_host()) > 1e-2);
    solver.refresh(on_device(later.matrix()));
    test::check_contains(solver.solve(b.column(0), x.column(0)).method, "amg");
    CHECK(later.largest_error(x.column(0).to_host()) < 1e-4);
    CHECK(solver.solve(b, x).back().history.empty());
    CHECK(later.largest_error(x.column(sides - 1).to_host()) < 1e-4);
}

TEST_CASE("the level between two leakages is found however weak they are", "[direct]") {
    constexpr std::size_t side = 40;
    for (const double leak : {1e-5, 3e-7, 4e-9, 1e-11})
        for (const std::size_t length : {2U, 300U}) {
            CAPTURE(leak, length);
            constexpr std::size_t source = side * side;
            test::network all = test::leaky_grid(side, 1, 0, 1, 1 + length);
            std::fill(all.currents.begin(), all.currents.end(), 0);
            all.feed(source, 1, 5);
            for (std::size_t k = 0; k < length; ++k)
                all.link(source + k, source + k + 1, k == 0 ? leak : 1);
            all.link(source + length, 0, leak);
            numbers x(all.currents.size());
            CHECK(scl::linear_solver(context(), all.matrix()).solve(all.currents, x).converged());
            CHECK(std::abs(x.back() - 2.5) < 1e-2);
        }
}
