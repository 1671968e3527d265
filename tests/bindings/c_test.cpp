// The C interface, against Eigen. The shared library has a copy of sparsecl of its own.
#include "support/systems.hpp"

#include <sparsecl.h>

#include <Eigen/Eigenvalues>

#include <random>

using numbers = std::vector<double>;

namespace {

/// Owns a handle, which a call makes in place.
template <class Object, void (*Destroy)(Object*)>
struct owned {
    owned() = default;
    owned(const owned&) = delete;
    owned& operator=(const owned&) = delete;
    ~owned() { Destroy(it); }

    Object* it = nullptr;
};
using matrix = owned<sparsecl_matrix, sparsecl_matrix_destroy>;
using solver = owned<sparsecl_solver, sparsecl_solver_destroy>;

void succeeds(int status) {
    INFO(sparsecl_message());
    REQUIRE(status == SPARSECL_OK);
}

void fails(int status, int code, std::string_view cause) {
    CHECK(status == code);
    test::check_contains(sparsecl_message(), cause);
}

struct c_context : owned<sparsecl_context, sparsecl_context_destroy> {
    c_context() { succeeds(sparsecl_context_create(nullptr, &it)); }
};

/// Triplets of a dominant matrix in a random order, with duplicates, and what Eigen makes of them.
struct triplets {
    triplets(int size, int base, int symmetry) : form{size, size, base, symmetry, SPARSECL_DOUBLE} {
        std::mt19937 random(static_cast<unsigned>(size));
        const auto any = [&] { return static_cast<int>(random() % static_cast<unsigned>(size)); };
        for (int k = 0; k < 4 * size; ++k) {
            const int i = k % 4 == 0 ? k / 4 : any();
            const int j = k % 4 == 0 ? i : any();
            rows.push_back(base + (symmetry == SPARSECL_GENERAL ? i : std::min(i, j)));
            columns.push_back(base + (symmetry == SPARSECL_GENERAL ? j : std::max(i, j)));
        }
    }

    /// Returns the whole matrix.
    Eigen::MatrixXd draw_values(std::size_t seed) {
        values = test::random(seed).values<double>(rows.size());
        Eigen::MatrixXd a = Eigen::MatrixXd::Zero(form.rows, form.cols);
        for (std::size_t k = 0; k < values.size(); ++k) {
            const int i = rows[k] - form.base;
            const int j = columns[k] - form.base;
            if (i == j) values[k] += 100;
            a(i, j) += values[k];
            if (i != j && form.symmetry != SPARSECL_GENERAL) a(j, i) += values[k];
        }
        return a;
    }

    void make(const c_context& ctx, matrix& a) const {
        succeeds(sparsecl_matrix_from_triplets(ctx.it, &form, static_cast<int>(values.size()),
                                               rows.data(), columns.data(), values.data(), &a.it));
    }

    sparsecl_form form;
    std::vector<int> rows;
    std::vector<int> columns;
    numbers values;
};

void check_solves_with_new_values(const c_context& ctx, triplets given) {
    constexpr int sides = 3;
    const Eigen::MatrixXd wanted = Eigen::MatrixXd::Random(given.form.rows, sides);
    Eigen::MatrixXd whole = given.draw_values(1);
    matrix a;
    solver s;
    given.make(ctx, a);
    succeeds(sparsecl_solver_create(a.it, "precond=jacobi tol=1e-11", &s.it));
    for (const std::size_t seed : {2U, 3U}) {
        const Eigen::MatrixXd b = whole * wanted;
        Eigen::MatrixXd x = Eigen::MatrixXd::Zero(b.rows(), sides);
        std::array<sparsecl_report, sides> reports{};
        succeeds(sparsecl_solver_solve(s.it, sides, b.data(), x.data(), reports.data()));
        CHECK((x - wanted).norm() < 1e-9 * wanted.norm());
        CHECK((reports[2].converged == 1 && reports[2].iterations > 0 &&
               reports[2].residual < 1e-11));
        whole = given.draw_values(seed);
        succeeds(sparsecl_matrix_set_values(a.it, given.values.data()));
        succeeds(sparsecl_solver_refresh(s.it, a.it));
    }
    test::check_contains(sparsecl_solver_method(s.it), "precond=jacobi");
}

} // namespace

TEST_CASE("C solves triplets from 0 or 1, whole or one triangle, with new values", "[c]") {
    const c_context ctx;
    CHECK(sparsecl_context_device(ctx.it) == test::context().device().name);
    for (const int size : {1, 37})
        for (const int base : {0, 1})
            for (const int symmetry : {SPARSECL_GENERAL, SPARSECL_SYMMETRIC})
                check_solves_with_new_values(ctx, {size, base, symmetry});
}

TEST_CASE("C takes unsorted CSR in complex single precision, and outlives its context", "[c]") {
    using value = std::complex<float>;
    const sparsecl_form form{2, 3, 1, SPARSECL_GENERAL, SPARSECL_COMPLEX_FLOAT};
    const std::array offsets{1, 4, 5};
    const std::array columns{3, 1, 3, 2};
    const std::array<value, 4> values{1, 2, value(0, 1), 4};
    matrix a;
    succeeds(sparsecl_matrix_from_csr(c_context().it, &form, offsets.data(), columns.data(),
                                      values.data(), &a.it));
    const std::array<value, 3> x{1, 10, 100};
    std::array<value, 2> y{};
    succeeds(sparsecl_matrix_multiply(a.it, 1, x.data(), y.data()));
    CHECK(y == std::array{value(102, 100), value(40)});
}

TEST_CASE("C finds eigenpairs of symmetric and of any matrices", "[c]") {
    const c_context ctx;
    triplets given(12, 0, SPARSECL_SYMMETRIC);
    const Eigen::MatrixXd stiffness = given.draw_values(1);
    matrix k;
    given.make(ctx, k);
    const Eigen::MatrixXd masses = given.draw_values(2);
    matrix m;
    given.make(ctx, m);
    const Eigen::VectorXd exact =
        Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::MatrixXd>(stiffness, masses).eigenvalues();

    sparsecl_eigen_options options{};
    options.count = 3;
    Eigen::Vector3d values;
    Eigen::MatrixXd x(12, 3);
    succeeds(sparsecl_eigenpairs(k.it, m.it, &options, values.data(), x.data(), nullptr));
    CHECK((values - exact.head(3)).norm() < 1e-8);
    CHECK((stiffness * x - masses * x * values.asDiagonal()).norm() < 1e-6);

    options.count = options.has_shift = 1;
    options.shift = exact[5] * (1 + 1e-6);
    Eigen::Vector2d near;
    Eigen::VectorXcd vector(12);
    double residual = 1;
    succeeds(
        sparsecl_general_eigenpairs(k.it, m.it, &options, near.data(), vector.data(), &residual));
    CHECK((near - Eigen::Vector2d(exact[5], 0)).norm() + residual < 1e-8);
    CHECK((stiffness * vector - exact[5] * masses * vector).norm() < 1e-6);
}

TEST_CASE("C gets a code and a message for each failure, and keeps its objects", "[c]") {
    const c_context ctx;
    sparsecl_context* none = ctx.it;
    fails(sparsecl_context_create("no such card", &none), SPARSECL_DEVICE_ERROR, "no such card");
    CHECK(none == nullptr);

    const std::array offsets{0, 1, 2};
    const std::array columns{1, 0};
    const numbers values{1, 2};
    matrix a;
    const auto make = [&](sparsecl_form form, const int* row_offsets) {
        return sparsecl_matrix_from_csr(ctx.it, &form, row_offsets, columns.data(), values.data(),
                                        &a.it);
    };
    fails(make({2, 2, 1, 0, 0}, offsets.data()), SPARSECL_INVALID_ARGUMENT, "start at the base");
    fails(make({2, 1, 0, 0, 0}, offsets.data()), SPARSECL_INVALID_ARGUMENT, "indices is 1");
    fails(make({-2, 2, 0, 0, 0}, offsets.data()), SPARSECL_INVALID_ARGUMENT, "rows cannot be -2");
    fails(make({2, 2, 0, 1, 0}, offsets.data()), SPARSECL_INVALID_ARGUMENT, "one triangle");
    fails(make({2, 3, 0, 1, 0}, offsets.data()), SPARSECL_DIMENSION_ERROR, "not square");
    fails(make({2, 2, 0, 0, 9}, offsets.data()), SPARSECL_INVALID_ARGUMENT, "no type 9");
    fails(make({2, 2, 0, 0, 0}, nullptr), SPARSECL_INVALID_ARGUMENT, "row_offsets is null");
    succeeds(make({2, 2, 0, 0, 0}, offsets.data()));

    numbers x{7, 7};
    const auto solve = [&](const char* settings, const double* b) {
        return sparsecl_solve(a.it, settings, 1, b, x.data(), nullptr);
    };
    fails(solve("tool=1", values.data()), SPARSECL_INVALID_ARGUMENT, "the nearest is `tol`");
    fails(solve("precond=jacobi", values.data()), SPARSECL_PIVOT_ERROR, "row 0");
    fails(solve("precond=none", nullptr), SPARSECL_INVALID_ARGUMENT, "b is null");
    fails(sparsecl_solver_refresh(nullptr, a.it), SPARSECL_INVALID_ARGUMENT, "the solver is null");
    fails(solve("precond=none", numbers{1, std::nan("")}.data()), SPARSECL_NOT_CONVERGED, "NaN");
    CHECK(x == numbers{7, 7});

    // A method that has no use for the coordinates goes without them.
    succeeds(sparsecl_matrix_set_coordinates(a.it, 1, 2, values.data()));
    succeeds(solve("precond=none", values.data()));
    CHECK((test::eigen(x) - Eigen::Vector2d(1, 1)).norm() < 1e-7);
    CHECK(std::string(sparsecl_message()).empty());
}

TEST_CASE("C solves in double on a device that has none", "[.without-double]") {
    const c_context ctx;
    triplets given(37, 1, SPARSECL_SYMMETRIC);
    check_solves_with_new_values(ctx, given);
    given.draw_values(1);
    matrix a;
    given.make(ctx, a);
    numbers x(37);
    fails(sparsecl_matrix_multiply(a.it, 1, x.data(), x.data()), SPARSECL_DEVICE_ERROR,
          "no double");
}
