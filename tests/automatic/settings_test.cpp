// Settings as text: how they are read, written and refused.
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/values.hpp"

#include <sparsecl/automatic/check_settings.hpp>

TEST_CASE("settings read alike however they are typed", "[host]") {
    const std::string clean =
        "solver=gmres max-iterations=20 precond=block-ilu precond.reorder=true";
    for (const scl::settings& each :
         {scl::settings(clean),
          scl::settings("precond.reorder  precond=block_ilu\tmax_iterations = 20,solver=GMRES,"),
          scl::settings("\xEF\xBB\xBF# a comment = 1\r\nSolver = \"gmres\" # "
                        "another\r\n\r\nmax-iterations=20\rpreconditioner='block-ilu'"
                        "\npreconditioner.reorder=true\nsolver=gmres"),
          scl::settings(std::map<std::string, std::string>{{"solver", "gmres"},
                                                           {"max_iterations", "20"},
                                                           {"precond", "block-ilu"},
                                                           {"precond.reorder", "True"}}),
          scl::settings{{"solver", "gmres"},
                        {"max-iterations", " 20"},
                        {"precond", "block-ilu"},
                        {"precond.reorder", "true"}}}) {
        CHECK(to_string(each) == clean);
        CHECK_NOTHROW(scl::detail::check_settings(each));
    }
    CHECK(scl::settings("tolerance=1e-3").get("tol") == "1e-3");
    CHECK(scl::detail::method_settings("max-iterations=1e4").count("max-iterations", 0) == 10'000);
}

TEST_CASE("a setting that is unknown, unused or malformed is refused with its cause", "[host]") {
    std::string text;
    std::string message;
    std::tie(text, message) = GENERATE(table<std::string, std::string>(
        {{"; tol=1e-2", "no setting ';'"},
         {"tol=inf", "needs a number"},
         {"solvr=cg", "no setting 'solvr'; the nearest is `solver`"},
         {"solver=gmres restrat=5", "the nearest is `restart`"},
         {"precond=amg precond.sweep=1", "the nearest is `precond.sweeps`"},
         {"precond=amg precnd.sweeps=1", "the nearest is `precond.sweeps`"},
         {"precond=amg sweeps=1", "the nearest is `precond.sweeps`"},
         {"precond=cg precond.precond=amg sweeps=1", "the nearest is `precond.precond.sweeps`"},
         {"solver=cg solver.tol=1", "the nearest is `tol`"},
         {"solver=cg restart=5", "`restart` does not apply to `solver=cg`"},
         {"precond=jacobi precond.shift=1", "`precond.shift` does not apply to `precond=jacobi`"},
         {"precond=amg precond.smoother=jacobi precond.smoother.weight=1", "does not apply"},
         {"precond.shift=1", "`precond.shift` needs `precond`, such as ic0"},
         {"solver=jacobi", "choose from cg, minres"},
         {"solver=lu precond=amg", "`precond` does not apply to `solver=lu`"},
         {"precond=lsqr", "inner solver"},
         {"precond=amg precond.smoother=cg", "must be a preconditioner"},
         {"precond=none mixed", "needs a preconditioner"},
         {"tol=-1", "needs a number"},
         {"tol=1e-8x", "needs a number"},
         {"tol=0,5", "decimal point"},
         {"max-iterations=1.5", "whole number"},
         {"mixed=maybe", "true or false"},
         {"solver=cg solver=gmres", "given twice"},
         {"solver= tol=1", "one value"},
         {"=cg", "no key"},
         {std::string("s\0o\0", 4), "UTF-16"}}));
    INFO(text);
    CHECK_REFUSED(scl::invalid_argument, message, scl::detail::check_settings(text));
}

TEST_CASE("any text is refused or read back the same", "[host]") {
    const std::vector<std::string> pieces{"solver", "precond", "smoother", "tol", "amg", "cg",
                                          ".",      ".",       "=",        "=",   " ",   "#",
                                          "1",      "\n",      "_",        "\xff"};
    test::random random(1);
    std::size_t accepted = 0;
    for (int trial = 0; trial < 5000; ++trial) {
        std::string text;
        for (std::size_t k = random.below(9); k != 0; --k)
            text += pieces[random.below(pieces.size())];
        try {
            scl::detail::check_settings(text);
        } catch (const scl::invalid_argument&) {
            continue;
        }
        ++accepted;
        REQUIRE(scl::settings(to_string(scl::settings(text))) == scl::settings(text));
    }
    CHECK(accepted > 100);
}

TEST_CASE("the manual has the table of keys", "[host][manual]") {
    const std::string page = test::read_text(SPARSECL_SOURCE "/docs/settings.md");
    for (const scl::detail::setting_key& key : scl::detail::setting_keys) {
        const std::string_view takers =
            key.takers == scl::detail::solver_names ? "any solver" : key.takers;
        test::check_contains(
            page, scl::detail::join({"| `", key.name, key.long_name.empty() ? "" : "`, `",
                                     key.long_name, "` | ", takers, " | ", key.meaning,
                                     key.choices.empty() ? "" : "; from ", key.choices, " |"}));
    }
}
