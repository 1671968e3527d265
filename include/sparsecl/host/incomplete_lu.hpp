// The factorisations whose pattern only shows row by row: that of ILU(k), and all of ILUT.
#pragma once

#include "../core/text.hpp"
#include "host_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <span>

namespace sparsecl::detail {

/// A row under elimination, whose columns before the diagonal come out in order while it fills in.
template <class Entry>
class working_row {
public:
    explicit working_row(std::size_t size) : entries_(size), owners_(size, SIZE_MAX) {}

    void start(std::size_t row) {
        row_ = row;
        upper.clear();
    }

    /// Adds the column with the entry `fresh` if the row lacks it.
    Entry& at(std::size_t column, Entry fresh = {}) {
        if (std::exchange(owners_[column], row_) != row_) {
            entries_[column] = fresh;
            if (column < row_) lower_.push(column);
            if (column > row_) upper.push_back(column);
        }
        return entries_[column];
    }

    /// The diagonal's column comes last.
    std::size_t next_lower() {
        if (lower_.empty()) return row_;
        const std::size_t column = lower_.top();
        lower_.pop();
        return column;
    }

    /// The columns after the diagonal, in any order.
    std::vector<std::size_t> upper;

private:
    std::size_t row_ = 0;
    std::vector<Entry> entries_;
    std::vector<std::size_t> owners_;
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> lower_;
};

/// Combined factors that grow by a row at a time.
template <class Entry, class Index>
struct growing_factors {
    explicit growing_factors(std::size_t size) : row(size) { all.rows = all.cols = size; }

    /// Starts the next row as that of `a`.
    void start(const host_csr<Entry, Index>& a, std::size_t i) {
        row.start(i);
        lower.clear();
        for (std::size_t k = offset(a, i); k < offset(a, i + 1); ++k)
            row.at(column(a, k)) = a.values[k];
    }

    /// Calls visit(column, entry) for row k of U, after its diagonal.
    template <class Visit>
    void for_each_upper(std::size_t k, Visit visit) const {
        for (std::size_t at = diagonals[k] + 1; at < offset(all, k + 1); ++at)
            visit(column(all, at), all.values[at]);
    }

    /// Keeps the columns in `lower` and `row.upper`, and the diagonal.
    void finish(std::size_t i) {
        diagonals.push_back(all.nnz() + lower.size());
        lower.push_back(i);
        for (std::vector<std::size_t>* part : {&lower, &row.upper}) {
            std::sort(part->begin(), part->end());
            for (const std::size_t j : *part) {
                all.columns.push_back(static_cast<Index>(j));
                all.values.push_back(row.at(j));
            }
        }

        all.row_offsets.push_back(static_cast<Index>(all.nnz()));
    }

    host_csr<Entry, Index> all;
    std::vector<std::size_t> diagonals;
    working_row<Entry> row;
    std::vector<std::size_t> lower;

private:
    static std::size_t offset(const host_csr<Entry, Index>& a, std::size_t i) {
        return static_cast<std::size_t>(a.row_offsets[i]);
    }
    static std::size_t column(const host_csr<Entry, Index>& a, std::size_t k) {
        return static_cast<std::size_t>(a.columns[k]);
    }
};

/// The entries whose level of fill is at most `most`, with that level. Those of `a` have level 0.
template <class Index>
host_csr<Index, Index> levels_of_fill(host_csr<Index, Index> a, std::size_t most) {
    std::fill(a.values.begin(), a.values.end(), 0);
    growing_factors<Index, Index> factors(a.rows);
    for (std::size_t i = 0; i < a.rows; ++i) {
        factors.start(a, i);
        for (std::size_t k = 0; (k = factors.row.next_lower()) != i;) {
            factors.lower.push_back(k);
            const auto own = static_cast<std::size_t>(factors.row.at(k));
            if (own >= most) continue;
            factors.for_each_upper(k, [&](std::size_t j, Index other) {
                const std::size_t level = own + static_cast<std::size_t>(other) + 1;
                if (level > most) return;
                Index& kept = factors.row.at(j, static_cast<Index>(level));
                kept = std::min(kept, static_cast<Index>(level));
            });
        }
        factors.finish(i);
    }
    return std::move(factors.all);
}

/// ILUT of a matrix with a full diagonal. Calls fail(row), which throws, if a row is not finite or
/// its pivot is zero.
template <class Value, class Index, class Fail>
host_csr<Value, Index> threshold_factors(const host_csr<Value, Index>& a, double tolerance,
                                         std::size_t fill, Fail fail) {
    growing_factors<Value, Index> factors(a.rows);
    working_row<Value>& row = factors.row;
    for (std::size_t i = 0; i < a.rows; ++i) {
        const auto size_of = [&](std::size_t j) {
            const double size = std::abs(row.at(j));
            if (!std::isfinite(size)) fail(i);
            return size;
        };
        const auto keep_largest = [&](std::vector<std::size_t>& part, std::size_t had) {
            const std::size_t kept = std::min(part.size(), had + std::min(fill, a.rows));
            std::sort(part.begin(), part.end(), [&](std::size_t p, std::size_t q) {
                return std::pair(size_of(p), p) > std::pair(size_of(q), q);
            });
            part.resize(kept);
        };
        factors.start(a, i);
        const std::span given(a.values.data() + a.row_offsets[i],
                              a.values.data() + a.row_offsets[i + 1]);
        const std::size_t had_upper = row.upper.size();
        double least = 0;
        for (const Value& value : given) least = std::max(least, tolerance * std::abs(value));

        // Entries of L are judged before the division by their pivots, so that scaling A changes
        // nothing.
        const auto multiplier = [&](std::size_t k) {
            return row.at(k) / factors.all.values[factors.diagonals[k]];
        };
        for (std::size_t k = 0; (k = row.next_lower()) != i;) {
            if (size_of(k) < least) continue;
            factors.lower.push_back(k);
            factors.for_each_upper(
                k, [&, l = multiplier(k)](std::size_t j, Value u) { row.at(j) -= l * u; });
        }
        std::erase_if(row.upper, [&](std::size_t j) { return size_of(j) < least; });
        keep_largest(factors.lower, given.size() - had_upper - 1);
        keep_largest(row.upper, had_upper);
        for (const std::size_t k : factors.lower) row.at(k) = multiplier(k);
        if (size_of(i) == 0) fail(i);
        factors.finish(i);
    }
    return std::move(factors.all);
}

} // namespace sparsecl::detail
