// One type for matrices, preconditioners, solvers and callables.
#include "support/systems.hpp"

using test::context;
using numbers = std::vector<double>;
using any = scl::any_operator<double>;

namespace {

numbers image(const any& a, const numbers& x, std::size_t rows) {
    scl::vector y(context(), numbers(rows, test::poison<double>()));
    a(scl::vector(context(), x), y);
    return y.to_host();
}

} // namespace

TEST_CASE("an any_operator holds a matrix or a view, and keeps it alive", "[solver]") {
    any whole;
    any turned;
    {
        auto a = test::on_device(test::sparse<double>({{1, 2, 0}, {0, 3, 4}}));
        whole = a;
        turned = scl::transposed(a);
        CHECK(image(turned, {1, 1}, 3) == numbers{1, 5, 4});
        a.set_values(numbers{2, 4, 6, 8});
    }
    CHECK((whole.rows() == 2 && whole.cols() == 3 && turned.rows() == 3));
    CHECK(image(whole, {1, 1, 1}, 2) == numbers{6, 14});
    CHECK(image(turned, {1, 1}, 3) == numbers{2, 10, 8});
    CHECK_REFUSED(scl::dimension_error, "2 x 3", image(whole, {1, 1}, 2));

    scl::vector<double> x(context(), 2);
    CHECK(scl::lsqr(turned, scl::vector<double>(context(), {2, 16, 16}), x).converged());
    CHECK(test::distance(x.to_host(), test::eigen(numbers{1, 2}).eval()) < 1e-7);
}

TEST_CASE("an any_operator applies to blocks, and in place", "[solver]") {
    const auto a = test::on_device(test::sparse<double>({{2, 1}, {0, 4}}));
    const auto apply_to_block = [](const any& m) {
        scl::dense_matrix<double> block(context(), 2, 3, numbers{2, 4, 6, 4, 8, 0});
        m(block, block);
        return block.to_host().values;
    };
    CHECK(apply_to_block(a) == numbers{8, 16, 12, 16, 32, 0});
    CHECK(apply_to_block(scl::jacobi(a)) == numbers{1, 2, 3, 1, 2, 0});
    CHECK(apply_to_block(scl::ilu0(a)) == numbers{0.5, 1, 3, 1, 2, 0});
    CHECK(apply_to_block(scl::jacobi(scl::cast<float>(a))) == numbers{1, 2, 3, 1, 2, 0});
    // It owns a callable that can only be moved, and gives it zeros to add to.
    CHECK(apply_to_block([own = a.clone()](const auto& x, auto& y) {
              scl::multiply(1, own, x, 1, y);
          }) == numbers{8, 16, 12, 16, 32, 0});
}

TEST_CASE("solvers do with an any_operator just what they do with what it holds", "[solver]") {
    const auto a = test::on_device(test::hermitian<double>("mesh3d:300"));
    const numbers b = test::random(1).values<double>(a.rows());
    const auto check_alike = [&](const auto& solver, const auto& m) {
        const auto direct = test::solve(solver, a, b, m);
        const auto held = test::solve(solver, any(a), b, any(m));
        CHECK((direct.converged() && held.iterations == direct.iterations && held.x == direct.x));
    };
    check_alike(scl::cg, scl::jacobi(a));
    check_alike(scl::cg, scl::amg(a));
    check_alike(scl::gmres, scl::ilu0(a));
    CHECK(test::solve(scl::cg, a, b, any()).x == test::solve(scl::cg, a, b).x);

    scl::vector<double> x(context(), b);
    CHECK_REFUSED(scl::invalid_argument, "empty", scl::cg(any(), x, x));
    CHECK_REFUSED(scl::invalid_argument, "needs a preconditioner", scl::refine(a, x, x, any()));
    CHECK_REFUSED(scl::invalid_argument, "operator_pair",
                  scl::lsqr(any([](const auto&, auto&) {}), x, x));
    CHECK(x.to_host() == b);
}

TEST_CASE("a refresh of an any_operator changes nothing else", "[solver]") {
    auto a = test::on_device(test::sparse<double>({{2, 1}, {0, 4}}));
    auto doubled = scl::add(a, a);
    any m = scl::ilu0(a);
    const any before = m;
    m.refresh(doubled);
    CHECK(image(m, {4, 8}, 2) == numbers{0.5, 1});
    CHECK(image(before, {4, 8}, 2) == numbers{1, 2});

    m = scl::jacobi(scl::cast<float>(a));
    m.refresh(doubled);
    CHECK(image(m, {4, 8}, 2) == numbers{1, 1});
    m = a;
    m.refresh(doubled);
    CHECK(image(m, {1, 1}, 2) == numbers{6, 8});
    CHECK(a.to_host().values == numbers{2, 1, 4});

    m = before;
    doubled.set_values(numbers{0, 1, 1});
    CHECK_THROWS_AS(m.refresh(doubled), scl::pivot_error);
    CHECK_REFUSED(scl::invalid_argument, "same pattern", m.refresh(scl::transpose(a)));
    CHECK_REFUSED(scl::invalid_argument, "index type",
                  m.refresh(test::on_device(test::sparse<double, std::int64_t>({{2, 1}, {0, 4}}))));
    CHECK(image(m, {4, 8}, 2) == numbers{1, 2});
    m = [](const auto&, auto&) {};
    CHECK_REFUSED(scl::invalid_argument, "cannot be refreshed", m.refresh(a));
    CHECK_REFUSED(scl::invalid_argument, "callable", m.rows());
}

TEST_CASE("a class that derives from a preconditioner keeps its own call", "[solver]") {
    struct negated : scl::jacobi<double> {
        using jacobi::jacobi;
        void operator()(const scl::vector<double>& r, scl::vector<double>& z) const {
            jacobi::operator()(r, z);
            scl::axpby(-1, z.clone(), 0, z);
        }
    };
    const auto a = test::on_device(test::sparse<double>({{2, 0}, {0, 4}}));
    const negated m(a);
    CHECK(image(m, {2, 8}, 2) == numbers{-1, -2});
    scl::vector<double> x(context(), 2);
    scl::smooth(a, scl::vector<double>(context(), {2, 8}), x, m);
    CHECK(x.to_host() == numbers{-1, -2});
}
