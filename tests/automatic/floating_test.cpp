// Parts of a network that hang on leakages, whose level no residual tells.
#include "support/networks.hpp"
#include "support/systems.hpp"

#include <sparsecl/operations/floating_parts.hpp>

using test::context;
using test::on_device;
using numbers = std::vector<double>;

namespace {

template <class Value>
bool floats(const scl::host_csr<Value>& host) {
    const auto a = on_device(host);
    return scl::detail::has_floating_part(scl::detail::storage_of(a).arrays(), 1e-6);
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
    // A grid at 0 V, a source of 5 V, and between their leakages a pair at 5 / (1 + ratio).
    constexpr std::size_t side = 40;
    constexpr std::size_t pair = side * side;
    const auto divider = [](double ratio) {
        test::network all = test::leaky_grid(side, 1, 0, 1, 3);
        std::fill(all.currents.begin(), all.currents.end(), 0);
        all.link(pair, pair + 1, 1);
        all.link(pair, 0, 4e-9 * ratio);
        all.link(pair + 1, pair + 2, 4e-9);
        all.feed(pair + 2, 1, 5);
        return all;
    };
    constexpr std::size_t sides = 8;
    numbers currents;
    for (const double current : divider(1).currents)
        currents.insert(currents.end(), sides, current);
    const scl::dense_matrix<double> b(context(), pair + 3, sides, currents);
    scl::dense_matrix<double> x(context(), pair + 3, sides);
    scl::linear_solver solver(on_device(divider(1).matrix()));
    (void)solver.solve(b, x);
    CHECK(std::abs(x.to_host()(pair, 0) - 2.5) < 1e-3);
    solver.refresh(on_device(divider(4).matrix()));
    test::check_contains(solver.solve(b.column(0), x.column(0)).method, "amg");
    CHECK(std::abs(x.to_host()(pair, 0) - 1) < 1e-3);
    CHECK(solver.solve(b, x).back().history.empty());
    CHECK(std::abs(x.to_host()(pair, sides - 1) - 1) < 1e-3);
}
