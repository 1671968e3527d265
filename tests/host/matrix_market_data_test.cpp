// The reader on other projects' test files, against what their index says SciPy read.
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/values.hpp"

using test::complex_double;

namespace {

std::vector<std::vector<std::string>> read_index(const test::fs::path& folder) {
    std::vector<std::vector<std::string>> rows;
    std::ifstream in(folder / "index.tsv");
    for (std::string line; std::getline(in, line);) {
        std::istringstream fields(line);
        rows.emplace_back();
        for (std::string field; std::getline(fields, field, '\t');) rows.back().push_back(field);
    }
    rows.erase(rows.begin());
    REQUIRE(rows.size() > 40);
    return rows;
}

/// `reading` is like "reads: coo 3x3 float64 stored=5 sum=90.0", or "... sum=(90+3j)".
void check_against_scipy(const scl::host_csr<complex_double>& a, const std::string& reading) {
    test::check_contains(reading,
                         " " + std::to_string(a.rows) + "x" + std::to_string(a.cols) + " ");
    const std::string sum =
        reading.substr(reading.find_first_not_of('(', reading.find("sum=") + 4));
    std::size_t end = 0;
    const double real = std::stod(sum, &end);
    const complex_double expected(real, sum.ends_with("j)") ? std::stod(sum.substr(end)) : 0);
    complex_double total = 0;
    double magnitude = 0;
    for (const complex_double value : a.values) {
        total += value;
        magnitude += std::abs(value);
    }
    if (std::isnan(real))
        CHECK(std::isnan(total.real()));
    else if (magnitude < 0x1p62)
        CHECK(std::abs(total - expected) <= 1e-12 * magnitude); // beyond, SciPy's sum wraps
}

} // namespace

TEST_CASE("valid files load and invalid ones are refused with their line", "[data][host]") {
    const test::fs::path folder = test::data_folder() / "matrix-market";
    for (const auto& row : read_index(folder)) {
        INFO(row[0]);
        const auto read = [&] { return scl::read_matrix_market<complex_double>(folder / row[0]); };
        if (row[0].starts_with("invalid/")) {
            CHECK_REFUSED(scl::parse_error, ".mtx, line ", read());
            continue;
        }
        const auto a = read();
        if (row[4].starts_with("reads:")) check_against_scipy(a, row[4]);
        if (const auto name = row[0].substr(0, row[0].size() - 4) + "_general.mtx";
            test::fs::exists(folder / name))
            CHECK(a == scl::read_matrix_market<complex_double>(folder / name));
    }
}

TEST_CASE("real matrices load with the shapes in their index", "[data][host]") {
    for (const auto& row : read_index(test::data_folder() / "matrices")) {
        INFO(row[0]);
        const auto a = test::read_gzipped<complex_double>(test::real_matrix_path(row[0]));
        CHECK(a.rows == std::stoul(row[1]));
        CHECK(a.cols == std::stoul(row[2]));
        CHECK(a.nnz() == std::stoul(row[3]));
    }
}
