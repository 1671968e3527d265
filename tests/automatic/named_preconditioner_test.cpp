// A preconditioner that settings name.
#include "support/systems.hpp"

using test::context;

TEST_CASE("a named preconditioner is the one that its class makes", "[solver]") {
    const auto a = test::on_device(scl::model_problem<double>("fem3dof:5"));
    const scl::vector r(context(), test::random(3).values<double>(a.rows()));
    const auto image = [&](const auto& m) {
        scl::vector<double> z(context(), a.rows());
        m(r, z);
        return z.to_host();
    };
    scl::any_operator<double> m = scl::named_preconditioner(a, "precond=ssor precond.weight=1.2");
    CHECK(image(m) == image(scl::ssor(a, {.weight = 1.2})));
    CHECK(image(scl::named_preconditioner(a, "precond=amg")) ==
          image(scl::amg(a, {.block_size = 3})));

    auto doubled = a.clone();
    scl::scale_rows(scl::vector(context(), std::vector(a.rows(), 2.0)), doubled);
    m.refresh(doubled);
    CHECK(image(m) == image(scl::ssor(doubled, {.weight = 1.2})));

    for (const auto& [given, cause] : {std::pair("", "must name"),
                                       {"precond=none", "must name"},
                                       {"precond=amg tol=1e-3", "not 'tol'"},
                                       {"precond=amg precond.sweps=1", "`precond.sweeps`"}}) {
        const auto make = [&, text = given] { (void)scl::named_preconditioner(a, text); };
        test::check_contains(test::message_of<scl::invalid_argument>(make), cause);
    }
}
