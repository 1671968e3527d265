// Any arrays are either refused with one of our errors, or give the matrix that they describe.
// The input is text, with a line each for "rows cols base by_columns", offsets, indices and values.
#include <sparsecl/host/compressed.hpp>

#include <iterator>
#include <map>
#include <sstream>

namespace scl = sparsecl;

namespace {

template <class Number>
std::vector<Number> next_line(std::istream& in) {
    std::string line;
    std::getline(in, line);
    std::istringstream words(line);
    std::vector<Number> numbers;
    for (std::int64_t number = 0; words >> number;) numbers.push_back(static_cast<Number>(number));
    numbers.shrink_to_fit(); // so that the sanitizer sees a read past the end
    return numbers;
}

using entries = std::map<std::pair<std::size_t, std::size_t>, std::int64_t>;

template <class Integer>
entries entries_of(const std::vector<Integer>& offsets, const std::vector<Integer>& indices,
                   const std::vector<std::int32_t>& values, int base = 0, bool by_columns = false) {
    const auto from_zero = [&](Integer n) {
        return static_cast<std::size_t>(n) - static_cast<std::size_t>(base);
    };
    entries all;
    for (std::size_t line = 0; line + 1 < offsets.size(); ++line)
        for (std::size_t k = from_zero(offsets[line]); k < from_zero(offsets[line + 1]); ++k) {
            const std::size_t other = from_zero(indices.at(k));
            all[by_columns ? std::pair(other, line) : std::pair(line, other)] += values.at(k);
        }
    return all;
}

template <class Index>
void require_stored_form(const scl::host_csr<std::int32_t, Index>& a, const entries& expected) {
    if (!scl::detail::validate_csr<Index>(a.rows, a.cols, a.row_offsets, a.columns, a.nnz()) ||
        entries_of(a.row_offsets, a.columns, a.values) != expected)
        std::abort();
}

/// Whether `step` got through without a refusal.
template <class Step>
bool is_taken(Step step) try {
    step();
    return true;
} catch (const scl::error&) {
    return false;
}

template <class Integer, class Index>
void check(const std::string& text) {
    std::istringstream in(text);
    std::vector<std::size_t> head = next_line<std::size_t>(in);
    head.resize(4);
    const auto offsets = next_line<Integer>(in);
    const auto indices = next_line<Integer>(in);
    const auto values = next_line<std::int32_t>(in);
    const int base = static_cast<int>(head[2]);
    const bool by_columns = head[3] != 0;
    if (by_columns && head[0] > 10'000) return; // empty rows, which rightly take memory

    scl::host_csr<std::int32_t, Index> a;
    if (is_taken([&] {
            a = scl::from_compressed<Index>(
                head[0], head[1], offsets, indices, values,
                {base, by_columns ? scl::layout::column_major : scl::layout::row_major});
        }))
        require_stored_form(a, entries_of(offsets, indices, values, base, by_columns));

    if constexpr (std::same_as<Integer, Index>) { // what a csr_matrix does with its arrays
        a = {head[0], head[1], offsets, indices, values};
        if (is_taken([&] {
                if (!scl::detail::validate_csr<Index>(a.rows, a.cols, offsets, indices, a.nnz()))
                    scl::detail::sort_and_merge_rows(a);
            }))
            require_stored_form(a, entries_of(offsets, indices, values));
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    check<std::int32_t, std::int32_t>(text);
    check<std::int64_t, std::int64_t>(text);
    check<std::uint64_t, std::int32_t>(text);
    check<std::int16_t, std::int64_t>(text);
    return 0;
}
