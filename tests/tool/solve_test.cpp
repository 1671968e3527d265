#include "support/device.hpp"
#include "support/grids.hpp"
#include "support/workplace.hpp"

#include <sparsecl/host/model_problems.hpp>

#include <models/cavity.hpp>

using test::check_contains;
using test::number_after;
using test::outcome;
using test::sparse;
using test::workplace;

namespace {

double iterations(const workplace& here, const std::string& words) {
    const outcome solved = here.run("sparsecl solve " + words);
    INFO(words << ": " << solved.err);
    CHECK((solved.status == 0 && solved.err.empty()));
    return number_after(solved.out, "\niterations: ");
}

void write_problem(const workplace& here, const test::linear_problem& s) {
    scl::write_matrix_market(here / "a.mtx", s.a);
    scl::write_matrix_market(here / "b.mtx", s.b);
}

} // namespace

TEST_CASE("the tool chooses by the matrix, and says what", "[tool]") {
    const workplace here;
    const auto choice_for = [&](const std::vector<std::vector<double>>& rows,
                                const char* expected) {
        scl::write_matrix_market(here / "b.mtx", sparse(rows));
        const outcome solved = here.run("sparsecl solve b.mtx -o x.mtx");
        check_contains(solved.out, expected);
        CHECK(test::relative_residual(sparse(rows), std::vector(rows.size(), 1.0), here.result()) <
              1e-8);
    };
    choice_for({{4, 1, 1e-17}, {1 + 1e-15, 3, 0}, {0, 0, 1}}, "--solver cg --precond amg\n");
    choice_for({{4, 2}, {1, 3}}, "--solver bicgstab --precond ilu0\n");
    choice_for({{0, 2}, {1, 0}}, "--precond direct");
    choice_for({{1, 1, 0}, {1, 1, 2}, {0, 1, 1}}, "gave up: ILU(0) cannot divide");
    choice_for({{1, 2, 3}}, "--solver lsqr");
}

TEST_CASE("the tool's direct solvers say their factors and their backward error", "[tool]") {
    const workplace here;
    for (const std::string choice :
         {"direct", "cholesky", "ldlt", "lu --ordering minimum-degree"}) {
        const outcome solved = here.run("sparsecl solve poisson3d:8 -o x.mtx --solver " + choice);
        check_contains(solved.out, "solver: --solver " + choice + "\nfactors of ");
        CHECK((solved.status == 0 && number_after(solved.out, "\nbackward error: ") < 1e-14));
        CHECK(test::relative_residual(scl::model_problem<double>("poisson3d:8"),
                                      std::vector(512, 1.0), here.result()) < 1e-13);
    }
    check_contains(here.run("sparsecl solve a.mtx --solver lu --precond amg").err,
                   "does not apply to --solver lu");
}

TEST_CASE("the tool runs every solver, in mixed precision and nested too", "[tool]") {
    const workplace here;
    for (const std::string choice :
         {"--solver cg --precond none", "--solver minres", "--solver bicgstab",
          "--solver gmres --restart 5", "--solver idr --shadow-vectors 2",
          "--solver lsqr --precond jacobi", "--mixed", "--inner cg --precond jacobi",
          "--solver refine --inner cg --inner-tol 1e-4 --mixed"}) {
        CHECK(iterations(here, "poisson3d:8 --tol 1e-10 -o x.mtx " + choice) > 1);
        CHECK(test::relative_residual(scl::model_problem<double>("poisson3d:8"),
                                      std::vector(512, 1.0), here.result()) < 1e-10);
    }
    CHECK(iterations(here, "poisson3d:8 --guess x.mtx") == 0);
    const double few = iterations(here, "poisson3d:8 --tol 0 --abs-tol 0.1 --history x.mtx");
    CHECK((few < 4 && static_cast<double>(here.result().size()) == few + 1));

    scl::write_matrix_market(here / "a.mtx", sparse<double>({{1, -1}, {-1, 1}}));
    scl::write_matrix_market(here / "b.mtx", std::vector{1., -1.});
    CHECK(iterations(here, "a.mtx b.mtx --null-space constants -o x.mtx") == 1);
    CHECK(here.result() == std::vector{0.5, -0.5});
}

TEST_CASE("the tool uses every preconditioner", "[tool]") {
    const workplace here;
    const auto with = [&](const std::string& choice) {
        return iterations(here, "poisson2d:12 --precond " + choice);
    };
    const double plain = with("l1-jacobi");
    for (const char* choice :
         {"block-jacobi --block 24", "ssor --weight 1.3", "chebyshev --degree 4",
          "ic0 --shift 0.01", "ic0 --reorder", "ilu0 --multicolour", "ilu0 --sweeps 4", "iluk",
          "block-ilu --block 144", "fsai --power 3 --row-entries 20",
          "amg --coarsening air --precision single", "cpr --block 2 --second-stage ssor",
          "amg --aggregation plain --cycle w --smoother gauss-seidel --sweeps 1 --strength 0.1"})
        CHECK(with(choice) < plain);
    CHECK(with("gauss-seidel") > 1);
    CHECK(with("iluk --level 30") == 1);
    CHECK(with("ilut --drop 0 --fill 30 --match --reorder") == 1);
    CHECK(with("ilut --drop 0 --fill 30") == 1);

    scl::write_matrix_market(here / "places.mtx",
                             scl::host_dense<double>{72, 2, test::random(1).values<double>(144)});
    scl::write_matrix_market(here / "null.mtx", std::vector(144, 1.0));
    CHECK(with("amg --near-null null.mtx") == with("amg"));
    CHECK(with("amg --coordinates places.mtx") < plain);
}

TEST_CASE("the tool takes what a coupled problem needs from files", "[tool]") {
    const workplace here;
    const scl::context& ctx = test::context();
    const models::cavity box(4, 1);
    const test::linear_problem edges{box.matrix(ctx).to_host(), box.force};
    scl::write_matrix_market(here / "edges.mtx", edges.a);
    scl::write_matrix_market(here / "b.mtx", edges.b);
    scl::write_matrix_market(here / "g.mtx", box.gradient(ctx).to_host());
    scl::write_matrix_market(here / "nodes.mtx", box.nodes);
    const std::string solve = "sparsecl solve edges.mtx b.mtx --gradient g.mtx ";
    check_contains(here.run(solve + "--coordinates nodes.mtx -o x.mtx").out, "--precond ams");
    CHECK(test::error_of(here.result(), edges.solution()) < 1e-6);
    check_contains(here.run(solve).err, "coordinates");
    check_contains(here.run(solve + "-o g.mtx").err, "the same file");

    scl::write_matrix_market(here / "saddle.mtx",
                             sparse<double>({{2, 0, 1}, {0, 2, 1}, {1, 1, 0}}));
    scl::write_matrix_market(here / "mass.mtx", sparse<double>({{5}}));
    for (const char* how : {"--mass mass.mtx", "--precond schur --split 2 --velocity jacobi"}) {
        check_contains(here.run(std::string("sparsecl solve saddle.mtx -o x.mtx ") + how).out,
                       "--precond schur");
        CHECK(test::error_of(here.result(), Eigen::Vector3d(0.5, 0.5, 0)) < 1e-8);
    }
}

TEST_CASE("CG gets a second turn after a plateau, and solves Maxwell without its gradient",
          "[tool][data]") {
    const auto stem = test::data_folder() / "systems/public/hypre_maxwell";
    const std::string matrix = stem.string() + ".mtx.gz";
    const test::outcome ran = workplace().run("sparsecl solve '" + matrix + "' '" + stem.string() +
                                              "_b.mtx.gz' --tol 1e-6");
    CHECK(ran.status == 0);
    CHECK(test::number_after(ran.out, "\nresidual: ") <= 1e-6);
}

TEST_CASE("a failed solve says why and what to try", "[tool]") {
    const workplace here;
    scl::write_matrix_market(here / "b.mtx", sparse<double>({{1, 2}, {2, -1}}));
    scl::write_matrix_market(here / "c.mtx", sparse<double>({{1, 2}, {3, 6}}));
    for (const auto& [words, advice] :
         {std::pair("poisson3d:8 --max-iterations 3", "raise --max-iterations"),
          {"poisson3d:8 --tol 1e-30", "loosen --tol"},
          {"c.mtx --solver cg", "needs a symmetric or Hermitian matrix"},
          {"poisson2d:12 --solver cg --precond gauss-seidel --max-iterations 9",
           "symmetric preconditioner"},
          {"b.mtx --solver cg", "not definite"},
          {"c.mtx", "may be singular"}}) {
        const outcome failed = here.run(std::string("sparsecl solve ") + words);
        CHECK((failed.status == 1 && failed.err.find('\n') == failed.err.size() - 1));
        CHECK(number_after(failed.out, "\nresidual: ") > 0);
        check_contains(failed.err, advice);
    }
}

TEST_CASE("the tool gets x right with penalty rows, and with rows of the identity", "[tool]") {
    const workplace here;
    for (const test::linear_problem& s :
         {test::penalty_grid(60, 1e8), test::penalty_grid(60, 1e12), test::penalty_grid(60, 1e30),
          test::reservoir_grid(60, false), test::reservoir_grid(60, true)}) {
        write_problem(here, s);
        CHECK(iterations(here, "a.mtx b.mtx -o x.mtx") < 300);
        CHECK(test::error_of(here.result(), s.solution()) < 1e-5);
    }
    for (const double k : {1e-9, 1e9}) {
        write_problem(here, {sparse<double>({{1, 0, 0}, {-k, 2 * k, -k}, {0, 0, 1}}), {0, 0, 1}});
        iterations(here, "a.mtx b.mtx -o x.mtx");
        CHECK(test::error_of(here.result(), Eigen::Vector3d(0, 0.5, 1)) < 1e-5);
        write_problem(here, {sparse<double>({{1, 0, 0}, {0, 2 * k, 0}, {0, 0, 1}}), {0, k, 1}});
        iterations(here, "a.mtx b.mtx -o x.mtx");
        CHECK(test::error_of(here.result(), Eigen::Vector3d(0, 0.5, 1)) < 1e-5);
    }
}

TEST_CASE("on an unreachable b, the tool blames neither the iterations nor rounding", "[tool]") {
    const workplace here;
    test::linear_problem s = test::neumann_grid(10);
    s.b[0] = 1;
    s.b[99] = GENERATE(0, -0.999, -0.99999);
    write_problem(here, s);
    const double least = (1 + s.b[99]) / 10 / test::eigen(s.b).norm();
    for (const std::string choice :
         {"", "--solver minres", "--solver bicgstab --precond ilu0", "--solver cg --precond none",
          "--solver gmres --precond none"}) {
        const outcome failed = here.run("sparsecl solve a.mtx b.mtx " + choice);
        INFO(choice << '\n' << failed.out);
        CHECK(failed.status == 1);
        CHECK(number_after(failed.out, "\nresidual: ") <= (choice.empty() ? 1.05 * least : 1));
        check_contains(failed.err, "singular");
    }
}

TEST_CASE("LSQR's Jacobi preconditioner needs no A^H A", "[tool]") {
    // A dense row over the identity, whose A^H A has more entries than 32 bits can count.
    constexpr int n = 50'000;
    std::vector<scl::detail::triplet<double, int>> entries;
    for (int j = 0; j < n; ++j) entries.insert(entries.end(), {{0, j, 1}, {j + 1, j, 1}});
    const workplace here;
    scl::write_matrix_market(here / "a.mtx", scl::detail::assemble(n + 1, n, entries));
    CHECK(iterations(here, "a.mtx --precond jacobi -o x.mtx") < 5);
    CHECK(test::error_of(here.result(), Eigen::VectorXd::Constant(n, 2.0 / (n + 1))) < 1e-6);
}

TEST_CASE("a pivot that stops a named method comes with the option that gets past it", "[tool]") {
    const workplace here;
    scl::write_matrix_market(here / "zeros.mtx", sparse<double>({{0, 2}, {1, 0}}));
    scl::write_matrix_market(here / "cancels.mtx",
                             sparse<double>({{1, 1, 0}, {1, 1, 2}, {0, 1, 1}}));
    for (const auto& [words, advice, mended] :
         {std::tuple("zeros.mtx --precond jacobi", "need --precond ilut --match",
                     "zeros.mtx --precond ilut --match"),
          {"cancels.mtx --precond ilu0", "raise --shift", "cancels.mtx --precond ilu0 --shift 0.1"},
          {"cancels.mtx --precond block-jacobi --block 2", "another --precond",
           "cancels.mtx --precond jacobi --solver gmres"}}) {
        const outcome failed = here.run(std::string("sparsecl solve ") + words);
        CHECK(failed.status == 2);
        check_contains(failed.err, advice);
        CHECK(iterations(here, mended) > 0);
    }
}

TEST_CASE("with no options, the tool solves all that Eigen's iterative solvers do",
          "[data][tool]") {
    const workplace here;
    for (const char* name :
         {"1138_bus", "Dubcova1", "Pd",       "adder_dcop_05", "ani4",     "bcsstk13",
          "bcsstk14", "bcsstk15", "bcsstk16", "bcsstk18",      "bcsstk21", "bcsstk27",
          "gr_30_30", "memplus",  "mhd1280b", "nos3",          "olm1000",  "orsirr_1",
          "rajat19",  "sherman5", "tuma1",    "watt_2",        "young1c"}) {
        INFO(name);
        const test::scoped_variable matrix("MATRIX",
                                           test::fs::absolute(test::real_matrix_path(name)));
        CHECK(here.run(R"(sparsecl solve "$MATRIX" -o x.mtx)").status == 0);
        using complex = test::complex_double;
        const auto a = test::read_gzipped<complex>(test::real_matrix_path(name));
        // Some are so near the limit of double that the host's rounding shows.
        CHECK(test::relative_residual(a, std::vector<complex>(a.rows, 1), here.result<complex>()) <
              2e-8);
    }
}

TEST_CASE("on public matrices that it cannot solve, the tool does no worse than zeros",
          "[data][tool]") {
    const workplace here;
    for (const char* name : {"nnc1374", "zenios"}) {
        const test::scoped_variable matrix("MATRIX",
                                           test::fs::absolute(test::real_matrix_path(name)));
        const outcome failed = here.run(R"(sparsecl solve "$MATRIX")");
        INFO(name << '\n' << failed.err);
        CHECK((failed.status == 1 && number_after(failed.out, "\nresidual: ") <= 1));
        CHECK(!test::contains(failed.err, "--max-iterations"));
    }
}

TEST_CASE("the tool takes its settings from a file, and flags override them", "[tool]") {
    const workplace here;
    test::write_text(here / "gmres.cfg",
                     "\xEF\xBB\xBF# for the grid\r\nsolver = "
                     "gmres\r\nrestart=5\r\nprecond=ilut\r\nprecond.drop=0\r\nprecond.fill=30");
    const outcome solved = here.run("sparsecl solve poisson2d:12 --config gmres.cfg");
    check_contains(solved.out,
                   "solver: --solver gmres --restart 5 --precond ilut --drop 0 --fill 30\n");
    CHECK(number_after(solved.out, "\niterations: ") == 1);
    CHECK(iterations(here, "poisson2d:12 --config gmres.cfg --fill 0") > 5);

    test::write_text(here / "typo.cfg", "solver=gmres restrat=5");
    for (const auto& [words, message] :
         {std::pair("--config typo.cfg", "the nearest is `restart`"),
          {"--config gmres.cfg --inner cg", "nest the solvers there"},
          {"--config none.cfg", "cannot read none.cfg"},
          {"--config .", "cannot read ."},
          {"--config gmres.cfg -o gmres.cfg", "the same file"}}) {
        const outcome failed = here.run(std::string("sparsecl solve a.mtx ") + words);
        CHECK(failed.status == 2);
        check_contains(failed.err, message);
    }
}
