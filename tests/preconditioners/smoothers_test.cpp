// The smoothers against their formulas on dense matrices.
#include "support/triangles.hpp"

using test::check_applies;
using test::eigen;

TEMPLATE_LIST_TEST_CASE("Jacobi and Gauss-Seidel follow their formulas", "[triangles][small]",
                        test::solver_types) {
    using value = typename TestType::value;
    using dense = test::eigen_matrix<value>;
    const auto host = test::dominant(test::uneven<value, typename TestType::index>(41));
    const scl::mcsr_matrix a(scl::csr_matrix(test::context(), host));
    const dense whole = eigen(host);
    const dense d = whole.diagonal().asDiagonal();
    const dense lower = whole.template triangularView<Eigen::StrictlyLower>();
    const dense upper = whole.template triangularView<Eigen::StrictlyUpper>();

    check_applies<value>(scl::jacobi(a, {.weight = 0.75}), 0.75F * test::inverse(d));
    const dense l1 = (whole.cwiseAbs().rowwise().sum().array() * whole.diagonal().array().sign())
                         .matrix()
                         .asDiagonal();
    check_applies<value>(scl::jacobi(a, {.l1 = true}), test::inverse(l1));

    const dense forward = test::inverse(d / 1.25F + lower);
    const dense backward = test::inverse(d / 1.25F + upper);
    check_applies<value>(scl::gauss_seidel(a, scl::triangle::lower, {1.25}), forward);
    check_applies<value>(scl::gauss_seidel(a, scl::triangle::upper, {1.25}), backward);
    check_applies<value>(scl::ssor(a, {1.25}), forward + backward - backward * whole * forward);

    for (const Eigen::Index side : {1, 3, 64}) {
        dense blocks = dense::Zero(41, 41);
        for (Eigen::Index first = 0; first < 41; first += side) {
            const Eigen::Index count = std::min(side, 41 - first);
            blocks.block(first, first, count, count) = whole.block(first, first, count, count);
        }
        check_applies<value>(scl::block_jacobi(a, static_cast<std::size_t>(side), 0.5),
                             0.5F * test::inverse(blocks));
    }
}

TEMPLATE_LIST_TEST_CASE("Chebyshev multiplies the error by its polynomial", "[triangles][small]",
                        test::solver_types) {
    using value = typename TestType::value;
    using dense = test::eigen_matrix<value>;
    const auto host = test::definite<value, typename TestType::index>(41);
    const scl::csr_matrix a(test::context(), host);
    const dense whole = eigen(host);
    const dense one = dense::Identity(41, 41);
    // The interval from 0.5 to 2, mapped to that from 1 to -1.
    const dense x = (1.25F * one - whole.diagonal().cwiseInverse().asDiagonal() * whole) / 0.75F;
    const dense error = (4 * x * x * x - 3 * x) * 27 / 365;
    check_applies<value>(scl::chebyshev(a, {.degree = 3, .range = 4, .largest_eigenvalue = 2}),
                         (one - error) * test::inverse(whole));
}

TEST_CASE("Chebyshev's estimate lies just above the largest eigenvalue", "[triangles]") {
    const scl::context& ctx = test::context();
    const auto check = [](const scl::csr_matrix<double>& a, double largest) {
        const double estimate = scl::chebyshev(a).largest_eigenvalue();
        CHECK((estimate > largest && estimate < 1.101 * largest));
    };
    const scl::csr_matrix poisson(ctx, scl::model_problem<double>("poisson2d:40"));
    for (const double scale : {1.0, -1e100})
        check(scl::add(scale, poisson, 0, poisson), 1 + std::cos(M_PI / 41));
    check(scl::identity_matrix<double>(ctx, 100), 1);
    // One eigenvalue stands apart from fifty thousand others.
    check({ctx,
           [] {
               scl::host_csr<double> a{50'000, 50'000, {0, 2}, {0, 1, 0}, {1, 0.5, 0.5}};
               for (std::int32_t i = 1; i < 50'000; ++i)
                   a.columns.push_back(i), a.values.push_back(1), a.row_offsets.push_back(i + 3);
               return a;
           }()},
          1.5);
}

TEST_CASE("multicolour sweeps take the rows by colour, and smooth() iterates", "[triangles]") {
    using dense = test::eigen_matrix<double>;
    const scl::context& ctx = test::context();
    const auto host = test::dominant(test::uneven<double>(90));
    const scl::csr_matrix a(ctx, host);
    const Eigen::PermutationMatrix<Eigen::Dynamic> back(eigen(scl::multicolour_order(a).to_host()));
    const dense permuted = back.transpose() * dense(eigen(host)) * back;
    const dense forward =
        back * test::inverse(dense(permuted.triangularView<Eigen::Lower>())) * back.transpose();
    const dense backward =
        back * test::inverse(dense(permuted.triangularView<Eigen::Upper>())) * back.transpose();
    scl::gauss_seidel m(scl::add(a, a), scl::triangle::lower, {.multicolour = true});
    m.refresh(a);
    check_applies<double>(m, forward);
    check_applies<double>(scl::ssor(a, {.multicolour = true}),
                          forward + backward - backward * eigen(host) * forward);

    const std::vector<double> b = test::random(1).values<double>(90);
    scl::vector<double> x(ctx, b);
    scl::smooth(a, x, x, m, 2);
    test::eigen_vector<double> expected = eigen(b);
    for (int sweep = 0; sweep < 2; ++sweep)
        expected += forward * (eigen(b) - eigen(host) * expected);
    CHECK((eigen(x.to_host()) - expected).norm() < 1e-13 * expected.norm());
}

TEST_CASE("smoothers exchange rows, take no rows, and refuse bad input", "[triangles]") {
    const scl::context& ctx = test::context();
    const auto host =
        test::sparse<double>({{0, 2, 1, 0}, {0, 1, 3, 0}, {4, 1, 0, 0}, {0, 0, 0, 5}});
    scl::csr_matrix a(ctx, host);
    scl::block_jacobi m(a, 3);
    a.set_values(std::vector<double>{2, 1, 1, 3, 4, 1, 0});
    CHECK_REFUSED(scl::pivot_error, "starts at row 3 ", m.refresh(a));
    check_applies<double>(m, test::inverse(test::eigen_matrix<double>(eigen(host))));

    const scl::csr_matrix empty(ctx, scl::host_csr<double>{});
    check_applies<double>(scl::ssor(empty, {.multicolour = true}), {});
    check_applies<double>(scl::chebyshev(empty), {});
    check_applies<double>(scl::block_jacobi(empty, 2), {});
    check_applies<double>(scl::block_ilu(empty), {});
    check_applies<double>(scl::ilut(empty), {});

    CHECK_REFUSED(scl::pivot_error, "SSOR cannot divide by the diagonal entry of row 0 ",
                  scl::ssor(a));
    CHECK_REFUSED(scl::pivot_error, "Chebyshev", scl::chebyshev(a));
    CHECK_REFUSED(scl::invalid_argument, "less than 2", scl::ssor(a, {.weight = 2}));
    CHECK_REFUSED(scl::invalid_argument, "weight", scl::jacobi(a, {.weight = 0}));
    CHECK_REFUSED(scl::invalid_argument, "1 to 64 rows", scl::block_jacobi(a, 65));
    CHECK_REFUSED(scl::invalid_argument, "degree", scl::chebyshev(a, {.degree = 0}));
    CHECK_REFUSED(scl::invalid_argument, "range", scl::chebyshev(a, {.range = 1}));
    const scl::csr_matrix poisoned(ctx,
                                   test::sparse<double>({{1, test::poison<double>()}, {1, 1}}));
    CHECK_REFUSED(scl::invalid_argument, "not finite", scl::chebyshev(poisoned));
    scl::vector<double> x(ctx, 3);
    CHECK_REFUSED(scl::dimension_error, "4 equations", m(x, x));
    CHECK_REFUSED(scl::dimension_error, "4 equations", scl::smooth(a, x, x, m));
}
