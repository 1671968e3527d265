// Brings large entries to the diagonal, so that a factorisation needs no row exchanges: the
// matching of greatest product, with its scaling (Olschowka and Neumaier, "A new pivoting strategy
// for Gaussian elimination", 1996; it is MC64's). It is found on the host.
#pragma once

#include "../formats/wide_copy.hpp"
#include "../operations/cast.hpp"

#include <cfloat>
#include <queue>

namespace sparsecl::detail {

/// The cheapest assignment of rows to columns, where an entry costs -log of its magnitude.
class matching {
public:
    explicit matching(const wide_csr<double>& a)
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

/// Row i of the matched matrix is row `rows[i]` of diag(row_scales) A diag(column_scales).
struct scaled_matching {
    /// For a square matrix. Waits.
    explicit scaled_matching(const csr_arrays& a) {
        const context& ctx = a.pattern.owner();
        const type_tag real = a.values.type().real_part();
        matching best(magnitudes_of(a));
        // A third of the type's range each for a row's scale, a column's and the entry itself.
        best.drop_prices_beyond(std::log(real.needs_fp64() ? DBL_MAX : FLT_MAX) / 3);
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

private:
    /// Or the values themselves, if they are real.
    static wide_csr<double> magnitudes_of(const csr_arrays& a) {
        if (!a.values.type().is_complex()) return widened<double>(a);
        auto given = widened<std::complex<double>>(a);
        wide_csr<double> sizes{
            given.rows, given.cols, std::move(given.row_offsets), std::move(given.columns), {}};
        for (const std::complex<double> value : given.values)
            sizes.values.push_back(std::abs(value));
        return sizes;
    }
};

} // namespace sparsecl::detail
