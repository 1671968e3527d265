// Brings entries in any order into stored form: rows in order, columns sorted, duplicates summed.
#pragma once

#include "validation.hpp"

#include <algorithm>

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

} // namespace sparsecl::detail
