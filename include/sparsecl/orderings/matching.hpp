// Brings large entries to the diagonal, so that a factorisation needs no row exchanges: the
// matching of greatest product, with its scaling (Olschowka and Neumaier, "A new pivoting strategy
// for Gaussian elimination", 1996; it is MC64's). It is found on the host.
#pragma once

#include "../formats/wide_copy.hpp"
#include "../operations/cast.hpp"

#include <cfloat>
#include <optional>
#include <span>

namespace sparsecl::detail {

/// The cheapest assignment of rows to columns, where an entry costs -log of its magnitude.
class matching {
public:
    /// Any `first_prices` of the columns lead to the same cost, but good ones lead there sooner.
    explicit matching(const wide_csr<double>& a, std::vector<double> first_prices = {})
        : row_of(a.rows, none), row_price(a.rows), column_price(std::move(first_prices)),
          column_of_(a.rows, none), distance_(a.rows, HUGE_VAL), reached_from_(a.rows),
          work_left_(static_cast<std::int64_t>(100 * a.nnz() + 10'000'000)) {
        column_price.resize(a.rows);
        edges_.reserve(a.nnz());
        for (std::size_t i = 0, k = 0; i < a.rows; ++i) {
            double least = HUGE_VAL;
            for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
                if (const double cost = -std::log(std::abs(a.values[k])); std::isfinite(cost)) {
                    edges_.emplace_back(cost, static_cast<std::size_t>(a.columns[k]));
                    least = std::min(least, cost - column_price[edges_.back().second]);
                }
            first_edge_.push_back(edges_.size());
            if (std::isfinite(least)) row_price[i] = least;
        }
        std::vector<std::size_t> unmatched; // some are left if the pattern is singular
        for (std::size_t i = 0; i < a.rows; ++i) {
            if (augment(i)) continue;
            unmatched.push_back(i);
            if (!dependent_row && (work_left_ > 0 || edges_of(i).empty())) dependent_row = i;
        }
        for (std::size_t& row : row_of) {
            if (row != none) continue;
            row = unmatched.back();
            unmatched.pop_back();
        }
    }

    /// Columns in unlike units make the searches long and the scales poor. Then they start again
    /// from the prices that fit the costs best (Curtis and Reid, "On the automatic scaling of
    /// matrices for Gaussian elimination", 1972).
    static matching in_any_units(const wide_csr<double>& a) {
        matching first(a);
        const auto [least, most] = std::ranges::minmax(first.column_price);
        if (first.work_left_ > 0 && most - least < -std::log(DBL_EPSILON)) return first;
        return matching(a, first.least_squares_prices());
    }

    /// Takes a common part out of the rows' prices and into the columns', so that both lie around
    /// 0.
    void centre_prices() {
        const auto middle = [](const std::vector<double>& prices) {
            const auto [least, most] = std::minmax_element(prices.begin(), prices.end());
            return (*least + *most) / 2;
        };
        const double common = (middle(row_price) - middle(column_price)) / 2;
        for (double& price : row_price) price -= common;
        for (double& price : column_price) price += common;
    }

    /// Along a chain the prices add up, until their exponentials no longer fit.
    void drop_prices_beyond(double bound) {
        const auto is_beyond = [=](double price) { return std::abs(price) > bound; };
        if (std::any_of(row_price.begin(), row_price.end(), is_beyond) ||
            std::any_of(column_price.begin(), column_price.end(), is_beyond))
            row_price = column_price = std::vector<double>(row_of.size());
    }

    /// A row that shows the pattern to be singular, whatever values its entries have.
    std::optional<std::size_t> dependent_row;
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

    [[nodiscard]] std::span<const edge> edges_of(std::size_t row) const {
        return {edges_.data() + first_edge_[row], edges_.data() + first_edge_[row + 1]};
    }

    /// For the columns, by some sweeps of Gauss and Seidel.
    [[nodiscard]] std::vector<double> least_squares_prices() const {
        constexpr int sweeps = 20;
        std::vector<double> prices(row_of.size());
        std::vector<double> lengths(prices.size());
        for (const auto& [cost, j] : edges_) ++lengths[j];
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            std::vector<double> next(prices.size());
            for (std::size_t i = 0; i < prices.size(); ++i) {
                double own = 0;
                for (const auto& [cost, j] : edges_of(i))
                    own += (cost - prices[j]) / static_cast<double>(edges_of(i).size());
                for (const auto& [cost, j] : edges_of(i)) next[j] += (cost - own) / lengths[j];
            }
            prices = std::move(next);
        }
        return prices;
    }

    /// Dijkstra's search for the cheapest way from a row to a free column.
    bool augment(std::size_t start) {
        open_.clear();
        touched_.clear();
        settled_.clear();
        edge nearest_free{HUGE_VAL, none};
        const auto leave = [&](std::size_t row, double so_far) {
            for (const auto& [cost, j] : edges_of(row)) {
                const double distance =
                    so_far + std::max(cost - row_price[row] - column_price[j], 0.0);
                if (distance >= std::min(distance_[j], nearest_free.first)) continue;
                touched_.push_back(j);
                distance_[j] = distance;
                reached_from_[j] = row;
                if (row_of[j] == none) {
                    nearest_free = {distance, j};
                } else {
                    open_.emplace_back(distance, j);
                    std::push_heap(open_.begin(), open_.end(), std::greater<>());
                }
            }
        };
        leave(start, 0);
        while (!open_.empty() && open_.front().first < nearest_free.first && work_left_ > 0) {
            const auto [distance, j] = open_.front();
            std::pop_heap(open_.begin(), open_.end(), std::greater<>());
            open_.pop_back();
            if (distance != distance_[j]) continue;
            settled_.push_back(j);
            work_left_ -= static_cast<std::int64_t>(edges_of(row_of[j]).size());
            leave(row_of[j], distance);
        }
        const bool is_found = nearest_free.second != none;
        if (is_found) take_path(start, nearest_free);
        for (const std::size_t j : touched_) distance_[j] = HUGE_VAL;
        // A search that failed here would fail again, so no later one need go on from these.
        if (!is_found)
            for (const std::size_t j : settled_) distance_[j] = -HUGE_VAL;
        return is_found;
    }

    void take_path(std::size_t start, edge end) {
        row_price[start] += end.first;
        for (const std::size_t j : settled_) {
            row_price[row_of[j]] += end.first - distance_[j];
            column_price[j] -= end.first - distance_[j];
        }
        for (std::size_t j = end.second; j != none;) {
            row_of[j] = reached_from_[j];
            j = std::exchange(column_of_[row_of[j]], j);
        }
    }

    std::vector<edge> edges_;
    std::vector<std::size_t> first_edge_{0};
    std::vector<std::size_t> column_of_;
    std::vector<double> distance_;
    std::vector<std::size_t> reached_from_;
    /// The columns that one search has in its heap, has reached, and has gone on from.
    std::vector<edge> open_;
    std::vector<std::size_t> touched_;
    std::vector<std::size_t> settled_;
    /// Searches can take quadratic time. Once this is spent, rows only take columns that are free.
    std::int64_t work_left_;
};

/// A host copy with the magnitudes of complex values. Real ones keep their signs. Waits.
inline wide_csr<double> magnitudes_on_host(const csr_arrays& a) {
    if (!a.values.type().is_complex()) return widened<double>(a);
    auto given = widened<std::complex<double>>(a);
    wide_csr<double> sizes{
        given.rows, given.cols, std::move(given.row_offsets), std::move(given.columns), {}};
    for (const std::complex<double> value : given.values) sizes.values.push_back(std::abs(value));
    return sizes;
}

/// A third of the type's range each for a row's scale, a column's and the entry itself.
inline double largest_price(type_tag value) {
    return std::log(value.needs_fp64() ? DBL_MAX : FLT_MAX) / 3;
}

/// Row i of the matched matrix is row `rows[i]` of diag(row_scales) A diag(column_scales).
struct scaled_matching {
    /// For a square matrix. Waits.
    explicit scaled_matching(const csr_arrays& a) {
        const context& ctx = a.pattern.owner();
        const type_tag real = a.values.type().real_part();
        matching best(magnitudes_on_host(a));
        best.drop_prices_beyond(largest_price(real));
        rows = narrowed(ctx, a.pattern.index(),
                        std::vector<std::int64_t>(best.row_of.begin(), best.row_of.end()));
        const auto scales = [&](std::vector<double> prices) {
            for (double& price : prices) price = std::exp(price);
            return cast_copy(strided::whole(narrowed(ctx, real, prices)), a.values.type());
        };
        row_scales = scales(std::move(best.row_price));
        column_scales = scales(std::move(best.column_price));
    }

    buffer rows;
    buffer row_scales;
    buffer column_scales;
};

} // namespace sparsecl::detail
