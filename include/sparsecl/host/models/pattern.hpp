// What the generators of model problems share: a pattern under construction, and random numbers.
#pragma once

#include "../../core/hash.hpp"
#include "../host_matrix.hpp"
#include "../validation.hpp"

#include <algorithm>

namespace sparsecl::detail::models {

/// A square matrix whose values are still to come.
template <class Value, class Index>
class pattern_builder {
public:
    pattern_builder(std::size_t rows, std::size_t expected_entries) {
        require_index_holds<Index>(rows, "rows");
        require_index_holds<Index>(expected_entries, "entries");
        a_.rows = a_.cols = rows;
        a_.columns.reserve(expected_entries);
        a_.row_offsets.reserve(rows + 1);
    }

    /// Columns may come in any order, and more than once.
    void add(std::size_t column) { a_.columns.push_back(static_cast<Index>(column)); }

    void end_row() {
        const auto first = a_.columns.begin() + a_.row_offsets.back();
        if (!std::is_sorted(first, a_.columns.end())) std::sort(first, a_.columns.end());
        a_.columns.erase(std::unique(first, a_.columns.end()), a_.columns.end());
        require_index_holds<Index>(a_.columns.size(), "entries");
        a_.row_offsets.push_back(static_cast<Index>(a_.columns.size()));
    }

    host_csr<Value, Index> finish() {
        a_.values.resize(a_.columns.size());
        return std::move(a_);
    }

private:
    host_csr<Value, Index> a_;
};

/// The standard's distributions differ between libraries; these numbers do not.
class random_stream {
public:
    explicit random_stream(std::uint64_t seed) : counter_(scramble(seed)) {}

    std::uint64_t bits() { return scramble(counter_++); }
    std::size_t below(std::size_t n) { return bits() % n; }
    /// In [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

private:
    std::uint64_t counter_;
};

/// A number in [0, 1) that belongs to position (i, j).
inline double uniform_at(std::uint64_t seed, std::size_t i, std::size_t j) {
    return random_stream(scramble(scramble(seed) + i) + j).uniform();
}

} // namespace sparsecl::detail::models
