#include "support/workplace.hpp"

using test::check_contains;
using test::number_after;
using test::workplace;

TEST_CASE("the first example solves a file", "[tool]") {
    check_contains(workplace().run("first_solve a.mtx").out, "converged after 2 iterations");
}

TEST_CASE("the coarse-grid example gives the closed form", "[tool]") {
    // Four points have a mass of 4, and eight edges leave them.
    check_contains(workplace().run("coarse_grid").out,
                   "4096 unknowns become 1024\nstep 0.5: the coarse diagonal is 8\nstep 0.25: the "
                   "coarse diagonal is 6\n");
}

TEST_CASE("the example of preconditioners ranks them", "[tool]") {
    const std::string compared = workplace().run("preconditioners").out;
    check_contains(compared, "gives back 1\n");
    CHECK(2 * number_after(compared, "IC(0): ") < number_after(compared, "Jacobi: "));
    CHECK(2 * number_after(compared, "mass term: ") < number_after(compared, "IC(0): "));
}

TEST_CASE("the example of a user's semiring finds the widest paths", "[tool]") {
    CHECK(workplace().run("widest_path").out == "0 to 1: 5\n0 to 2: 4\n0 to 3: 3\n");
}

TEST_CASE("the example with its own buffers solves in them", "[tool]") {
    CHECK(workplace().run("own_buffers").out == "converged: x = 1, 2\n");
}

// Each measures its error from a closed form. The bounds are a little above what its grid allows.
TEST_CASE("the physical examples meet their known solutions", "[tool]") {
    const auto [program, error, iterations] =
        GENERATE(table<std::string, double, double>({{"heat_flow", 2e-4, 350},
                                                     {"elastic_beam", 0.03, 40},
                                                     {"beam_modes", 0.02, 60},
                                                     {"stokes", 1e-3, 70},
                                                     {"oseen", 2e-3, 60},
                                                     {"maxwell", 3e-3, 20},
                                                     {"reservoir", 1e-5, 30},
                                                     {"approximate_inverse", 1e-6, 60},
                                                     {"matrix_free", 1e-8, 200},
                                                     {"helmholtz", 1e-2, 50},
                                                     {"shift_invert", 1e-13, 10},
                                                     {"eigen_program", 1e-9, 200}}));
    INFO(program);
    const test::outcome ran = workplace().run(program);
    CHECK(ran.status == 0);
    CHECK(number_after(ran.out, "error: ") < error);
    CHECK(number_after(ran.out, "iterations: ") < iterations);
}
