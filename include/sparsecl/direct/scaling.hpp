// Chooses the entries that are to be the pivots, and scales the matrix so that they are near 1.
// Pivoting only looks within small blocks, so large entries must be there beforehand.
#pragma once

#include "../opencl/profiling.hpp"
#include "../orderings/device_graph.hpp"
#include "../orderings/matching.hpp"

#include SPARSECL_KERNELS(direct/scaling.cl)

namespace sparsecl::detail {

inline program_key scaling_program(type_tag value) {
    return {{kernels::direct_scaling}, value};
}

/// Exponents of two. A symmetric matrix has one buffer for both.
struct binary_scales {
    buffer rows;
    buffer columns;

    static binary_scales none(const csr_pattern& a) {
        const buffer zeros = buffer::recycled(a.owner(), vertex_tag, a.rows);
        zeros.set_to_zero();
        return {zeros, zeros};
    }

    [[nodiscard]] binary_scales transposed() const { return {columns, rows}; }

    /// Fills SCALES of kernels/direct/scaled.cl.
    void pass_to(kernel_call& call) const {
        call.pass(rows);
        call.pass(columns);
    }
};

struct scaled_norms {
    /// Waits.
    scaled_norms(const csr_arrays& a, const binary_scales& scales)
        : levelling(buffer::recycled(a.pattern.owner(), vertex_tag, a.pattern.rows)) {
        const context& ctx = a.pattern.owner();
        const buffer partials = make_partials(ctx, a.values.type(), 4);
        const std::size_t groups = groups_for(ctx, a.pattern.rows * tuning_of(ctx).lanes);
        launch(ctx, scaling_program(a.values.type()), "measure_rows", groups, a, scales, levelling,
               partials);
        const real_totals found = read_real_totals(partials, groups, reduction::maximum);
        plain = found[0];
        scaled = found[1];
        largest_entry = found[2];
        has_zero_on_diagonal = found[3] != 0;
    }

    /// Scales for the rows that give each a norm between 1 and 2.
    buffer levelling;
    /// Infinity norms.
    double plain;
    double scaled;
    /// Of the scaled matrix.
    double largest_entry;
    bool has_zero_on_diagonal;
};

/// For each row, the column of its intended pivot.
class pivot_choice {
public:
    /// The diagonal.
    pivot_choice(const csr_pattern& a, bool is_symmetric)
        : is_symmetric_(is_symmetric), start_(binary_scales::none(a)) {}

    /// By the matching of greatest product. In a symmetric matrix, its cycles fall into the pairs
    /// that become 2 x 2 pivots (Duff and Pralet, "Strategies for scaling and pivoting for sparse
    /// symmetric indefinite problems", 2005). Waits.
    static pivot_choice matched(const csr_arrays& a, bool is_symmetric) {
        const context& ctx = a.pattern.owner();
        const profile_scope scope(ctx, "matching");
        const wide_csr<double> sizes = magnitudes_on_host(a);
        matching best = matching::in_any_units(sizes);
        best.centre_prices();
        best.drop_prices_beyond(largest_price(a.values.type()));
        const vertex_list row_of(best.row_of.begin(), best.row_of.end());
        if (is_symmetric)
            for (std::size_t i = 0; i < row_of.size(); ++i)
                best.row_price[i] = (best.row_price[i] + best.column_price[i]) / 2;
        const auto exponents = [&](const std::vector<double>& prices) {
            std::vector<std::int32_t> rounded(prices.size());
            std::transform(prices.begin(), prices.end(), rounded.begin(),
                           [](double price) { return std::lround(price / std::log(2.0)); });
            return words_on_device(ctx, rounded);
        };
        pivot_choice choice(a.pattern, is_symmetric);
        choice.dependent_row = best.dependent_row;
        choice.start_.rows = exponents(best.row_price);
        choice.start_.columns = is_symmetric ? choice.start_.rows : exponents(best.column_price);
        choice.partners =
            is_symmetric ? pairs_in(row_of, sizes, best.row_price) : inverse_of(row_of);
        choice.partners_on_device_ = words_on_device(ctx, choice.partners);
        return choice;
    }

    /// Empty for the diagonal.
    vertex_list partners;
    /// The columns in the order of their elimination. Empty if that is still to be found.
    vertex_list order;
    /// As the matching found it.
    std::optional<std::size_t> dependent_row;

    /// The same pivots, with scales that only bring the rows' norms near 1 (Ruiz, "A scaling
    /// algorithm to equilibrate both rows and columns norms in matrices", 2001). A matching that
    /// has to take a tiny entry can square the condition number with its own. Waits.
    [[nodiscard]] pivot_choice with_rows_levelled(const csr_arrays& a) const {
        constexpr int rounds = 8;
        pivot_choice next = *this;
        next.has_fixed_scales_ = true;
        next.start_ = binary_scales::none(a.pattern);
        if (!is_symmetric_) next.start_.rows = scaled_norms(a, next.start_).levelling;
        std::vector<std::int32_t> both(a.pattern.rows);
        for (int round = 0; is_symmetric_ && round < rounds; ++round) {
            const auto rows = scaled_norms(a, next.start_).levelling.to_host<std::int32_t>();
            for (std::size_t i = 0; i < both.size(); ++i) both[i] += (rows[i] - both[i]) / 2;
            next.start_.rows = next.start_.columns = words_on_device(a.pattern.owner(), both);
        }
        return next;
    }

    [[nodiscard]] bool has_fixed_scales() const { return has_fixed_scales_; }

    /// For the values that A has now.
    [[nodiscard]] binary_scales scales_for(const csr_arrays& a) const {
        if (has_fixed_scales_) return start_;
        const context& ctx = a.pattern.owner();
        const buffer rows = buffer::recycled(ctx, vertex_tag, a.pattern.rows);
        binary_scales next{rows,
                           is_symmetric_ ? rows : buffer::recycled(ctx, vertex_tag, rows.size())};
        map(ctx, scaling_program(a.values.type()), "scale_to_partners", rows.size(), a,
            partners_on_device_, static_cast<cl_uint>(is_symmetric_), start_, next);
        return next;
    }

private:
    /// An odd cycle leaves out the row with the largest scaled diagonal entry.
    static vertex_list pairs_in(const vertex_list& next, const wide_csr<double>& a,
                                const std::vector<double>& prices) {
        const auto diagonal = [&](vertex i) {
            const auto end = a.columns.begin() + a.row_offsets[i + 1];
            const auto found = std::lower_bound(a.columns.begin() + a.row_offsets[i], end, i);
            if (found == end || *found != i) return -HUGE_VAL;
            const auto entry = static_cast<std::size_t>(found - a.columns.begin());
            return std::log(std::abs(a.values[entry])) + 2 * prices[i];
        };
        vertex_list partners(next.size(), no_vertex);
        vertex_list cycle;
        for (vertex first = 0; first < next.size(); ++first) {
            if (partners[first] != no_vertex) continue;
            cycle = {first};
            while (next[cycle.back()] != first) cycle.push_back(next[cycle.back()]);
            if (cycle.size() % 2 != 0) {
                const auto single =
                    std::max_element(cycle.begin(), cycle.end(),
                                     [&](vertex i, vertex j) { return diagonal(i) < diagonal(j); });
                std::rotate(cycle.begin(), single + 1, cycle.end());
                partners[cycle.back()] = cycle.back();
                cycle.pop_back();
            }
            for (std::size_t k = 0; k < cycle.size(); ++k) partners[cycle[k]] = cycle[k ^ 1U];
        }
        return partners;
    }

    bool is_symmetric_;
    bool has_fixed_scales_ = false;
    binary_scales start_;
    buffer partners_on_device_;
};

} // namespace sparsecl::detail
