// Seeded changes to a square matrix, which show whether speed depends on its exact shape.
#pragma once

#include "peers/row_order.hpp"

#include <sparsecl/host/model_problems.hpp>

namespace bench {

enum class variation { none, shuffled, renumbered, perturbed };

/// The rows in a random order, and with `columns_too` the columns in the same one.
inline sparsecl::host_csr<double> shuffled(const sparsecl::host_csr<double>& a, bool columns_too) {
    sparsecl::detail::models::random_stream random(11);
    std::vector<std::size_t> place(a.rows);
    std::iota(place.begin(), place.end(), 0);
    for (std::size_t i = a.rows; i > 1; --i) std::swap(place[i - 1], place[random.below(i)]);
    const problem<double> given{a.rows, a.cols, a.row_offsets, a.columns, a.values, a.values};
    auto [row_offsets, columns, values] = row_order(std::move(place)).applied(given, columns_too);
    return {a.rows, a.cols, std::move(row_offsets), std::move(columns), std::move(values)};
}

/// Couples 1% of the rows in random pairs. That changes their diagonals and adds an entry to each,
/// and keeps symmetry and dominance.
inline sparsecl::host_csr<double> perturbed(const sparsecl::host_csr<double>& a) {
    sparsecl::detail::models::random_stream random(13);
    std::vector<sparsecl::detail::triplet<double, std::int32_t>> entries;
    entries.reserve(a.nnz() + a.rows / 50);
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            entries.push_back({static_cast<std::int32_t>(i), a.columns[k], a.values[k]});
    for (std::size_t pair = 0; pair < a.rows / 200; ++pair) {
        const auto i = static_cast<std::int32_t>(random.below(a.rows));
        const auto j = static_cast<std::int32_t>(random.below(a.rows));
        const double weight = 0.5 + random.uniform();
        entries.insert(entries.end(),
                       {{i, i, weight}, {j, j, weight}, {i, j, -weight}, {j, i, -weight}});
    }
    return sparsecl::detail::assemble(a.rows, a.cols, entries);
}

inline sparsecl::host_csr<double> varied(sparsecl::host_csr<double> a, variation how) {
    if (how == variation::none) return a;
    return how == variation::perturbed ? perturbed(a) : shuffled(a, how == variation::renumbered);
}

/// What follows the matrix's name.
inline const char* suffix_of(variation how) {
    return std::array{"", "+shuffled", "+renumbered", "+perturbed"}[static_cast<std::size_t>(how)];
}

} // namespace bench
