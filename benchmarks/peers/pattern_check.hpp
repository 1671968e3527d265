// Compares patterns through a checksum of each row's columns, which needs no copy of a product's.
#pragma once

#include "peers.hpp"

namespace bench {

/// A row's checksum is the sum of these, so a missing, extra or repeated column changes it.
inline std::uint64_t column_hash(std::size_t column) {
    const std::uint64_t mixed = (column + 1) * 0x9e3779b97f4a7c15U;
    return (mixed ^ mixed >> 29U) * 0xbf58476d1ce4e5b9U;
}

template <class Index>
row_checksums checksums_of(const std::vector<Index>& row_offsets,
                           const std::vector<Index>& columns) {
    row_checksums sums(row_offsets.size() - 1);
    for_each_row(sums.size(), [&](std::size_t i) {
        for (Index k = row_offsets[i]; k < row_offsets[i + 1]; ++k)
            sums[i] += column_hash(static_cast<std::size_t>(columns[static_cast<std::size_t>(k)]));
    });
    return sums;
}

/// Of A B, in which an entry that cancels stays.
template <class Value>
row_checksums checksums_of(const factors<Value>& given) {
    const problem<Value>& a = given.a;
    const problem<Value>& b = given.b;
    row_checksums sums(a.rows);
    in_ranges(a.rows, [&](std::size_t begin, std::size_t end) {
        std::vector<std::size_t> latest_row(b.cols, a.rows);
        for (std::size_t i = begin; i < end; ++i)
            for (std::size_t k = a.begin(i); k < a.begin(i + 1); ++k) {
                const std::size_t last = b.begin(a.column(k) + 1);
                for (std::size_t at = b.begin(a.column(k)); at < last; ++at)
                    if (std::exchange(latest_row[b.column(at)], i) != i)
                        sums[i] += column_hash(b.column(at));
            }
    });
    return sums;
}

} // namespace bench
