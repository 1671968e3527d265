// Runs the tool and the first example as a user would.
#include "support/catch.hpp"
#include "support/eigen.hpp"
#include "support/files.hpp"

#include <sparsecl/host/model_problems.hpp>

#include <sys/wait.h>

using test::check_contains;

namespace {

struct outcome {
    int status;
    std::string out;
    std::string err;
};

/// A folder with a.mtx, which holds [[4, 1], [1, 3]], to run commands in.
class workplace : public test::temporary_folder {
public:
    workplace() {
        scl::write_matrix_market(*this / "a.mtx", test::sparse<double>({{4, 1}, {1, 3}}));
    }

    /// The programs come from the examples folder beside the tests' own.
    [[nodiscard]] outcome run(const std::string& command) const {
        const auto programs = test::fs::canonical("/proc/self/exe").parent_path() / "../examples";
        const test::scoped_variable where("TEST_FOLDER", path());
        const test::scoped_variable what("TEST_PROGRAMS", programs);
        const std::string line =
            R"(cd "$TEST_FOLDER" && PATH="$TEST_PROGRAMS:$PATH" && ()" + command + ") >out 2>err";
        const int status = std::system(line.c_str());
        return {WEXITSTATUS(status), test::read_text(*this / "out"),
                test::read_text(*this / "err")};
    }

    template <class Value = double>
    [[nodiscard]] std::vector<Value> result() const {
        return scl::read_matrix_market_vector<Value>(*this / "x.mtx");
    }
};

} // namespace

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

TEST_CASE("the coarse-grid example gives the closed form", "[tool]") {
    // Four points have a mass of 4, and eight edges leave them.
    check_contains(workplace().run("coarse_grid").out,
                   "4096 unknowns become 1024\nstep 0.5: the coarse diagonal is 8\nstep 0.25: the "
                   "coarse diagonal is 6\n");
}

TEST_CASE("the tool multiplies files, gzipped files and pipes", "[tool]") {
    const workplace here;
    CHECK(here.run("gzip -k a.mtx && sparsecl spmv a.mtx.gz -o x.mtx").status == 0);
    CHECK(here.result() == std::vector{5., 4.});
    CHECK(here.run("cat a.mtx | sparsecl spmv /dev/stdin x.mtx --type=float --format csr -o x.mtx")
              .status == 0);
    CHECK(here.result() == std::vector{24., 17.});

    using complex = test::complex_double;
    scl::write_matrix_market(here / "z.mtx", std::vector<complex>{{0, 1}, {1, 0}});
    CHECK(here.run("sparsecl spmv a.mtx z.mtx -o x.mtx").status == 0);
    CHECK(here.result<complex>() == std::vector<complex>{{1, 4}, {3, 1}});
}

TEST_CASE("the tool multiplies in every format, transposed too", "[tool]") {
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

TEST_CASE("the tool solves, and says so when it did not", "[tool]") {
    const workplace here;
    const outcome solved =
        here.run("sparsecl solve poisson3d:8 --precond none --tol 1e-10 -o x.mtx");
    CHECK((solved.status == 0 && solved.err.empty()));
    check_contains(solved.out, "\nresidual: ");
    CHECK(test::relative_residual(scl::model_problem<double>("poisson3d:8"), std::vector(512, 1.0),
                                  here.result()) < 1e-10);

    const outcome limited = here.run("sparsecl solve poisson3d:8 --max-iterations 3");
    CHECK(limited.status == 1);
    check_contains(limited.out, "\niterations: 3\n");
    check_contains(limited.err, "--max-iterations");
    check_contains(here.run("sparsecl solve circuit:50 --max-iterations 3").err,
                   "needs a symmetric");
    check_contains(here.run("first_solve a.mtx").out, "converged after 2 iterations");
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

TEST_CASE("the tool and the example use every preconditioner", "[tool]") {
    const workplace here;
    const auto iterations = [](const std::string& text, const std::string& before) {
        return std::stoi(text.substr(text.find(before) + before.size()));
    };
    const auto with = [&](const std::string& choice) {
        const outcome solved = here.run("sparsecl solve poisson2d:12 --precond " + choice);
        INFO(choice << ": " << solved.err);
        CHECK(solved.status == 0);
        return iterations(solved.out, "iterations: ");
    };
    const int plain = with("l1-jacobi");
    for (const char* choice : {"block-jacobi --block 24", "ssor --weight 1.3",
                               "chebyshev --degree 4", "ic0 --shift 0.01", "ilu0 --multicolour",
                               "ilu0 --sweeps 4", "iluk", "block-ilu --block 144"})
        CHECK(with(choice) < plain);
    CHECK(with("iluk --level 30") == 1);
    CHECK(with("ilut --drop 0 --fill 30") == 1);
    check_contains(
        here.run("sparsecl solve poisson2d:12 --precond gauss-seidel --max-iterations 20").err,
        "symmetric preconditioner");

    const std::string compared = here.run("preconditioners").out;
    check_contains(compared, "gives back 1\n");
    CHECK(2 * iterations(compared, "IC(0): ") < iterations(compared, "Jacobi: "));
    CHECK(2 * iterations(compared, "mass term: ") < iterations(compared, "IC(0): "));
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
         {"sparsecl solve a.mtx --precond magic", "choose from jacobi, none"},
         {"sparsecl solve 'no\nfile.mtx'", "cannot open no file.mtx"},
         {"sparsecl spmv a.mtx --format dia", "choose from csr, coo"},
         {"sparsecl trsv a.mtx", "one of --lower and --upper"},
         {"sparsecl solve a.mtx --shift 1", "does not apply to --precond jacobi"},
         {"sparsecl spgemm a.mtx", "second MATRIX is missing"},
         {"sparsecl spgemm a.mtx poisson2d:2", "2 x 2 matrix cannot multiply a 4 x 4"},
         {"sparsecl spmv a.mtx --transpose=no", "takes no value"},
         {"sparsecl spmv circuit:9000 --format ell", "Use HYB"},
         {"sparsecl solve heat:3", "no model problem"},
         {"sparsecl solve a.mtx a.mtx", "one column or one row"},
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

TEST_CASE("the tool solves real systems to 1e-8", "[data][tool]") {
    const workplace here;
    for (const char* name : {"Dubcova1", "bcsstk16", "mhd1280b"}) {
        INFO(name);
        const test::scoped_variable matrix("MATRIX",
                                           test::fs::absolute(test::real_matrix_path(name)));
        CHECK(here.run(R"(sparsecl solve "$MATRIX" -o x.mtx)").status == 0);
        using complex = test::complex_double;
        const auto a = test::read_gzipped<complex>(test::real_matrix_path(name));
        CHECK(test::relative_residual(a, std::vector<complex>(a.rows, 1), here.result<complex>()) <=
              1e-8);
    }
}
