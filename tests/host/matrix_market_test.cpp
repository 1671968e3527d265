#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/values.hpp"

#include <bit>

using test::complex_double;
using test::sparse;
using namespace std::string_literals;

#include <sys/resource.h>

#include <csignal>

namespace {

const std::string real_banner = "%%MatrixMarket matrix coordinate real general\n";

template <class Value = double, class Index = std::int32_t>
scl::host_csr<Value, Index> parse(const std::string& text) {
    std::istringstream in(text);
    return scl::read_matrix_market<Value, Index>(in);
}

template <class Value = double>
scl::host_csr<Value> parse_kind(const std::string& kind, const std::string& rest) {
    return parse<Value>("%%MatrixMarket matrix " + kind + "\n" + rest);
}

/// Cannot seek, like a pipe.
struct pipe_buffer : std::streambuf {
    explicit pipe_buffer(std::string& text) {
        setg(text.data(), text.data(), text.data() + text.size());
    }
};

template <class Value>
bool same_bits(const std::vector<Value>& a, const std::vector<Value>& b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(Value)) == 0;
}

template <class Real>
std::vector<Real> awkward_reals() {
    using limits = std::numeric_limits<Real>;
    std::vector<Real> all{limits::max(),      limits::lowest(), limits::min(), limits::denorm_min(),
                          limits::infinity(), -Real{},          Real{1} / 3,   Real{1} / 10};
    std::mt19937_64 engine(3);
    using bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
    while (all.size() < 2000)
        if (const auto number = std::bit_cast<Real>(static_cast<bits>(engine()));
            !std::isnan(number))
            all.push_back(number);
    return all;
}

template <class Value>
std::vector<Value> awkward_values() {
    if constexpr (std::integral<Value>) {
        return {std::numeric_limits<Value>::max(), std::numeric_limits<Value>::min(), 0, -1};
    } else if constexpr (scl::detail::is_complex<Value>) {
        const auto parts = awkward_reals<typename Value::value_type>();
        std::vector<Value> all;
        for (std::size_t i = 0; i < parts.size(); ++i)
            all.emplace_back(parts[i], parts[parts.size() - 1 - i]);
        return all;
    } else {
        return awkward_reals<Value>();
    }
}

/// While it lives, writes fail after a file's first 100 bytes.
class full_disk {
public:
    full_disk() {
        getrlimit(RLIMIT_FSIZE, &old_);
        const rlimit little{100, old_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &little);
    }
    full_disk(const full_disk&) = delete;
    full_disk& operator=(const full_disk&) = delete;
    ~full_disk() {
        setrlimit(RLIMIT_FSIZE, &old_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    rlimit old_{};
    void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

} // namespace

TEST_CASE("files as people save and type them give the same matrix", "[host]") {
    const std::string text =
        GENERATE(as<std::string>{}, real_banner + "2 3 2\n1 3 1.5\n2 1 -20\n",
                 real_banner + "2 3 2\n1 3 1.5\n2 1 -20",
                 "%%MatrixMarket matrix coordinate real general\r\n% note\r\n2 3 2\r\n1 3 1.5\r\n2 "
                 "1 -20\r\n",
                 "%%MatrixMarket matrix coordinate real general\r2 3 2\r1 3 1.5\r2 1 -20\r",
                 "\xEF\xBB\xBF" + real_banner + "2 3 2\n1 3 1.5\n2 1 -20\n",
                 "%%MATRIXMARKET Matrix COORDINATE Double General \n2 3 2\n1 3 1.5\n2 1 -2E1\n",
                 "\n  " + real_banner + "\n\t2\t3\t2\t\n\n  1\t3  1.5 \n \n2 1 -20.\n\n\n",
                 real_banner + "+2 +3 +2\n+1 +3 +1.5\n02 01 -.2e+2\n",
                 real_banner + "2 3 2\n1 3 1.5D+00\n2 1 -0.2d2\n",
                 real_banner + "2 3 2 % sizes\n% between\n2 1 -20 % last\n1 3 15d-1%first\n% end",
                 real_banner + "2 3 3\n1 3 1\n2 1 -20\n1 3 0.5\n",
                 "%%MatrixMarket matrix coordinate general\n2 3 2\n1 3 1.5\n2 1 -20\n",
                 "%%MatrixMarket matrix coordinate real\n2 3 2\n1 3 1.5\n2 1 -20\n",
                 real_banner + "%%AMGX base0\n2 3 2\n0 2 1.5\n1 0 -20\n",
                 "%%MatrixMarket matrix array real general\n2 3\n0\n-20\n0\n0\n1.5\n0\n");
    INFO(text);
    CHECK(parse(text) == sparse<double>({{0, 0, 1.5}, {-20, 0, 0}}));
}

TEST_CASE("symmetries are expanded", "[host]") {
    CHECK(parse_kind("coordinate real symmetric", "2 2 2\n1 1 1\n2 2 2\n") ==
          sparse<double>({{1, 0}, {0, 2}}));
    CHECK(parse_kind("coordinate pattern symmetric", "2 2 1\n2 1\n") ==
          sparse<double>({{0, 1}, {1, 0}}));
    CHECK(parse_kind("coordinate integer symmetric", "3 3 2\n2 1 4\n1 3 5\n") ==
          sparse<double>({{0, 4, 5}, {4, 0, 0}, {5, 0, 0}}));
    CHECK(parse_kind("array real symmetric", "2 2\n1\n2\n3\n") == sparse<double>({{1, 2}, {2, 3}}));
    CHECK(parse_kind<int>("array integer skew-symmetric", "3 3\n1\n2\n3\n") ==
          sparse<int>({{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}));
    CHECK(parse_kind<complex_double>("coordinate complex hermitian", "2 2 1\n2 1 3 4\n") ==
          sparse<complex_double>({{0, {3, -4}}, {{3, 4}, 0}}));
    CHECK(parse_kind<complex_double>("coordinate complex symmetric", "2 2 1\n2 1 3 4\n") ==
          sparse<complex_double>({{0, {3, 4}}, {{3, 4}, 0}}));
    CHECK_REFUSED(scl::parse_error, "line 4: the banner has a symmetry, yet both triangles",
                  parse_kind("coordinate real symmetric", "2 2 2\n2 1 4\n1 2 4\n"));
}

TEST_CASE("stored zeros stay, and values convert only where they fit", "[host]") {
    CHECK(parse(real_banner + "1 2 2\n1 1 0\n1 2 1e-400\n").values == std::vector{0.0, 0.0});
    CHECK(parse<float>(real_banner + "1 1 1\n1 1 1e-60\n").values == std::vector{0.0F});
    for (const std::string& tiny :
         {"-1D-99999999999999999999"s, "0." + std::string(400, '0') + "1e+9"})
        CHECK(parse_kind("coordinate real general", "1 1 1\n1 1 " + tiny).values ==
              std::vector{0.0});
    CHECK_REFUSED(scl::parse_error, "range of double",
                  parse(real_banner + "1 1 1\n1 1 1" + std::string(400, '0') + "e-9"));
    CHECK(parse<int>(real_banner + "1 1 1\n1 1 3.0e1\n").values == std::vector{30});
    CHECK_REFUSED(scl::parse_error, "range of float",
                  parse<float>(real_banner + "1 1 1\n1 1 1e60\n"));
    CHECK_REFUSED(scl::parse_error, "no exact integer",
                  parse<int>(real_banner + "1 1 1\n1 1 1.5\n"));
    CHECK_REFUSED(scl::parse_error, "32-bit", parse<int>(real_banner + "1 1 1\n1 1 2147483648\n"));
    CHECK_REFUSED(scl::overflow_error, "duplicates",
                  parse<int>(real_banner + "1 1 2\n1 1 2147483647\n1 1 1\n"));
    CHECK_REFUSED(scl::parse_error, "mirror image",
                  parse_kind<int>("array integer skew-symmetric", "2 2\n-2147483648\n"));
    CHECK_REFUSED(scl::parse_error, "complex type",
                  parse_kind("array complex general", "1 1\n1 2\n"));
}

TEST_CASE("a refusal names the line and the cause", "[host]") {
    const auto [rest, message] = GENERATE(table<std::string, std::string>(
        {{"2 2 1\n0 1 1\n", "line 3: the row is 0, outside 1 to 2"},
         {"2 2 1\r\n\r\n1 3 1\r\n", "line 4: the column is 3"},
         {"2 2 2\n1 1 1\n", "line 4: the input ends after 1 of its 2"},
         {"2 2 1\n1 1 1\n2 2 1\n", "line 4: there is more than the 1"},
         {"x\n", "line 2: the number of rows must be an integer, not 'x'"},
         {"2 2 1\n1 1 1,5\n", "line 3: a value must be a number, not '1,5'"},
         {"2 2 1\n1 1 +-1\n", "line 3: a value must be a number"},
         {"2 2 1\n1 1\n1\n", "line 3: the line ends where a value"},
         {"2 2 1\n1 1 1 1\n", "line 3: unexpected '1'"},
         {"2 2 1\n1.5 1 1\n", "line 3: the row must be an integer"},
         {"2 2 2000000000\n1 1 1\n", "line 2: the size line promises 2000000000 entries"},
         {"2 3000000000 1\n1 1 1\n", "line 2: the size 3000000000 is more than 32-bit indices"},
         {"2000000000 2 1\n1 1 1\n", "line 2: 2000000000 rows are too many"},
         {"2 2000000000 1\n1 1 1\n", "line 2: 2000000000 columns are too many"},
         {"%" + std::string(1U << 20U, 'x') + "\n1 1 0\n", "line 2: the line is longer than"}}));
    const std::string text = real_banner + rest;
    CHECK_REFUSED(scl::parse_error, message, parse(text));
}

TEST_CASE("inputs that are no Matrix Market file are refused", "[host]") {
    const test::temporary_folder folder;
    CHECK_REFUSED(scl::parse_error, "empty", parse(""));
    CHECK_REFUSED(scl::parse_error, "uncompressed", parse("\x1f\x8b\x08"));
    for (const std::string& bytes :
         {"secret\n"s, "1\n2\n"s, "secret" + std::string(3U << 20U, 'x')}) {
        const std::string message = test::message_of<scl::parse_error>([&] { parse(bytes); });
        CHECK((test::contains(message, "not a Matrix Market file") &&
               !test::contains(message, "secret")));
    }
    CHECK_REFUSED(scl::parse_error, "square", parse_kind("coordinate real symmetric", "2 3 0\n"));
    CHECK_REFUSED(scl::io_error, "cannot open",
                  scl::read_matrix_market<double>(folder / "none.mtx"));
    CHECK_REFUSED(scl::io_error, "directory", scl::read_matrix_market<double>(folder.path()));
}

TEST_CASE("a pipe's promises are not taken on trust", "[host]") {
    std::string text = real_banner + "9 9 900000000000\n";
    for (int i = 0; i < 300'000; ++i) text += "1 1 1\r\n";
    pipe_buffer buffer(text);
    std::istream in(&buffer);
    CHECK_REFUSED(scl::parse_error, "line 300003: the input ends after 300000",
                  scl::read_matrix_market<double, std::int64_t>(in));
}

TEST_CASE("vectors are one column or one row, in any format", "[host]") {
    const auto read = [](const std::string& text) {
        std::istringstream in("%%MatrixMarket " + text);
        return scl::read_matrix_market_vector<double>(in);
    };
    const std::vector<double> expected{4, 0, 6};
    CHECK(read("matrix array real general\n3 1\n4\n0\n6\n") == expected);
    CHECK(read("matrix coordinate integer general\n1 3 2\n1 3 6\n1 1 4\n") == expected);
    CHECK(read("vector array real general\n3\n4\n0\n6\n") == expected);
    CHECK(read("vector coordinate real general\n3 3\n3 1\n1 4\n3 5\n") == expected);
    CHECK(read("matrix array unsigned-integer general\n3\n4\n0\n6\n") == expected);
    CHECK(read("vector array real general\n3 1\n4\n0\n6\n") == expected);
    CHECK(read("vector coordinate real general\n3\n1 4\n2 0\n3 6\n") == expected);
    CHECK_REFUSED(scl::parse_error, "not 2 x 2", read("matrix coordinate real general\n2 2 0\n"));
}

TEST_CASE("a vector may be bare numbers, one a line", "[host]") {
    const auto read = [](const std::string& text) {
        std::istringstream in(text);
        return scl::read_matrix_market_vector<double>(in);
    };
    CHECK(read("4\n0\n6") == std::vector{4., 0., 6.});
    CHECK(read("\xEF\xBB\xBF# load\r\n +4.0D0 \r\n\r\n# next\r\n-6e0\r\n") == std::vector{4., -6.});
    CHECK_REFUSED(scl::parse_error, "line 2: unexpected '1'", read("4\n2 1\n"));
    CHECK_REFUSED(scl::parse_error, "not a Matrix Market file", read("1 4\n2 1\n"));
}

TEST_CASE("a right side may follow the entries, as AmgX and Lis write it", "[host]") {
    const auto read = [](const std::string& rest) {
        std::istringstream in(real_banner + rest);
        return scl::read_matrix_market_system<double>(in);
    };
    const std::string entries = "1 1 2\n2 2 3\n";
    for (const std::string& rest :
         {"%%AMGX rhs\n2 2 2\n" + entries + "2\n0.5\n7\n",
          "% note\n%%NVAMG 1 1 sorted rhs solution\n2 2 2\n" + entries + "2\n0.5\n7\n2\n0\n0\n",
          "2 2 2 1 0\n" + entries + "1 0.5\n2 7\n",
          "2 2 2 1 1\n" + entries + "2 7\n1 0.5\n1 0\n2 0\n"}) {
        INFO(rest);
        const auto [a, b] = read(rest);
        CHECK((a == sparse<double>({{2, 0}, {0, 3}}) && b == std::vector{0.5, 7.}));
        CHECK(parse<int>(real_banner + rest) == sparse<int>({{2, 0}, {0, 3}}));
    }
    CHECK(read("2 2 2 0 0\n" + entries).b.empty());
    CHECK_REFUSED(scl::parse_error, "1 of the 2 elements of b",
                  read("2 2 2 1 0\n" + entries + "1 4\n"));
    CHECK_REFUSED(scl::parse_error, "given twice", read("2 2 2 1 0\n" + entries + "1 4\n1 4\n"));
    CHECK_REFUSED(scl::parse_error, "b has 3 elements",
                  read("%%AMGX rhs\n2 2 2\n" + entries + "3\n"));
    CHECK_REFUSED(scl::parse_error, "separate diagonal", read("%%AMGX diagonal\n2 2 0\n1\n1\n"));
}

TEST_CASE("of duplicates, a reader can keep the least", "[host]") {
    const auto read = [](scl::duplicates rule) {
        std::istringstream in(real_banner + "1 2 4\n1 2 5\n1 1 9\n1 2 -7\n1 2 3\n");
        return scl::read_matrix_market<double>(in, rule).values;
    };
    CHECK(read(scl::duplicates::sum) == std::vector{9., 1.});
    CHECK(read(scl::duplicates::least) == std::vector{9., -7.});
    CHECK(read(scl::duplicates::least_magnitude) == std::vector{9., 3.});
}

TEMPLATE_LIST_TEST_CASE("what is written reads back to the same bits", "[host]", test::all_values) {
    const std::vector<TestType> values = awkward_values<TestType>();
    const test::temporary_folder folder;
    scl::write_matrix_market(folder / "x.mtx", values);
    CHECK(same_bits(scl::read_matrix_market_vector<TestType>(folder / "x.mtx"), values));

    auto a = test::random(1).matrix<TestType, std::int64_t>({0, values.size() - 1, 0, 1}, 5000);
    a.values = values;
    scl::write_matrix_market(folder / "a.mtx", a);
    const auto back = scl::read_matrix_market<TestType, std::int64_t>(folder / "a.mtx");
    CHECK((back == a && same_bits(back.values, values)));
}

TEST_CASE("writing ignores the locale, and dense matrices go out by columns", "[host]") {
    struct german : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };
    std::stringstream text;
    text.imbue(std::locale(text.getloc(), new german));
    scl::write_matrix_market(text, scl::host_dense<double>{2, 2, {1234.5, 2, 3, 4}});
    CHECK(text.str() == "%%MatrixMarket matrix array real general\n2 2\n1234.5\n3\n2\n4\n");
    const auto back = scl::read_matrix_market_dense<double>(text);
    CHECK((back(0, 0) == 1234.5 && back(0, 1) == 2 && back(1, 0) == 3));
}

TEST_CASE("writing through a link keeps the link", "[host]") {
    const test::temporary_folder folder;
    test::write_text(folder / "a.mtx", "earlier");
    test::fs::create_symlink("a.mtx", folder / "link");
    scl::write_matrix_market(folder / "link", std::vector{2.0});
    CHECK(scl::read_matrix_market_vector<double>(folder / "a.mtx") == std::vector{2.0});
    CHECK(test::fs::is_symlink(folder / "link"));

    const scl::host_csr<double> broken{1, 1, {0, 1}, {5}, {1}};
    CHECK_REFUSED(scl::invalid_argument, "column 5",
                  scl::write_matrix_market(folder / "link", broken));
    CHECK(scl::read_matrix_market_vector<double>(folder / "a.mtx") == std::vector{2.0});
}

TEST_CASE("the file behind a redirected stream keeps its content", "[host]") {
    const test::temporary_folder folder;
    test::write_text(folder / "log", "earlier\n");
    std::FILE* const stream = std::fopen((folder / "log").c_str(), "a");
    test::fs::create_symlink("/dev/fd/" + std::to_string(fileno(stream)), folder / "stdout");
    scl::write_matrix_market(folder / "stdout", std::vector{2.0});
    std::fclose(stream);
    CHECK(test::read_text(folder / "log") ==
          "earlier\n%%MatrixMarket matrix array real general\n1 1\n2\n");
}

TEST_CASE("a file may have the longest name", "[host]") {
    const test::temporary_folder folder;
    const test::fs::path path = folder / std::string(255, 'n');
    scl::write_matrix_market(path, std::vector{2.0});
    CHECK(scl::read_matrix_market_vector<double>(path) == std::vector{2.0});
}

TEST_CASE("a failed write is an error and leaves the earlier file whole", "[host]") {
    const test::temporary_folder folder;
    test::write_text(folder / "a.mtx", "earlier");
    const scl::host_csr<double> broken{1, 1, {0, 1}, {5}, {1}};
    CHECK_REFUSED(scl::invalid_argument, "column 5",
                  scl::write_matrix_market(folder / "a.mtx", broken));
    for (const std::size_t size : {300U, 300'000U}) { // within the stream's buffer, and beyond
        const full_disk full;
        const auto write = [&] {
            scl::write_matrix_market(folder / "a.mtx", std::vector(size, 0.5));
        };
        CHECK_REFUSED(scl::io_error, "File too large", write());
    }
    CHECK_REFUSED(scl::io_error, "No space",
                  scl::write_matrix_market("/dev/full", std::vector{1.0}));
    CHECK(test::read_text(folder / "a.mtx") == "earlier");
    CHECK(std::distance(test::fs::directory_iterator(folder.path()), {}) == 1);
    CHECK_REFUSED(scl::io_error, "cannot write",
                  scl::write_matrix_market(folder / "no" / "x.mtx", std::vector{1.0}));
    std::ofstream unopened;
    unopened.exceptions(std::ios::badbit);
    CHECK_REFUSED(scl::io_error, "stream", scl::write_matrix_market(unopened, std::vector{1.0}));
    std::ostream closed(nullptr);
    CHECK_REFUSED(scl::io_error, "stream", scl::write_matrix_market(closed, std::vector{1.0}));
}
