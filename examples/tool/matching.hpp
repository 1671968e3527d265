// Brings large entries to the diagonal, so that a factorisation needs no row exchanges: Olschowka
// and Neumaier's matching of greatest product, with its scaling.
#pragma once

#include <sparsecl/host/host_matrix.hpp>

#include <algorithm>
#include <cmath>
#include <queue>

namespace tool {

/// The cheapest assignment of rows to columns, where an entry costs -log of its magnitude.
class matching {
public:
    template <class Value>
    explicit matching(const sparsecl::host_csr<Value>& a)
        : row_of(a.rows, none), row_price(a.rows), column_price(a.rows), edges_(a.rows),
          column_of_(a.rows, none), distance_(a.rows, HUGE_VAL), reached_from_(a.rows),
          work_left_(static_cast<std::int64_t>(100 * a.nnz() + 1000)) {
        for (std::size_t i = 0, k = 0; i < a.rows; ++i) {
            for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
                if (const double cost = -std::log(std::abs(a.values[k])); std::isfinite(cost))
                    edges_[i].emplace_back(cost, static_cast<std::size_t>(a.columns[k]));
            if (!edges_[i].empty())
                row_price[i] = std::min_element(edges_[i].begin(), edges_[i].end())->first;
        }
        std::vector<std::size_t> unmatched; // some are left if the pattern is singular
        for (std::size_t i = 0; i < a.rows; ++i)
            if (!augment(i)) unmatched.push_back(i);
        for (std::size_t& row : row_of) {
            if (row != none) continue;
            row = unmatched.back();
            unmatched.pop_back();
        }
    }

    /// Along a chain the prices add up, until their exponentials no longer fit.
    void drop_prices_beyond(double bound) {
        const auto is_beyond = [=](double price) { return std::abs(price) > bound; };
        if (std::any_of(row_price.begin(), row_price.end(), is_beyond) ||
            std::any_of(column_price.begin(), column_price.end(), is_beyond))
            row_price = column_price = std::vector<double>(row_of.size());
    }

    /// For each column.
    std::vector<std::size_t> row_of;
    /// With each row and column scaled by exp of its price, matched entries have magnitude 1 and
    /// none has more.
    std::vector<double> row_price;
    std::vector<double> column_price;

private:
    static constexpr std::size_t none = SIZE_MAX;
    /// A cost or a distance, and a column.
    using edge = std::pair<double, std::size_t>;

    /// Dijkstra's search for the cheapest way from a row to a free column.
    bool augment(std::size_t start) {
        std::priority_queue<edge, std::vector<edge>, std::greater<>> open;
        std::vector<std::size_t> touched;
        std::vector<std::size_t> settled;
        edge nearest_free{HUGE_VAL, none};
        const auto leave = [&](std::size_t row, double so_far) {
            for (const auto& [cost, j] : edges_[row]) {
                const double distance =
                    so_far + std::max(cost - row_price[row] - column_price[j], 0.0);
                if (distance >= std::min(distance_[j], nearest_free.first)) continue;
                touched.push_back(j);
                distance_[j] = distance;
                reached_from_[j] = row;
                if (row_of[j] == none)
                    nearest_free = {distance, j};
                else
                    open.emplace(distance, j);
            }
        };
        leave(start, 0);
        while (!open.empty() && open.top().first < nearest_free.first && work_left_ > 0) {
            const auto [distance, j] = open.top();
            open.pop();
            if (distance != distance_[j]) continue;
            settled.push_back(j);
            work_left_ -= static_cast<std::int64_t>(edges_[row_of[j]].size());
            leave(row_of[j], distance);
        }
        const bool is_found = nearest_free.second != none;
        if (is_found) take_path(start, nearest_free, settled);
        for (const std::size_t j : touched) distance_[j] = HUGE_VAL;
        // A search that failed here would fail again, so no later one need go on from these.
        if (!is_found)
            for (const std::size_t j : settled) distance_[j] = -HUGE_VAL;
        return is_found;
    }

    void take_path(std::size_t start, edge end, const std::vector<std::size_t>& settled) {
        row_price[start] += end.first;
        for (const std::size_t j : settled) {
            row_price[row_of[j]] += end.first - distance_[j];
            column_price[j] -= end.first - distance_[j];
        }
        for (std::size_t j = end.second; j != none;) {
            row_of[j] = reached_from_[j];
            j = std::exchange(column_of_[row_of[j]], j);
        }
    }

    std::vector<std::vector<edge>> edges_;
    std::vector<std::size_t> column_of_;
    std::vector<double> distance_;
    std::vector<std::size_t> reached_from_;
    /// Searches can take quadratic time. Once this is spent, rows only take columns that are free.
    std::int64_t work_left_;
};

} // namespace tool
