// The pivots that a factorisation took, read back when some of them were small.
#pragma once

#include "factors.hpp"

namespace sparsecl::detail {

class pivot_record {
public:
    /// Waits.
    explicit pivot_record(const numeric_factors& factors)
        : sizes_(factors.pivot_sizes.to_host<float>()), limit_(factors.limits.tiny),
          pivots_(factors.plan->pivots), is_lu_(factors.plan->kind().sides() == 2) {
        const vertex_list row_at = inverse_of(factors.plan->pivot_of_row.to_host<vertex>());
        const vertex_list column_at = inverse_of(factors.plan->pivot_of_column.to_host<vertex>());
        const vertex_list places = factors.pivot_places.to_host<vertex>();
        for (std::size_t k = 0; k < sizes_.size(); ++k) {
            rows_.push_back(row_at[places[2 * k]]);
            columns_.push_back(column_at[places[2 * k + 1]]);
            failed += has_failed(k) ? 1U : 0U;
        }
    }

    /// How many were replaced or left out, or overflowed.
    std::size_t failed = 0;

    [[nodiscard]] double least_size() const {
        return *std::min_element(sizes_.begin(), sizes_.end());
    }

    /// That of the first pivot that failed, or else of the smallest.
    [[nodiscard]] vertex worst_row() const {
        for (std::size_t k = 0; k < sizes_.size(); ++k)
            if (has_failed(k)) return rows_[k];
        const auto least = std::min_element(sizes_.begin(), sizes_.end());
        return rows_[static_cast<std::size_t>(least - sizes_.begin())];
    }

    /// The same pivots in the same order, but with the failed ones at the end. Those are sorted by
    /// what remains of their rows and columns. Among many that stand for null vectors, the few that
    /// only lack a partner then share a block, in which pivoting finds it.
    [[nodiscard]] pivot_choice
    with_failures_delayed(const std::vector<double>& remaining_rows,
                          const std::vector<double>& remaining_columns) const {
        const auto key = [&](vertex k) {
            return has_failed(k)
                       ? std::max(remaining_rows[rows_[k]], remaining_columns[columns_[k]])
                       : -1;
        };
        pivot_choice next = pivots_;
        next.partners = is_lu_ ? column_of_each_row() : pairs();
        next.order = first_numbers(sizes_.size());
        std::stable_sort(next.order.begin(), next.order.end(),
                         [&](vertex k, vertex other) { return key(k) < key(other); });
        for (vertex& k : next.order) k = is_lu_ ? columns_[k] : rows_[k];
        return next;
    }

    /// In LU, whether an odd number of exchanges brings them to the diagonal.
    [[nodiscard]] bool is_odd() const {
        vertex_list column_of = column_of_each_row();
        bool odd = false;
        for (vertex i = 0; i < column_of.size(); ++i)
            for (; column_of[i] != i; odd = !odd) std::swap(column_of[i], column_of[column_of[i]]);
        return odd;
    }

private:
    [[nodiscard]] bool has_failed(std::size_t k) const {
        return !(sizes_[k] > static_cast<float>(limit_) && std::isfinite(sizes_[k]));
    }

    [[nodiscard]] vertex_list column_of_each_row() const {
        vertex_list column_of(rows_.size());
        for (std::size_t k = 0; k < rows_.size(); ++k) column_of[rows_[k]] = columns_[k];
        return column_of;
    }

    /// In a symmetric matrix, the first half of a 2 x 2 pivot has the second as its column. Any
    /// other pivot has itself, which swaps nothing.
    [[nodiscard]] vertex_list pairs() const {
        vertex_list partners = first_numbers(rows_.size());
        for (std::size_t k = 0; k < rows_.size(); ++k)
            std::swap(partners[rows_[k]], partners[columns_[k]]);
        return partners;
    }

    /// In the order of elimination.
    std::vector<float> sizes_;
    vertex_list rows_;
    vertex_list columns_;
    double limit_;
    pivot_choice pivots_;
    bool is_lu_;
};

} // namespace sparsecl::detail
