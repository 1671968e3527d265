// Another order for a matrix's rows, and for the vectors that go with them.
#pragma once

#include "peers.hpp"

#include <numeric>

namespace bench {

class row_order {
public:
    /// Leaves vectors as they are.
    row_order() = default;
    /// Row i moves to places[i].
    explicit row_order(std::vector<std::size_t> places) : places_(std::move(places)) {}

    /// The longest rows first, within each window of so many.
    template <class Value>
    static row_order by_length(const problem<Value>& a, std::size_t window) {
        std::vector<std::size_t> rows(a.rows);
        std::iota(rows.begin(), rows.end(), 0);
        for (std::size_t top = 0; top < a.rows; top += window)
            std::stable_sort(rows.data() + top, rows.data() + std::min(top + window, a.rows),
                             [&](auto i, auto j) { return a.length(i) > a.length(j); });
        std::vector<std::size_t> places(a.rows);
        for (std::size_t i = 0; i < a.rows; ++i) places[rows[i]] = i;
        return row_order(std::move(places));
    }

    [[nodiscard]] bool is_given() const { return places_.empty(); }

    template <class Value>
    [[nodiscard]] std::vector<Value> applied(const std::vector<Value>& v) const {
        std::vector<Value> moved = v;
        for (std::size_t i = 0; i < places_.size(); ++i) moved[places_[i]] = v[i];
        return moved;
    }

    template <class Value>
    [[nodiscard]] std::vector<Value> undone(const std::vector<Value>& moved) const {
        std::vector<Value> v = moved;
        for (std::size_t i = 0; i < places_.size(); ++i) v[i] = moved[places_[i]];
        return v;
    }

    /// With `columns_too`, it renumbers the unknowns alike.
    template <class Value>
    [[nodiscard]] csr_arrays<Value> applied(const problem<Value>& a, bool columns_too) const {
        csr_arrays<Value> moved{std::vector<std::int32_t>(a.rows + 1), a.columns, a.values};
        for (std::size_t i = 0; i < a.rows; ++i)
            moved.row_offsets[places_[i] + 1] = static_cast<std::int32_t>(a.length(i));
        std::partial_sum(moved.row_offsets.begin(), moved.row_offsets.end(),
                         moved.row_offsets.begin());
        in_ranges(a.rows, [&](std::size_t begin, std::size_t end) {
            std::vector<std::pair<std::size_t, Value>> row;
            for (std::size_t i = begin; i < end; ++i) {
                row.clear();
                for (std::size_t k = a.begin(i); k < a.begin(i + 1); ++k)
                    row.emplace_back(columns_too ? places_[a.column(k)] : a.column(k), a.values[k]);
                std::sort(row.begin(), row.end());
                auto k = static_cast<std::size_t>(moved.row_offsets[places_[i]]);
                for (const auto& [column, value] : row) {
                    moved.columns[k] = static_cast<std::int32_t>(column);
                    moved.values[k++] = value;
                }
            }
        });
        return moved;
    }

private:
    std::vector<std::size_t> places_;
};

} // namespace bench
