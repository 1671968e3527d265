// What the tool reads, and that it destroys nothing when it writes.
#include "support/workplace.hpp"

using test::check_contains;
using test::outcome;
using test::read_text;
using test::workplace;

namespace {

const std::string banner = "%%MatrixMarket matrix coordinate real general\n";

std::size_t count_files(const workplace& here) {
    return static_cast<std::size_t>(std::distance(test::fs::directory_iterator(here.path()), {}));
}

} // namespace

TEST_CASE("an output that is an input, or cannot be written, is refused before the work",
          "[tool]") {
    const auto [words, message] = GENERATE(
        table<std::string, std::string>({{"solve a.mtx b.mtx -o a.mtx", "same file"},
                                         {"solve a.mtx b.mtx -o ./b.mtx", "same file"},
                                         {"solve a.mtx -o soft", "same file"},
                                         {"solve hard --history a.mtx", "same file"},
                                         {"solve /dev/stdin -o a.mtx <a.mtx", "same file"},
                                         {"solve a.mtx -o x.mtx --history ./x.mtx", "same file"},
                                         {"solve a.mtx -o - --history /dev/stdout", "same file"},
                                         {"solve a.mtx --guess b.mtx --history b.mtx", "same file"},
                                         {"solve a.mtx --null-space b.mtx -o b.mtx", "same file"},
                                         {"spmv a.mtx b.mtx -o b.mtx", "same file"},
                                         {"spgemm poisson2d:2 a.mtx -o a.mtx", "same file"},
                                         {"graph bfs a.mtx -o a.mtx", "same file"},
                                         {"solve a.mtx -o ahead --history x.mtx", "same file"},
                                         {"solve a.mtx -o dangling", "cannot write dangling"},
                                         {"solve a.mtx -o no/x.mtx", "cannot write no/x.mtx"},
                                         {"solve a.mtx --history .", "cannot write ."},
                                         {"solve a.mtx -o x.tar.gz", "archives are only read"},
                                         {"spmv a.mtx -o --transpose", "-o needs a value"}}));
    const workplace here;
    test::write_text(here / "b.mtx", "1\n2\n");
    const std::string matrix = read_text(here / "a.mtx");
    const outcome refused = here.run("ln -s a.mtx soft && ln a.mtx hard && ln -s no/x.mtx dangling "
                                     "&& ln -s x.mtx ahead && sparsecl " +
                                     words);
    INFO(words);
    CHECK((refused.status == 2 && refused.out.empty()));
    check_contains(refused.err, message);
    CHECK((read_text(here / "a.mtx") == matrix && read_text(here / "b.mtx") == "1\n2\n"));
    CHECK(count_files(here) == 8); // with those of the two streams
}

TEST_CASE("a result can go to standard output, whose file keeps its content", "[tool]") {
    const workplace here;
    const std::string result = "%%MatrixMarket matrix array real general\n2 1\n5\n4\n";
    const outcome piped = here.run("sparsecl spmv a.mtx -o - | cat");
    CHECK(piped.out == result);
    check_contains(piped.err, "norm: ");
    for (const std::string name : {"-", "/dev/stdout", "log"}) {
        CHECK(here.run("echo earlier >log && sparsecl spmv a.mtx -o " + name + " >>log").status ==
              0);
        CHECK(read_text(here / "log") == "earlier\n" + result);
    }
    CHECK(!test::fs::exists(here / "-"));
}

TEST_CASE("a command that fails leaves an earlier result as it was", "[tool]") {
    const workplace here;
    test::write_text(here / "nan.mtx", "nan\n1\n");
    for (const std::string words :
         {"solve poisson2d:20 --max-iterations 1", "trsv a.mtx nan.mtx --lower",
          "graph pagerank rmat:4 --max-iterations 1"}) {
        INFO(words);
        const outcome failed = here.run("echo 7 >x.mtx && sparsecl " + words + " -o x.mtx");
        CHECK((failed.status == 1 && here.result() == std::vector{7.}));
        check_contains(failed.out, "not written");
        CHECK(here.run("rm x.mtx && sparsecl " + words + " -o x.mtx").status == 1);
        CHECK(here.result().size() > 1);
    }
}

TEST_CASE("results are compressed as their names say, and read back", "[tool]") {
    const workplace here;
    for (const auto& [ending, magic] : {std::pair<std::string, std::string>("gz", "\x1f\x8b"),
                                        {"bz2", "BZh"},
                                        {"xz", "\xfd\x37zXZ"},
                                        {"zst", "\x28\xb5\x2f\xfd"}}) {
        const std::string name = "y.mtx." + ending;
        CHECK(here.run("sparsecl spmv a.mtx -o " + name).status == 0);
        CHECK(here.run("cat " + name + " | sparsecl spmv a.mtx /dev/stdin -o x.mtx").status == 0);
        CHECK(read_text(here / name).starts_with(magic));
        CHECK(here.result() == std::vector{24., 17.});
    }
    CHECK(here.run("gzip -dc y.mtx.gz >x.mtx").status == 0);
    CHECK(here.result() == std::vector{5., 4.});
}

TEST_CASE("a signal during a write leaves the earlier file, and no other", "[tool]") {
    const workplace here;
    // Compression by xz is slow enough to be interrupted. A background job ignores SIGINT.
    const outcome ended = here.run(
        "echo 7 >c.mtx.xz; sparsecl spgemm mesh3d:20000 mesh3d:20000 -o c.mtx.xz & "
        "until [ -n \"$(find . -name '*.part' -size +0)\" ] || ! kill -0 $!; do sleep 0.01; done; "
        "kill $!; wait $!");
    CHECK(ended.status == 128 + SIGTERM);
    CHECK((read_text(here / "c.mtx.xz") == "7\n" && count_files(here) == 4));
}

TEST_CASE("the tool finds the matrix in an archive", "[tool]") {
    const workplace here;
    REQUIRE(
        here.run("mkdir m && cp a.mtx m/m.mtx && cp a.mtx other.mtx && printf '2\\n1\\n' "
                 ">m/m_b.mtx && "
                 "echo 1 >m/m_nodename.mtx && echo 1 >m/._m.mtx && "
                 "tar czf m.tar.gz m/._m.mtx m/m_nodename.mtx m/m_b.mtx m/m.mtx && "
                 "tar czf b.tgz m/m.mtx m/m_b.mtx && "
                 "cmake -E tar cf a.zip --format=zip a.mtx && cmake -E tar cjf a.tar.bz2 a.mtx && "
                 "tar cf two.tar a.mtx other.mtx && tar cf none.tar m/m_b.mtx")
            .status == 0);
    for (const std::string name : {"m.tar.gz", "a.zip", "a.tar.bz2", "/dev/stdin <a.zip"}) {
        CHECK(here.run("rm -f x.mtx; sparsecl spmv -o x.mtx " + name).status == 0);
        CHECK(here.result() == std::vector{5., 4.});
    }
    CHECK(here.run("sparsecl solve b.tgz b.tgz -o x.mtx").status == 0);
    CHECK((11 * test::eigen(here.result())).isApprox(Eigen::Vector2d(5, 2)));
    check_contains(here.run("sparsecl solve b.tgz --guess b.tgz").err,
                   "whose name fits this input");
    check_contains(here.run("sparsecl spmv two.tar").err, "both 'a.mtx' and 'other.mtx'");
    check_contains(here.run("sparsecl spmv none.tar").err, "whose name fits a matrix");
}

TEST_CASE("a file that is damaged, or no matrix, is refused in plain words", "[tool]") {
    const workplace here;
    for (const std::string name : {"a.mtx.gz", "a.tar.gz"}) {
        REQUIRE(here.run("gzip -kf a.mtx && tar czf a.tar.gz a.mtx").status == 0);
        std::string packed = read_text(here / name);
        packed[packed.size() - 6] ^= 1; // in the checksum
        test::write_text(here / name, packed);
        check_contains(here.run("sparsecl spmv " + name).err, "incorrect data check");
    }
    test::write_text(here / "picture.png", "\x89PNG\r\n\x1a\n");
    const outcome refused = here.run("sparsecl info picture.png");
    CHECK(!test::contains(refused.err, "PNG"));
    for (const char* part : {"not a Matrix Market file", "gzip", "zip archive"})
        check_contains(refused.err, part);
    check_contains(here.run(": >empty.mtx; sparsecl info empty.mtx").err, "the input is empty");
    check_contains(here.run("sparsecl info .").err, "Is a directory");
}

TEST_CASE("the tool takes the b in a matrix's file, unless another is named", "[tool]") {
    const workplace here;
    test::write_text(here / "amgx.mtx", banner + "%%AMGX rhs\n2 2 2\n1 1 2\n2 2 4\n2\n6\n8\n");
    test::write_text(here / "lis.mtx", banner + "2 2 2 1 0\n1 1 2\n2 2 4\n1 6\n2 8\n");
    for (const std::string words : {"solve amgx.mtx", "solve lis.mtx", "trsv lis.mtx --lower"}) {
        check_contains(here.run("sparsecl " + words + " -o x.mtx").out,
                       "b: from the matrix's file");
        CHECK(test::eigen(here.result()).isApprox(Eigen::Vector2d(3, 2)));
    }
    CHECK(here.run("printf '2\\n2\\n' >b.txt; sparsecl solve lis.mtx b.txt -o x.mtx").status == 0);
    CHECK(test::eigen(here.result()).isApprox(Eigen::Vector2d(1, 0.5)));
}

TEST_CASE("solve tells of one triangle under a general banner", "[tool]") {
    const workplace here;
    test::write_text(here / "half.mtx", banner + "2 2 3\n1 1 4\n2 1 1\n2 2 3\n");
    const outcome solved = here.run("sparsecl solve half.mtx");
    check_contains(solved.out, "kind: lower triangular");
    check_contains(solved.out, "must say symmetric");
}
