// Solves a badly numbered system in a better numbering, which the user never sees.
#pragma once

#include "../orderings/locality_order.hpp"
#include "method_list.hpp"

#include <numeric>

namespace sparsecl::detail {

/// Whether the method is as good in any numbering that keeps the nodes whole. Factors, blocks and
/// fields rest on the user's own, and a direct solver has a better one.
inline bool ignores_numbering(const method_settings& solver) {
    if (solver.is_direct() || names_solver(solver.all(), "lsqr")) return false;
    const method_settings m = innermost_preconditioner(solver.all());
    if (m.name() == "amg")
        return !m.word("smoother") || is_listed(m.part("smoother").name(), own_smoother_names);
    return is_listed(m.name(), "none, jacobi, l1-jacobi, chebyshev");
}

/// Null unless the first method gains from a new numbering. Waits.
inline layout_ptr renumbered_for(const method_list& methods, const csr_arrays& a) {
    constexpr std::size_t largest_node = 256;
    if (row_space(a.pattern).map || !ignores_numbering(method_settings(methods[0]))) return {};
    const std::size_t named = innermost_preconditioner(methods[0]).count("block", 1);
    if (named == 0 || named > largest_node) return {};
    const std::size_t block = std::lcm(named, methods.block_size);
    if (block == 0 || block > largest_node || a.pattern.rows % block != 0) return {};
    return renumbered_if_it_pays(a, block);
}

/// Solves (P A P^T) (P x) = P b.
class renumbered_solver final : public stored_solver {
public:
    renumbered_solver(layout_ptr layout, std::shared_ptr<const stored_solver> inner)
        : stored_solver({}, std::move(layout), nullptr, inner->options), inner_(std::move(inner)) {}

    /// For a layout of renumbered_for(). A method that needs the user's numbering gets that, and so
    /// does one that meets a bad pivot, so that the error names the user's row. Waits.
    static std::shared_ptr<const stored_solver>
    make(const method_builder& builder, const method_settings& method, const sparse_storage& a,
         const layout_ptr& layout, const solve_options& options) {
        const sorted_storage& p = sorted(layout);
        const std::optional<dense_block> vectors =
            near_null_vectors(builder.data, row_space(a.pattern));
        if (ignores_numbering(method) && (!vectors || vectors->rows == a.pattern.rows)) {
            const method_builder in_order{
                {.near_null = vectors ? std::optional(rows_in_order(p, *vectors)) : std::nullopt},
                builder.log};
            try {
                return new_shared<renumbered_solver>(
                    layout, in_order.solver(method, p.renumbered(a), p.inner(), options));
            } catch (const pivot_error&) {
            }
        }
        return builder.solver(method, a, layout, options);
    }

    [[nodiscard]] std::shared_ptr<const stored_solver>
    on(layout_ptr layout, const sparse_storage& source) const override {
        const sorted_storage& p = sorted(layout);
        return new_shared<renumbered_solver>(layout, inner_->on(p.inner(), p.renumbered(source)));
    }

    [[nodiscard]] solve_report solve(const strided& b, const strided& x, const solve_options& asked,
                                     const fallback_test& fallback) const override {
        const right_side own = in_order({b, x, asked});
        solve_report report = inner_->solve(own.b, own.x, own.options, fallback);
        sorted(a).number_back(own.x, x);
        return report;
    }

    void solve_together(std::span<right_side> sides, const fallback_test& fallback) const override {
        std::vector<right_side> own;
        for (const right_side& side : sides) own.push_back(in_order(side));
        inner_->solve_together(own, fallback);
        for (std::size_t j = 0; j < own.size(); ++j) {
            if (own[j].report) sorted(a).number_back(own[j].x, sides[j].x);
            sides[j].report = std::move(own[j].report);
        }
    }

private:
    [[nodiscard]] right_side in_order(const right_side& given) const {
        const sorted_storage& p = sorted(a);
        require_system_shape(a->pattern.owner(), a->pattern.rows, given.b, given.x);
        right_side own{p.renumbered(given.b), p.renumbered(given.x), given.options};
        null_basis& null_vectors = access::inside(own.options.null_space);
        null_vectors.require_fit(given.x, nullptr);
        null_vectors = null_vectors.rearranged([&](const strided& v) { return p.renumbered(v); });
        return own;
    }

    static const sorted_storage& sorted(const layout_ptr& layout) {
        return static_cast<const sorted_storage&>(*layout);
    }

    static dense_block rows_in_order(const sorted_storage& p, const dense_block& vectors) {
        dense_block moved = packed_copy(vectors);
        for (std::size_t j = 0; j < vectors.cols; ++j)
            copy_disjoint(p.renumbered(vectors.column(j)), moved.column(j));
        return moved;
    }

    std::shared_ptr<const stored_solver> inner_;
};

} // namespace sparsecl::detail
