// Incomplete factorisations: their defining equations, their options, and what they refuse.
#include "support/triangles.hpp"

using test::check_applies;
using test::eigen;

namespace {

using host = scl::host_csr<double>;
using dense = test::eigen_matrix<double>;

scl::csr_matrix<double> upload(const host& a) {
    return {test::context(), a};
}

/// L U must equal A wherever the factors have an entry.
template <class Value, class Index>
void check_matches(const scl::csr_matrix<Value, Index>& on_device,
                   const scl::host_csr<Value, Index>& a) {
    const auto factors = on_device.to_host();
    const auto lu = eigen(factors);
    const auto columns = test::from_eigen<Value, Index>(lu.transpose());
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < a.rows; ++i)
        for (const Index j : test::columns_of(factors, i)) {
            const auto row = static_cast<Index>(i);
            const auto in_row = test::columns_of(factors, i);
            const auto in_column = test::columns_of(columns, static_cast<std::size_t>(j));
            Value residual = eigen(a).coeff(row, j);
            double size = std::abs(residual);
            for (const Index k : in_row.size() < in_column.size() ? in_row : in_column) {
                if (k > std::min(row, j)) break;
                const Value term = (k == row ? Value{1} : lu.coeff(row, k)) * lu.coeff(k, j);
                residual -= term;
                size += std::abs(term);
            }
            if (!(std::abs(residual) <= 64 * test::rounding<Value>() * size + 1e-300)) ++wrong;
        }
    CHECK(wrong == 0);
}

template <class Value, class Index>
void check_ilu0(const scl::host_csr<Value, Index>& a) {
    test::in_each_schedule([&] {
        const auto factors = scl::ilu0(scl::csr_matrix(test::context(), a)).factors();
        test::check_pattern(factors.to_host(), a);
        check_matches(factors, a);
    });
}

template <class Preconditioner, class Value = typename Preconditioner::value_type>
test::eigen_matrix<Value> product_of_factors(const Preconditioner& m) {
    const test::eigen_matrix<Value> lu = eigen(m.factors().to_host());
    return lu.template triangularView<Eigen::UnitLower>() *
           test::eigen_matrix<Value>(lu.template triangularView<Eigen::Upper>());
}

/// Levels of fill by their definition, on a dense matrix.
host with_fill(const host& a, double level) {
    const Eigen::Index n = eigen(a).rows();
    dense levels = dense::Constant(n, n, HUGE_VAL);
    for (std::size_t i = 0; i < a.rows; ++i)
        for (const std::int32_t j : test::columns_of(a, i))
            levels(static_cast<Eigen::Index>(i), j) = 0;
    for (Eigen::Index k = 0; k < n; ++k)
        for (Eigen::Index i = k + 1; i < n; ++i)
            for (Eigen::Index j = k + 1; j < n; ++j)
                levels(i, j) = std::min(levels(i, j), levels(i, k) + levels(k, j) + 1);
    return test::from_eigen<double, std::int32_t>(
        dense((levels.array() <= level).cast<double>()).sparseView());
}

} // namespace

TEMPLATE_LIST_TEST_CASE("ILU(0) and IC(0) match A on its pattern, in every type",
                        "[triangles][small]", test::solver_types) {
    using value = typename TestType::value;
    using index = typename TestType::index;
    const auto a = test::dominant(test::uneven<value, index>(41));
    check_ilu0(a);
    const scl::ilu0 m(scl::csr_matrix(test::context(), a));
    check_applies<value>(m, test::inverse(product_of_factors(m)));

    const auto definite = test::definite<value, index>(41);
    const scl::ic0 cholesky(scl::lower_triangle(scl::csr_matrix(test::context(), definite)));
    test::check_pattern(cholesky.factors().to_host(), definite);
    check_matches(cholesky.factors(), definite);
    const auto whole = product_of_factors(cholesky);
    CHECK((whole - whole.adjoint()).norm() < 16 * test::rounding<value>() * whole.norm());
    check_applies<value>(cholesky, test::inverse(whole));
}

TEST_CASE("ILU(0) takes empty and seeded awkward shapes, long rows and wide levels",
          "[triangles]") {
    check_ilu0(host{});
    for (std::size_t seed = 0; seed < (test::is_full_run ? 12 : 3); ++seed)
        check_ilu0(test::dominant(test::uneven<double>(20 + 390 * seed, seed)));
    check_ilu0(scl::model_problem<double>("circuit:6000", {.symmetric_values = false}));
    check_ilu0(test::symmetric_pattern(12'000, [](auto add) {
        for (std::size_t i = 3000; i < 12'000; ++i)
            add(i, i - 3000), add(i, i % 3000 / (i % 11 == 0 ? 400 : 1));
    }));
}

TEST_CASE("ILU(k) has the pattern of its definition, and is exact in the end", "[triangles]") {
    const host a = test::dominant(test::uneven<double>(60, 4));
    for (const std::size_t level : {0U, 1U, 2U}) {
        const auto factors = scl::iluk(upload(a), level).factors();
        test::check_pattern(factors.to_host(), with_fill(a, static_cast<double>(level)));
        check_matches(factors, a);
    }
    check_applies<double>(scl::iluk(upload(a), SIZE_MAX), test::inverse(dense(eigen(a))));
}

TEST_CASE("ILUT keeps to its limits, and is exact without them", "[triangles]") {
    const host a = scl::model_problem<double>("poisson2d:9");
    check_applies<double>(scl::ilut(upload(a), {0, SIZE_MAX}), test::inverse(dense(eigen(a))));
    CHECK(scl::ilut(upload(a), {0, 0}).factors().nnz() == a.nnz());
    CHECK(scl::ilut(upload(a), {0, 2}).factors().nnz() <= a.nnz() + 4 * a.rows);
    CHECK(scl::ilut(upload(a), {0.5, 9}).factors().nnz() == a.rows);
    const auto error = [&](double tolerance) {
        return (product_of_factors(scl::ilut(upload(a), {tolerance})) - dense(eigen(a)))
            .cwiseAbs()
            .maxCoeff();
    };
    for (const double tolerance : {1e-1, 1e-2, 1e-3}) CHECK(error(tolerance) < 4 * tolerance);

    scl::ilut m(upload(a), {1e-2});
    const host before = m.factors().to_host();
    m.refresh(scl::add(0x1p-40, upload(a), 0, upload(a)));
    test::check_pattern(m.factors().to_host(), before);
    check_applies<double>(m, test::inverse(product_of_factors(m)));

    const auto complex = test::dominant(test::uneven<test::complex_float, std::int64_t>(30));
    check_applies<test::complex_float>(
        scl::ilut(scl::csr_matrix(test::context(), complex), {0, 30}),
        test::inverse(test::eigen_matrix<test::complex_float>(eigen(complex))));
}

TEST_CASE("block ILU is ILU(0) of the diagonal blocks", "[triangles][small]") {
    const host a = test::dominant(test::uneven<double>(70));
    for (const std::size_t side : {std::size_t{1}, std::size_t{16}, SIZE_MAX}) {
        Eigen::SparseMatrix<double, Eigen::RowMajor> kept = eigen(a);
        kept.prune([&](Eigen::Index i, Eigen::Index j, double) {
            return static_cast<std::size_t>(i) / side == static_cast<std::size_t>(j) / side;
        });
        const host blocks = test::from_eigen<double, std::int32_t>(kept);
        test::in_each_schedule([&] {
            const scl::block_ilu m(upload(a), side);
            test::check_pattern(m.factors().to_host(), blocks);
            check_matches(m.factors(), blocks);
            check_applies<double>(m, test::inverse(product_of_factors(m)));
        });
    }
}

TEST_CASE("the multicolour order and Jacobi sweeps follow their formulas", "[triangles]") {
    const host a = test::dominant(test::uneven<double>(700));
    const auto on_device = upload(a);
    const auto order = scl::multicolour_order(on_device);
    Eigen::PermutationMatrix<Eigen::Dynamic> back(eigen(order.to_host()));
    const dense inverse =
        back * test::inverse(product_of_factors(scl::ilu0(on_device, {.multicolour = true}))) *
        back.transpose();
    test::in_each_schedule([&] {
        const scl::ilu0 m(on_device, {.multicolour = true});
        check_matches(m.factors(), scl::permute(on_device, order).to_host());
        check_applies<double>(m, inverse);
    });

    const auto small = upload(test::dominant(test::uneven<double>(90)));
    for (const std::size_t sweeps : {1U, 4U}) {
        const scl::ilu0 m(small, {.sweeps = sweeps});
        const dense lu = eigen(m.factors().to_host());
        const dense one = dense::Identity(90, 90);
        const dense pivots = lu.diagonal().cwiseInverse().asDiagonal();
        dense lower = one;
        dense upper = pivots;
        for (std::size_t k = 0; k < sweeps; ++k) {
            lower = one - lu.triangularView<Eigen::StrictlyLower>() * lower;
            upper = pivots * (one - lu.triangularView<Eigen::StrictlyUpper>() * upper);
        }
        check_applies<double>(m, upper * lower);
    }
}

TEST_CASE("a breakdown names its row, leaves the factors as they were, and yields to a shift",
          "[triangles]") {
    // Kershaw's matrix is positive definite, and its last pivot is -5.
    const auto kershaw = upload(
        test::sparse<double>({{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}}));
    CHECK_REFUSED(scl::pivot_error, "IC(0) cannot divide by the diagonal entry of row 3 ",
                  scl::ic0(kershaw));
    check_matches(
        scl::ic0(kershaw, {.shift = 1}).factors(),
        scl::add(1, kershaw, 3, scl::identity_matrix<double>(test::context(), 4)).to_host());

    const auto swap = upload(test::sparse<double>({{0, -4}, {2, 0}}));
    CHECK_REFUSED(scl::pivot_error, "row 0 ", scl::ilu0(swap));
    CHECK_REFUSED(scl::pivot_error, "row 0 ", scl::ilut(swap));
    check_matches(scl::ilu0(swap, {.shift = 0.5}).factors(),
                  test::sparse<double>({{2, -4}, {2, 1}}));
    const host saddle = test::sparse<double>({{1, 2}, {2, 0}});
    CHECK(scl::ilu0(upload(saddle)).factors().to_host().values == std::vector<double>{1, 2, 2, -4});

    const host path = test::sparse<double>({{2, 1, 0}, {1, 2, 1}, {0, 1, 2}});
    auto a = upload(path);
    test::in_each_schedule([&] {
        a.set_values(path.values);
        scl::ilu0 m(a, {.multicolour = true});
        for (const double corner : {0.0, test::poison<double>()}) {
            a.set_values(std::vector<double>{2, 1, 1, 2, 1, 1, corner});
            CHECK_REFUSED(scl::pivot_error, "row 2 ", m.refresh(a));
            CHECK_REFUSED(scl::pivot_error, "row 2 ", scl::ilut(a, {}, {.multicolour = true}));
        }
        CHECK_REFUSED(scl::invalid_argument, "same pattern", m.refresh(swap));
        check_applies<double>(m, test::inverse(dense(eigen(path))));
        a.set_values(std::vector<double>{4, 1, 2, 5, 1, 3, 6});
        m.refresh(scl::ell_matrix(a));
        check_applies<double>(m, test::inverse(dense(eigen(a.to_host()))));
    });
    CHECK_REFUSED(scl::invalid_argument, "shift", scl::ilu0(a, {.shift = -1}));
    CHECK_REFUSED(scl::invalid_argument, "drop tolerance", scl::ilut(a, {HUGE_VAL}));
    CHECK_REFUSED(scl::invalid_argument, "at least one row", scl::block_ilu(a, 0));
    CHECK_REFUSED(scl::dimension_error, "square", scl::ic0(scl::submatrix(a, 0, 0, 2, 3)));
}

TEST_CASE("ILU(0) gives the same bits on every run and in each schedule", "[triangles]") {
    const bool is_gpu = test::context().device().is_gpu;
    const auto a = upload(scl::model_problem<double>(is_gpu ? "ragged27:20" : "ragged27:6"));
    std::set<std::vector<double>> results;
    test::in_each_schedule([&] {
        scl::ilu0 m(a);
        // The device's own schedule comes first. Some of the others leave all to one sub-group.
        const int runs = !is_gpu ? 3 : results.empty() ? 1000 : 30;
        for (int run = 0; run < runs; ++run) {
            m.refresh(a);
            results.insert(m.factors().to_host().values);
        }
    });
    CHECK(results.size() == 1);
}

TEST_CASE("L U matches every real matrix with a full diagonal on its pattern",
          "[data][triangles]") {
    test::for_each_full_diagonal([](const auto& a) {
        // A file without values gives ones, on which elimination leaves zeros.
        const bool has_values =
            std::any_of(a.values.begin(), a.values.end(), [](auto value) { return value != 1.0; });
        check_ilu0(has_values ? a : test::dominant(a));
    });
}
