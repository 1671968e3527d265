#include "shim/shim.hpp"
#include "support/workplace.hpp"

#include <sparsecl/check/check_device.hpp>
#include <sparsecl/host/model_problems.hpp>

using test::check_contains;
using test::outcome;
using test::workplace;

TEST_CASE("the tool lists devices and describes a matrix", "[tool]") {
    const workplace here;
    check_contains(here.run("sparsecl devices").out, "* ");
    check_contains(here.run("sparsecl --help").out, "--max-iterations");
    const outcome info = here.run("sparsecl info poisson2d:2");
    CHECK(info.status == 0);
    for (const char* part :
         {"4 x 4, 12 entries", "symmetry: symmetric", "3 to 3", "|### |\n|## #|", "csr product:"})
        check_contains(info.out, part);
    check_contains(here.run("sparsecl info circuit:50").out, "symmetry: unsymmetric\n");
}

TEST_CASE("the tool multiplies two matrices", "[tool]") {
    const workplace here;
    const auto result = [&] {
        return scl::read_matrix_market<test::complex_double>(here / "x.mtx");
    };
    const outcome squared = here.run("cat a.mtx | sparsecl spgemm /dev/stdin /dev/stdin -o x.mtx");
    check_contains(squared.out, "product: 2 x 2, 4 entries");
    CHECK(result() == test::sparse<test::complex_double>({{17, 7}, {7, 10}}));

    scl::write_matrix_market(here / "b.mtx", test::sparse<test::complex_double>({{{0, 1}, 0}}));
    CHECK(here.run("sparsecl spgemm a.mtx b.mtx --transpose -o x.mtx").status == 0);
    CHECK(result().values == std::vector<test::complex_double>{{0, 4}, {0, 1}});
    check_contains(here.run("sparsecl spgemm poisson2d:2 poisson3d:1 2>&1").out,
                   "4 x 4 matrix cannot multiply a 1 x 1");
}

TEST_CASE("the tool multiplies files, gzipped files and pipes", "[tool]") {
    const workplace here;
    CHECK(here.run("gzip -k a.mtx && sparsecl spmv a.mtx.gz -o x.mtx").status == 0);
    CHECK(here.result() == std::vector{5., 4.});
    CHECK(here.run("cat a.mtx | sparsecl spmv /dev/stdin x.mtx --type=float --format csr -o y.mtx "
                   "&& mv y.mtx x.mtx")
              .status == 0);
    CHECK(here.result() == std::vector{24., 17.});

    using complex = test::complex_double;
    scl::write_matrix_market(here / "z.mtx", std::vector<complex>{{0, 1}, {1, 0}});
    CHECK(here.run("sparsecl spmv a.mtx z.mtx -o x.mtx").status == 0);
    CHECK(here.result<complex>() == std::vector<complex>{{1, 4}, {3, 1}});
}

TEST_CASE("the tool multiplies in every format, transposed too", "[tool][slow]") {
    const workplace here;
    scl::write_matrix_market(here / "b.mtx", test::sparse<double>({{1, 2}, {0, 4}}));
    for (const std::string format :
         {"csr", "coo", "ell", "hyb", "mcsr", "sell", "bsr", "block-ell", "cached-ell", "auto"}) {
        check_contains(here.run("sparsecl spmv b.mtx -o x.mtx --format " + format).out,
                       "\n" + format + " product: ");
        CHECK(here.result() == std::vector{3., 4.});
        CHECK(here.run("sparsecl spmv --transpose b.mtx -o x.mtx --format " + format).status == 0);
        CHECK(here.result() == std::vector{1., 6.});
    }
    scl::write_matrix_market(here / "b.mtx", test::sparse<double>({{1, 2, 3}}));
    CHECK(here.run("sparsecl spmv b.mtx --transpose -o x.mtx").status == 0);
    CHECK(here.result() == std::vector{1., 2., 3.});
    const outcome info = here.run("sparsecl info b.mtx");
    CHECK(info.status == 0);
    for (const char* part :
         {"mcsr refused: MCSR needs a square", "cached-ell product:", "layout: CSR"})
        check_contains(info.out, part);
}

TEST_CASE("the tool solves with each triangle", "[tool]") {
    const workplace here;
    scl::write_matrix_market(here / "b.mtx", test::sparse<double>({{2, 8}, {-2, 4}}));
    const auto solved = [&](const std::string& flags) {
        check_contains(here.run("sparsecl trsv b.mtx -o x.mtx " + flags).out, "\nlevels: 2\n");
        return here.result();
    };
    CHECK(solved("--lower") == std::vector{0.5, 0.5});
    CHECK(solved("--upper") == std::vector{-0.5, 0.25});
    CHECK(solved("--lower --transpose") == std::vector{0.75, 0.25});
    CHECK(solved("--upper --unit --transpose") == std::vector{1., -7.});
    scl::write_matrix_market(here / "b.mtx", test::sparse<double>({{1e-300, 0}, {1e300, 1}}));
    CHECK(here.run("sparsecl trsv b.mtx --lower").status == 1);
}

TEST_CASE("eight processes fill one kernel cache, and one is killed midway", "[tool][slow]") {
    const test::workplace here;
    const test::scoped_variable cache("SPARSECL_CACHE", here.path());
    const std::string solve = "sparsecl solve a.mtx --type float --solver cg --precond jacobi";
    const auto crowd =
        here.run("for k in 1 2 3 4 5 6 7 8; do " + solve +
                 " -o $k.mtx & done; "
                 "until ls sparsecl-kernels/*.bin || ! kill -0 $!; do sleep 0.01; done; "
                 "kill -9 $!; wait");
    INFO(crowd.err);
    for (int k = 1; k <= 7; ++k) {
        const auto x = scl::read_matrix_market_vector<double>(here / (std::to_string(k) + ".mtx"));
        CHECK((11 * test::eigen(x) - Eigen::Vector2d(2, 3)).norm() < 1e-4);
    }
    // A rebuild would put a new file in an old one's place.
    const auto later = here.run("ls -i sparsecl-kernels >before && " + solve +
                                " && ls -i sparsecl-kernels | cmp before -");
    CHECK(later.status == 0);
    CHECK(test::files_in(here / "sparsecl-kernels", ".bin").size() > 1);
}

TEST_CASE("a tiny file of enormous dimensions is refused at once in 1 GB", "[tool]") {
    const test::workplace here;
    for (const std::string sizes :
         {"coordinate real general\n2000000000 2000000000 1",
          "coordinate real general\n10000032 10000032 1", "coordinate real general\n1 2000000000 1",
          "coordinate real general\n9 9 2000000000", "array real general\n2000000000 2000000000",
          "array real symmetric\n60000 60000"}) {
        test::write_text(here / "huge.mtx", "%%MatrixMarket matrix " + sizes + "\n1 1 1\n");
        const auto refused = here.run("ulimit -v 1000000 && timeout 1 sparsecl spmv huge.mtx");
        INFO(sizes << '\n' << refused.err);
        CHECK((refused.status == 2 && test::contains(refused.err, "huge.mtx, line ")));
    }
}

TEST_CASE("an error is one line and exit status 2", "[tool]") {
    const auto [command, message] = GENERATE(table<std::string, std::string>(
        {{"sparsecl", "name a command"},
         {"sparsecl invert a.mtx", "unknown command"},
         {"sparsecl solve", "MATRIX is missing"},
         {"sparsecl info a.mtx a.mtx", "unexpected argument"},
         {"sparsecl solve a.mtx --tolerance 1", "unknown option"},
         {"sparsecl solve a.mtx --tol", "needs a value"},
         {"sparsecl solve a.mtx --tol nan", "needs a number"},
         {"sparsecl solve a.mtx --max-iterations -1", "whole number"},
         {"sparsecl solve a.mtx --precond magic", "choose from none, jacobi"},
         {"sparsecl solve 'no\nfile.mtx'", "cannot open no file.mtx"},
         {"sparsecl spmv a.mtx --format dia", "choose from csr, coo"},
         {"sparsecl trsv a.mtx", "one of --lower and --upper"},
         {"sparsecl solve a.mtx --shift 1", "--shift needs --precond"},
         {"sparsecl solve a.mtx --solver cg --restart 5", "does not apply to --solver cg"},
         {"sparsecl solve a.mtx --precond none --mixed", "--mixed needs"},
         {"sparsecl solve a.mtx --solver refine --precond none", "refine needs"},
         {"sparsecl solve a.mtx --precond amg --cycle f", "choose from v, w"},
         {"sparsecl solve poisson2d:2 --null-space a.mtx", "x has 4 elements"},
         {"sparsecl spgemm a.mtx", "second MATRIX is missing"},
         {"sparsecl spgemm a.mtx poisson2d:2", "2 x 2 matrix cannot multiply a 4 x 4"},
         {"sparsecl spmv a.mtx --transpose=no", "takes no value"},
         {"sparsecl spmv circuit:9000 --format ell", "Use HYB"},
         {"sparsecl solve heat:3", "no model problem"},
         {"sparsecl solve poisson3d", "as in poisson3d:100"},
         {"sparsecl spmv a.mtx a.mtx", "one column or one row"},
         {"sparsecl spmv a.mtx -o no/x.mtx", "cannot write"},
         {"gzip <a.mtx | head -c 50 >b.gz; sparsecl info b.gz", "cannot read b.gz"},
         {"head -3 a.mtx >b.mtx; sparsecl info b.mtx", "b.mtx, line 4"},
         {"SPARSECL_DEVICE=99 sparsecl solve a.mtx", "no OpenCL device matches"},
         {"mkdir none; OCL_ICD_VENDORS=$PWD/none OCL_ICD_FILENAMES= sparsecl devices",
          "Install"}}));
    INFO(command);
    const outcome failed = workplace().run(command);
    CHECK(failed.status == 2);
    CHECK(failed.err.find('\n') == failed.err.size() - 1);
    check_contains(failed.err, message);
}

TEST_CASE("on a device without double precision, the tool still solves in double", "[tool]") {
    const workplace here;
    const outcome ran = here.run("LD_PRELOAD=\"$TEST_PROGRAMS/../tests/libsparsecl_shim.so\" "
                                 "SPARSECL_TEST_HIDE=cl_khr_fp64 sparsecl solve a.mtx -o x.mtx");
    INFO(ran.err);
    CHECK(ran.status == 0);
    check_contains(ran.out, "pairs of floats");
    CHECK((11 * test::eigen(here.result())).isApprox(Eigen::Vector2d(2, 3), 1e-8));
}

TEST_CASE("check reports every operation as right, and a compiler's fault as wrong", "[tool]") {
    const workplace here;
    const outcome sound = here.run("sparsecl check --entries 20000");
    INFO(sound.out << sound.err);
    CHECK(sound.status == 0);
    for (const char* part : {"device: ", "driver: ", "kernels: ", "GB/s", "SpGEMM", "are right"})
        check_contains(sound.out, part);
    CHECK(here.run("sparsecl check --entries many").status == 2);

    const test::scoped_variable from_source("SPARSECL_CACHE", "off");
    const shim::scoped_limits fault({.replaced = {"result = b_i - ", "result = b_i + "}});
    const auto stop_at_triangle = [](const scl::check_result& result) {
        const bool is_triangle = result.operation.starts_with("triangular");
        CHECK(result.is_right() != is_triangle);
        if (is_triangle) throw std::logic_error(result.fault);
    };
    CHECK_THROWS_WITH(scl::check_device(scl::context(), {2000, stop_at_triangle}),
                      Catch::StartsWith("its error is"));
}

TEST_CASE("on a device without double precision, the tool takes float and says so",
          "[tool][slow]") {
    const workplace here;
    const auto run = [&](const std::string& words) {
        const outcome ran = here.run("LD_PRELOAD=\"$TEST_PROGRAMS/../tests/libsparsecl_shim.so\" "
                                     "SPARSECL_TEST_HIDE=cl_khr_fp64 sparsecl " +
                                     words);
        INFO(words << '\n' << ran.err);
        CHECK(ran.status == 0);
        check_contains(ran.out, "float, since the device has no double precision");
    };
    for (const char* words : {"info a.mtx", "spgemm a.mtx a.mtx", "trsv a.mtx --lower",
                              "graph bfs a.mtx", "graph sssp a.mtx", "graph pagerank a.mtx",
                              "graph triangles a.mtx", "graph components a.mtx"})
        run(words);

    using complex = test::complex_double;
    scl::write_matrix_market(here / "z.mtx", std::vector<complex>{{0, 1}, {1, 0}});
    run("spmv a.mtx z.mtx -o x.mtx");
    CHECK(here.result<complex>() == std::vector<complex>{{1, 4}, {3, 1}});
}

TEST_CASE("on a terminal, the tool counts the programs that it compiles, and erases that",
          "[tool]") {
    const test::workplace here;
    const auto shown = [&] {
        return here.run("SPARSECL_CACHE=$PWD/cache script -qec 'sparsecl spmv a.mtx' /dev/null")
            .out;
    };
    const std::string cold = shown();
    test::check_contains(cold, "\rcompiling kernels, which are then cached: 2");
    test::check_contains(cold, "  \rnorm: ");
    CHECK(!test::contains(shown(), "compiling"));
}
