// Eigen's types in and out, and its programs with our solvers' names.
#include "support/grids.hpp"
#include "support/systems.hpp"

#include <sparsecl/interop/eigen.hpp>

using test::context;

namespace {

using sparse = Eigen::SparseMatrix<double>;

sparse model(const char* name, bool is_symmetric = true) {
    return test::eigen(scl::model_problem<double>(name, {.symmetric_values = is_symmetric}));
}

/// What a user has written for Eigen.
template <class Solver>
Eigen::MatrixXd program(const sparse& a) {
    const Eigen::VectorXd b = Eigen::VectorXd::LinSpaced(a.rows(), 1, 2);
    Eigen::MatrixXd results(a.rows(), 4);
    Solver solver;
    solver.compute(a);
    results.col(0) = solver.solve(b);
    CHECK(solver.info() == Eigen::Success);
    CHECK((solver.iterations() > 0 && solver.error() < 1e-12));

    const sparse twice = 2 * a;
    solver.setTolerance(1e-10).setMaxIterations(500);
    solver.analyzePattern(a);
    solver.factorize(a);
    solver.factorize(twice);
    results.col(1) = solver.solveWithGuess(b, results.col(0) / 2);
    CHECK((solver.iterations() == 0 && solver.info() == Eigen::Success));
    results.rightCols(2) = solver.solve(Eigen::MatrixXd::Identity(a.rows(), 2));

    solver.setMaxIterations(1);
    const Eigen::VectorXd rough = solver.solve(b);
    CHECK((solver.info() == Eigen::NoConvergence && rough.allFinite()));
    return results;
}

template <class Solver>
void check_solves(const sparse& a, const Eigen::VectorXd& b, const Eigen::VectorXd& exact) {
    Solver solver(context());
    for (const double tolerance : {1e-9, std::numeric_limits<double>::epsilon()}) {
        REQUIRE(solver.setTolerance(tolerance).compute(a).info() == Eigen::Success);
        const Eigen::VectorXd x = solver.solve(b);
        CHECK(solver.info() == Eigen::Success);
        CHECK(test::error_of(test::to_std(x), exact) < 1e-5);
    }
}

/// The same for a direct solver. The last column holds the determinant.
template <class Solver>
Eigen::MatrixXd direct_program(const sparse& a) {
    const Eigen::VectorXd b = Eigen::VectorXd::LinSpaced(a.rows(), 1, 2);
    Eigen::MatrixXd results(a.rows(), 5);
    Solver solver(a);
    CHECK((solver.info() == Eigen::Success && solver.cols() == a.cols()));
    results.col(0) = solver.solve(b);
    const sparse eighth = a / 8;
    solver.analyzePattern(a);
    solver.factorize(a);
    solver.factorize(eighth);
    results.middleCols(1, 2) = solver.solve(Eigen::MatrixXd::Identity(a.rows(), 2));
    const sparse right = b.sparseView();
    results.col(3) = sparse(solver.solve(right));
    results.col(4).fill(std::log(solver.determinant()));
    const sparse zeros = 0 * a;
    solver.factorize(zeros);
    CHECK(solver.info() == Eigen::NumericalIssue);
    return results;
}

using with_cholesky =
    scl::eigen::ConjugateGradient<sparse, Eigen::Lower, Eigen::IncompleteCholesky<double>>;
using with_lu = scl::eigen::BiCGSTAB<sparse, Eigen::IncompleteLUT<double>>;

} // namespace

TEST_CASE("Eigen's sparse types go there and back", "[eigen]") {
    sparse a(3, 4);
    a.reserve(Eigen::VectorXi::Constant(4, 3));
    a.insert(2, 0) = 5;
    a.insert(0, 3) = 2;
    a.insert(0, 0) = 1;
    REQUIRE(!a.isCompressed());
    const auto expected = test::sparse<double>({{1, 0, 0, 2}, {0, 0, 0, 0}, {5, 0, 0, 0}});
    CHECK((scl::from_eigen(context(), a).to_host() == expected));
    CHECK((scl::from_eigen(context(), test::eigen(expected)).to_host() == expected));
    const auto wide = scl::from_eigen<std::int64_t>(context(), 2 * a.transpose());
    const sparse back = scl::to_eigen(wide);
    CHECK(back.toDense() == 2 * a.toDense().transpose());
    CHECK(scl::to_eigen(scl::from_eigen(context(), sparse(2, 0))).rows() == 2);

    CHECK_REFUSED(scl::invalid_argument, "value_order",
                  scl::from_eigen(context(), a).set_values(std::vector{1., 5., 2.}));

    auto broken = expected;
    broken.columns[1] = 4;
    CHECK_REFUSED(scl::invalid_argument, "(0, 4) is outside",
                  scl::from_eigen(context(), test::eigen(broken)));
}

TEST_CASE("Eigen's dense types go there and back", "[eigen]") {
    const Eigen::MatrixXd a = Eigen::VectorXd::LinSpaced(12, 1, 12).reshaped(3, 4);
    const Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> by_row = a;
    CHECK(scl::from_eigen(context(), by_row).order() == scl::layout::row_major);
    CHECK(scl::from_eigen(context(), a).row(1).to_host() == std::vector{2., 5., 8., 11.});
    CHECK(scl::to_eigen(scl::from_eigen(context(), by_row)) == a);
    CHECK(scl::to_eigen(scl::from_eigen(context(), a.block(1, 1, 2, 3))) == a.block(1, 1, 2, 3));
    const Eigen::Map<const Eigen::VectorXd, 0, Eigen::InnerStride<5>> spaced(a.data(), 3);
    CHECK(scl::to_eigen(scl::from_eigen(context(), spaced)) == Eigen::Vector3d(1, 6, 11));
}

TEST_CASE("an Eigen program gives the same with our solvers' names", "[eigen]") {
    const sparse a = model("box27:6");
    const sparse lower = a.triangularView<Eigen::Lower>();
    const Eigen::MatrixXd expected = program<Eigen::ConjugateGradient<sparse>>(lower);
    CHECK(program<scl::eigen::ConjugateGradient<sparse>>(lower).isApprox(expected, 1e-7));
    CHECK(program<scl::eigen::MINRES<sparse, Eigen::Upper>>(lower.transpose())
              .isApprox(expected, 1e-7));
    CHECK(program<with_cholesky>(a).isApprox(expected, 1e-7));
    using with_amg =
        scl::eigen::ConjugateGradient<sparse, Eigen::Lower | Eigen::Upper, scl::amg<double>>;
    CHECK(program<with_amg>(a).isApprox(expected, 1e-7));

    const sparse general = model("box27:6", false);
    const Eigen::MatrixXd theirs = program<Eigen::BiCGSTAB<sparse>>(general);
    CHECK(program<scl::eigen::BiCGSTAB<sparse>>(general).isApprox(theirs, 1e-7));
    CHECK(program<scl::eigen::GMRES<sparse, Eigen::IncompleteLUT<double>>>(general).isApprox(theirs,
                                                                                             1e-7));
}

TEST_CASE("our Eigen solvers tell what went wrong", "[eigen]") {
    const sparse swap = test::eigen(test::sparse<double>({{0, 1}, {1, 0}}));
    scl::eigen::GMRES<sparse> solver(context());
    Eigen::VectorXd x = Eigen::Vector2d(1, 2);
    CHECK_REFUSED(scl::invalid_argument, "call compute()", solver.solve(x));
    x = solver.compute(swap).solve(x);
    CHECK(x.isApprox(Eigen::Vector2d(2, 1)));
    CHECK(sparse(solver.solve(swap)).toDense().isApprox(Eigen::Matrix2d::Identity()));
    CHECK_REFUSED(scl::dimension_error, "b has 3 rows", solver.solve(Eigen::Vector3d()));
    x = solver.solve(Eigen::Vector2d(NAN, 1));
    CHECK(solver.info() == Eigen::NumericalIssue);
    x = solver.compute(model("poisson2d:2")).solve(Eigen::Vector4d::Constant(2));
    CHECK(x.isApprox(Eigen::Vector4d::Ones()));

    const sparse line = test::eigen(test::laplacian<double>(1000));
    scl::eigen::ConjugateGradient<sparse> slow(line);
    const Eigen::VectorXd u = slow.solve(test::eigen(test::random(1).values<double>(1000)));
    CHECK((slow.info() == Eigen::Success && u.allFinite()));
    sparse mostly_zero(1000, 5);
    mostly_zero.insert(0, 0) = 1;
    const sparse cut_short = slow.setMaxIterations(3).solve(mostly_zero);
    CHECK((slow.info() == Eigen::NoConvergence && cut_short.nonZeros() == 3));

    const scl::eigen::BiCGSTAB<sparse, scl::ilu0<double>> broken(swap);
    CHECK(broken.info() == Eigen::NumericalIssue);
    CHECK_REFUSED(scl::invalid_argument, "broke down", broken.solve(x));
}

TEST_CASE("penalty rows do not mislead our Eigen solvers", "[eigen]") {
    const test::linear_problem s = test::penalty_grid(20, GENERATE(1e12, 1e30));
    const sparse a = test::eigen(s.a);
    const Eigen::VectorXd exact = s.solution();
    check_solves<scl::eigen::ConjugateGradient<sparse>>(a, test::eigen(s.b), exact);
    check_solves<scl::eigen::BiCGSTAB<sparse>>(a, test::eigen(s.b), exact);
    check_solves<with_cholesky>(a, test::eigen(s.b), exact);
    check_solves<with_lu>(a, test::eigen(s.b), exact);
}

TEST_CASE("our Eigen solvers survive the pivots that Eigen's survive", "[eigen]") {
    const sparse grid = model("poisson2d:10");
    Eigen::VectorXd exact = Eigen::VectorXd::LinSpaced(100, 1, 2);
    check_solves<with_cholesky>(-grid, -grid * exact, exact);

    // Two multipliers come first.
    sparse saddle = grid;
    saddle.prune([](Eigen::Index i, Eigen::Index j, double) { return i > 1 || j > 1; });
    check_solves<with_lu>(saddle, saddle * exact, exact);

    Eigen::VectorXd kept = Eigen::VectorXd::Ones(100);
    kept[7] = exact[7] = 0;
    const sparse with_zero_row = kept.asDiagonal() * grid * kept.asDiagonal();
    check_solves<with_cholesky>(with_zero_row, with_zero_row * exact, exact);
    CHECK(with_lu(context()).compute(with_zero_row).info() == Eigen::NumericalIssue);
}

TEST_CASE("a dense first row does not fill Eigen's ILUT", "[eigen]") {
    constexpr int n = 50'000; // at which a quadratic time would be minutes
    std::vector<Eigen::Triplet<double>> entries{{0, 0, n}};
    for (int i = 1; i < n; ++i) entries.insert(entries.end(), {{0, i, 1}, {i, 0, 1}, {i, i, 4}});
    sparse arrow(n, n);
    arrow.setFromTriplets(entries.begin(), entries.end());
    const Eigen::VectorXd exact = Eigen::VectorXd::LinSpaced(n, 1, 2);
    with_lu solver(context());
    const Eigen::VectorXd x = solver.setTolerance(1e-10).compute(arrow).solve(arrow * exact);
    CHECK((solver.iterations() < 10 && x.isApprox(exact, 1e-6)));
}

TEST_CASE("our direct Eigen solvers give what Eigen's give", "[eigen]") {
    const sparse lower = model("poisson2d:9").triangularView<Eigen::Lower>();
    const Eigen::MatrixXd expected = direct_program<Eigen::SimplicialLLT<sparse>>(lower);
    CHECK(direct_program<scl::eigen::SimplicialLLT<sparse>>(lower).isApprox(expected, 1e-12));
    CHECK(direct_program<scl::eigen::SimplicialLDLT<sparse, Eigen::Upper>>(lower.transpose())
              .isApprox(expected, 1e-12));

    const sparse a = model("poisson2d:9", false);
    using general = scl::eigen::SparseLU<sparse, Eigen::COLAMDOrdering<int>>;
    CHECK(direct_program<general>(a).isApprox(direct_program<Eigen::SparseLU<sparse>>(a), 1e-12));
    general solver(context());
    const Eigen::VectorXd exact = Eigen::VectorXd::LinSpaced(81, 1, 2);
    CHECK_REFUSED(scl::invalid_argument, "call compute", solver.solve(exact));
    const Eigen::VectorXd x = solver.compute(a).transpose().solve(a.transpose() * exact);
    CHECK(x.isApprox(exact, 1e-12));
    CHECK_REFUSED(scl::dimension_error, "needs 81", solver.solve(exact.head(3)));
    CHECK_REFUSED(scl::invalid_argument, "singular", solver.compute(0 * a).solve(exact));
}
