// Describes a host matrix: its row lengths and a text spy plot.
#pragma once

#include <sparsecl/host/host_matrix.hpp>

#include <algorithm>
#include <ostream>

namespace tool {

/// Calls visit(i, j, value) for each entry.
template <class Value, class Visit>
void for_each_entry(const sparsecl::host_csr<Value>& a, Visit visit) {
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            visit(i, static_cast<std::size_t>(a.columns[k]), a.values[k]);
}

template <class Value>
void print_row_lengths(std::ostream& out, const sparsecl::host_csr<Value>& a) {
    if (a.rows == 0) return;
    std::vector<std::int32_t> lengths(a.rows);
    for (std::size_t i = 0; i < a.rows; ++i) lengths[i] = a.row_offsets[i + 1] - a.row_offsets[i];
    const auto [shortest, longest] = std::minmax_element(lengths.begin(), lengths.end());
    out << "row lengths: " << *shortest << " to " << *longest << ", mean "
        << static_cast<double>(a.nnz()) / static_cast<double>(a.rows) << ", "
        << std::count(lengths.begin(), lengths.end(), 0) << " empty\n";
}

/// A darker character stands for more entries.
template <class Value>
void print_spy_plot(std::ostream& out, const sparsecl::host_csr<Value>& a) {
    constexpr std::string_view shades = " .:+#";
    const std::size_t height = std::min<std::size_t>(a.rows, 24);
    const std::size_t width = std::min<std::size_t>(a.cols, 48);
    std::vector<std::size_t> counts(height * width);
    std::size_t most = 1;
    for_each_entry(a, [&](std::size_t i, std::size_t j, Value) {
        most = std::max(most, ++counts[i * height / a.rows * width + j * width / a.cols]);
    });
    const std::string border = "+" + std::string(width, '-') + "+\n";
    out << border;
    for (std::size_t i = 0; i < height; ++i) {
        out << '|';
        for (std::size_t j = 0; j < width; ++j)
            out << shades[(counts[i * width + j] * (shades.size() - 1) + most - 1) / most];
        out << "|\n";
    }
    out << border;
}

} // namespace tool
