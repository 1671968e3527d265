#include "support/workplace.hpp"

using test::check_contains;

namespace {

/// 1 -> 2 -> 3 -> 1 and 3 -> 4, with a self-loop at 5.
void write_graph(const test::workplace& here) {
    test::write_text(here / "g.mtx", "%%MatrixMarket matrix coordinate real general\n5 5 5\n"
                                     "1 2 2\n2 3 -1\n3 1 4\n3 4 0.5\n5 5 -3\n");
}

} // namespace

TEST_CASE("the tool's graph command numbers vertices from 1", "[tool]") {
    const test::workplace here;
    write_graph(here);
    const auto run = [&](const std::string& words) {
        const test::outcome ran = here.run("sparsecl graph " + words + " g.mtx -o x.mtx");
        CHECK(ran.status == 0);
        return ran.out;
    };
    check_contains(run("bfs"), "reached: 4\ndeepest: 3\n");
    CHECK(here.result<std::int32_t>() == std::vector{0, 1, 2, 3, -1});
    check_contains(run("sssp --source 2"), "farthest: 3\n");
    CHECK(here.result() == std::vector{3., 0., -1., -0.5, HUGE_VAL});
    run("sssp --source=2 --abs --type complex");
    CHECK(here.result() == std::vector{5., 0., 1., 1.5, HUGE_VAL});
    check_contains(run("triangles"), "\ntriangles: 1\n");
    CHECK(here.result<std::int32_t>() == std::vector{1, 1, 1, 0, 0});
    check_contains(run("components"), "\ncomponents: 2\n");
    CHECK(here.result<std::int32_t>() == std::vector{1, 1, 1, 1, 5});
    run("pagerank --damping 0");
    CHECK(here.result() == std::vector(5, 0.2));
    CHECK(here.run("sparsecl graph pagerank g.mtx --max-iterations 2").status == 1);
}

TEST_CASE("the tool's graph command names what it refuses", "[tool]") {
    const test::workplace here;
    write_graph(here);
    for (const auto& [words, cause] : {std::pair("", "needs one of bfs"),
                                       {"dfs g.mtx", "not dfs"},
                                       {"bfs", "MATRIX is missing"},
                                       {"bfs g.mtx --source 0", "numbered from 1"},
                                       {"bfs g.mtx --source 6", "has 5 vertices"},
                                       {"triangles g.mtx --source 1", "unknown option"},
                                       {"sssp g.mtx --source 5", "negative cycle"},
                                       {"sssp g.mtx --type complex", "real weights"}}) {
        const test::outcome ran = here.run(std::string("sparsecl graph ") + words);
        CHECK(ran.status == 2);
        check_contains(ran.err, cause);
    }
}

TEST_CASE("the tool shows a profile if asked", "[tool]") {
    const test::workplace here;
    check_contains(here.run("SPARSECL_PROFILING=1 sparsecl graph bfs a.mtx").err, "  bfs\n");
    CHECK(here.run("python3 -m json.tool sparsecl-profile.json").status == 0);
    CHECK(here.run("SPARSECL_PROFILING=0 sparsecl graph bfs a.mtx").err.empty());
}

TEST_CASE("a path takes the lightest of parallel edges", "[tool]") {
    const test::workplace here;
    test::write_text(here / "g.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 4\n"
                                     "1 2 5\n1 2 3\n2 3 1\n2 3 -2\n");
    CHECK(here.run("sparsecl graph sssp g.mtx -o x.mtx").status == 0);
    CHECK(here.result() == std::vector{0., 3., 1.});
    CHECK(here.run("sparsecl graph sssp g.mtx --abs -o x.mtx").status == 0);
    CHECK(here.result() == std::vector{0., 3., 4.});
}
