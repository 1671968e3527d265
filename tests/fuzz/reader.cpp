// Any bytes are either refused with one of our errors, or give a matrix that reads back the same.
#include <sparsecl/host/matrix_market.hpp>

#include <sstream>

namespace scl = sparsecl;

namespace {

/// Compares texts, in which NaN equals NaN.
template <class Read>
void check_round_trip(const std::string& text, Read read) {
    const auto rewritten = [&](const std::string& from) {
        std::istringstream in(from);
        std::ostringstream out;
        scl::write_matrix_market(out, read(in)); // validates it
        return out.str();
    };
    std::string first;
    try {
        first = rewritten(text);
    } catch (const scl::parse_error&) {
        return;
    } catch (const scl::overflow_error&) {
        return;
    }
    if (rewritten(first) != first) std::abort();
}

/// Shapes that are allowed but large would only slow the search.
bool is_slow(const std::string& text) try {
    using namespace scl::detail;
    std::istringstream in(text);
    matrix_market::line_reader lines(in, "");
    const matrix_market::header h = matrix_market::read_header(lines);
    const auto is_large = [](std::size_t count) { return count > 10'000 && count < 200'000'000; };
    return is_large(h.rows) || is_large(h.cols) || is_large(saturating_product(h.rows, h.cols));
} catch (const scl::parse_error&) {
    return false;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    if (is_slow(text)) return 0;
    using std::istream;
    check_round_trip(text, [](istream& in) { return scl::read_matrix_market<float>(in); });
    check_round_trip(text, [](istream& in) { return scl::read_matrix_market<std::int32_t>(in); });
    check_round_trip(text, [](istream& in) {
        return scl::read_matrix_market<std::complex<double>, std::int64_t>(in);
    });
    check_round_trip(text, [](istream& in) { return scl::read_matrix_market_dense<double>(in); });
    check_round_trip(text,
                     [](istream& in) { return scl::read_matrix_market_vector<std::int64_t>(in); });
    return 0;
}
