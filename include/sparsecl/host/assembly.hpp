// Brings entries in any order into stored form: rows in order, columns sorted, duplicates summed.
#pragma once

#include "host_matrix.hpp"
#include "validation.hpp"

#include <algorithm>
#include <cmath>

namespace sparsecl::detail {

/// sum += term. Returns false, leaving sum alone, if an integer would overflow.
template <numeric_value Value>
bool accumulate(Value& sum, Value term) {
    if constexpr (std::integral<Value>) {
        using limits = std::numeric_limits<Value>;
        if (term > 0 ? sum > limits::max() - term : sum < limits::min() - term) return false;
    }
    sum += term;
    return true;
}

[[noreturn]] inline void fail_duplicate_sum(std::size_t row, std::size_t column) {
    fail<overflow_error>({"the duplicates at row ", row, ", column ", column,
                          " (counted from 0) sum to more than the value type holds"});
}

template <class Value, class Index>
struct triplet {
    Index row;
    Index column;
    Value value;
};

/// Sorts each row of valid CSR arrays and sums its duplicates in the order they were given.
template <class Value, class Index>
SPARSECL_NOINLINE void sort_and_merge_rows(host_csr<Value, Index>& a) {
    using entry = triplet<Value, Index>; // with its place in the row where the row would be
    std::vector<entry> row;
    std::size_t kept = 0;
    for (std::size_t i = 0, k = 0; i < a.rows; ++i) {
        row.clear();
        bool sorted = true;
        for (Index place = 0; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++place, ++k) {
            sorted = sorted && (place == 0 || a.columns[k - 1] <= a.columns[k]);
            row.push_back({place, a.columns[k], a.values[k]});
        }
        if (!sorted)
            std::sort(row.begin(), row.end(), [](const entry& p, const entry& q) {
                return p.column != q.column ? p.column < q.column : p.row < q.row;
            });
        const std::size_t first = kept;
        for (const entry& e : row) {
            if (kept == first || a.columns[kept - 1] != e.column) {
                a.columns[kept] = e.column;
                a.values[kept++] = e.value;
            } else if (!accumulate(a.values[kept - 1], e.value)) {
                fail_duplicate_sum(i, static_cast<std::size_t>(e.column));
            }
        }
        a.row_offsets[i + 1] = static_cast<Index>(kept);
    }
    a.columns.erase(a.columns.begin() + static_cast<std::ptrdiff_t>(kept), a.columns.end());
    a.values.erase(a.values.begin() + static_cast<std::ptrdiff_t>(kept), a.values.end());
}

/// The same on a copy.
template <class Value, class Index>
host_csr<Value, Index> sorted_copy(std::size_t rows, std::size_t cols,
                                   std::span<const Index> row_offsets,
                                   std::span<const Index> columns, std::span<const Value> values) {
    host_csr<Value, Index> a{rows,
                             cols,
                             {row_offsets.begin(), row_offsets.end()},
                             {columns.begin(), columns.end()},
                             {values.begin(), values.end()}};
    sort_and_merge_rows(a);
    return a;
}

/// CSR from triplets that lie inside the matrix, by a counting sort on the rows.
template <class Value, class Index>
SPARSECL_NOINLINE host_csr<Value, Index>
assemble(std::size_t rows, std::size_t cols, const std::vector<triplet<Value, Index>>& triplets) {
    require_index_holds<Index>(triplets.size(), "entries");
    host_csr<Value, Index> a{rows, cols, std::vector<Index>(rows + 1),
                             std::vector<Index>(triplets.size()),
                             std::vector<Value>(triplets.size())};
    // Slot i + 1 holds row i's length, then its start, and after the scatter its end.
    Index* const cursor = a.row_offsets.data() + 1;
    for (const auto& t : triplets) ++cursor[t.row];
    Index start = 0;
    for (std::size_t i = 0; i < rows; ++i) {
        const Index length = cursor[i];
        cursor[i] = start;
        start += length;
    }
    for (const auto& t : triplets) {
        const auto k = static_cast<std::size_t>(cursor[t.row]++);
        a.columns[k] = t.column;
        a.values[k] = t.value;
    }
    sort_and_merge_rows(a);
    return a;
}

/// The place of an entry that a matrix in stored form has.
template <class Value, class Index>
Index place_of(const host_csr<Value, Index>& a, std::size_t row, Index column) {
    const Index* const columns = a.columns.data();
    return static_cast<Index>(
        std::lower_bound(columns + a.row_offsets[row], columns + a.row_offsets[row + 1], column) -
        columns);
}

/// As assemble(), but of duplicates it keeps the least, or the one of least magnitude. NaN stays.
template <class Value, class Index>
host_csr<Value, Index> assemble_least(std::size_t rows, std::size_t cols,
                                      const std::vector<triplet<Value, Index>>& triplets,
                                      bool by_magnitude) {
    if (is_complex<Value> && !by_magnitude)
        fail<invalid_argument>({"complex values have no least; take the least magnitude"});
    const auto rank = [&](Value value) {
        const std::complex<double> number(static_cast<double>(std::real(value)),
                                          static_cast<double>(std::imag(value)));
        return std::isnan(std::abs(number)) ? -HUGE_VAL
               : by_magnitude               ? std::abs(number)
                                            : number.real();
    };
    std::vector<triplet<Value, Index>> positions = triplets;
    for (auto& position : positions) position.value = {};
    host_csr<Value, Index> a = assemble(rows, cols, positions);
    std::vector<bool> is_set(a.nnz());
    for (const auto& t : triplets) {
        const auto k =
            static_cast<std::size_t>(place_of(a, static_cast<std::size_t>(t.row), t.column));
        if (!is_set[k] || rank(t.value) < rank(a.values[k])) a.values[k] = t.value;
        is_set[k] = true;
    }
    return a;
}

/// As assemble(), for triplets whose order their user knows. Sets given_places unless that order is
/// the stored one.
template <class Value, class Index>
host_csr<Value, Index> assemble_given(std::size_t rows, std::size_t cols,
                                      const std::vector<triplet<Value, Index>>& triplets) {
    host_csr<Value, Index> a = assemble(rows, cols, triplets);
    const auto is_out_of_order = [](const auto& first, const auto& next) {
        return std::pair(first.row, first.column) >= std::pair(next.row, next.column);
    };
    if (std::adjacent_find(triplets.begin(), triplets.end(), is_out_of_order) == triplets.end())
        return a;
    a.given_places.reserve(triplets.size());
    for (const auto& t : triplets)
        a.given_places.push_back(place_of(a, static_cast<std::size_t>(t.row), t.column));
    return a;
}

} // namespace sparsecl::detail
