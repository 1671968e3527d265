// L and U in one matrix, and the solves with them: the inside of every incomplete factorisation.
#pragma once

#include "../operations/scaling.hpp"
#include "../operations/triangular/factorisation.hpp"
#include "../operations/triangular/solver.hpp"
#include "../orderings/matching.hpp"
#include "arrangement.hpp"
#include "factor_options.hpp"
#include "preconditioner.hpp"

namespace sparsecl::detail {

class triangular_factors final : public preconditioner {
public:
    /// Makes factors with a pattern of their own, or calls its second argument with a row that
    /// fails.
    using host_method =
        std::function<csr_arrays(const csr_arrays&, const std::function<void(std::size_t)>&)>;

    /// Without a `method`, the factors have the changed pattern, and are computed on the device.
    triangular_factors(const sparse_storage& a, const char* name, const factor_options& options,
                       const pattern_changes& changes, host_method method = {})
        : preconditioner(a), options_(checked(options, changes)),
          pivots_(pivots_for(name, changes.mirrors_lower)), block_rows_(changes.block_rows),
          matched_(options.match ? std::optional<scaled_matching>(a.arrays()) : std::nullopt),
          arranged_(a.csr(), completed(changes)), on_host_(std::move(method)) {
        if (on_host_) return;
        const trsv::ordered_nodes lower(arranged_.pattern(), {.block_rows = block_rows_});
        on_device_ = new_shared<trsv::factorisation>(lower);
        lay_out(arranged_.pattern(), a.values.type(), options.sweeps == 0 ? &lower : nullptr);
    }

    void load(const sparse_storage& a) override {
        const csr_arrays given{arranged_.pattern(),
                               arranged_.values_of(matched_ ? *scaled(a) : a, options_.shift)};
        if (on_device_) {
            factors = {given.pattern, on_device_->factorise(given.values)};
        } else {
            factors = on_host_(given, [&](std::size_t row) { pivots_.fail(row, arranged_.order); });
            lay_out(factors.pattern, a.values.type(), nullptr);
        }
        const row_reader rows = factors.reader();
        lower_.load(rows, {});
        upper_.load(rows, pivots_);
    }

    [[nodiscard]] bool works_in_place() const override { return true; }

    csr_arrays factors;

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<triangular_factors>(*this);
    }

    /// z = U^-1 L^-1 r, or with a matching D_c U^-1 L^-1 P D_r r.
    void solve(const dense_block& r, const dense_block& z) const override {
        lower_.solve(matched_ ? in_matched_rows(r) : r, z, options_.sweeps);
        upper_.solve(z, z, options_.sweeps);
        if (matched_) scale_block_rows(matched_->column_scales, z, z);
    }

    [[nodiscard]] dense_block in_matched_rows(const dense_block& r) const {
        const dense_block weighted = scratch_like(r);
        scale_block_rows(matched_->row_scales, r, weighted);
        return gathered_rows(matched_->rows, weighted);
    }

    /// D_r A D_c
    [[nodiscard]] std::shared_ptr<sparse_storage> scaled(const sparse_storage& a) const {
        const auto result =
            new_shared<csr_storage>(csr_arrays{a.csr(), a.values_by_row().recycled_clone()});
        scale_entries(*result, strided::whole(matched_->row_scales), false);
        scale_entries(*result, strided::whole(matched_->column_scales), true);
        return result;
    }

    static factor_options checked(const factor_options& options, const pattern_changes& changes) {
        if (options.match && changes.mirrors_lower)
            fail<invalid_argument>({"a matching would break the symmetry that IC(0) needs"});
        if (changes.block_rows != 0 && (options.multicolour || options.sweeps != 0))
            fail<invalid_argument>({"block ILU takes neither multicolour nor sweeps"});
        if (!(options.shift >= 0 && std::isfinite(options.shift)))
            fail<invalid_argument>({"the shift must be finite, and 0 or more"});
        return options;
    }

    /// A pivot that fails spoils those after it, so the first is the one to name.
    static trsv::pivot_rule pivots_for(const char* name, bool is_cholesky) {
        return {.who = name,
                .advice = is_cholesky ? "elimination left it not positive, or not finite. If the "
                                        "matrix is positive definite, try a shift"
                                      : "elimination left it zero or not finite. Try a shift",
                .needs_positive = is_cholesky};
    }

    [[nodiscard]] pattern_changes completed(pattern_changes changes) const {
        if (matched_) changes.row_order = matched_->rows;
        changes.reorders = options_.reorder;
        changes.multicolour = options_.multicolour;
        changes.adds_diagonal = true;
        return changes;
    }

    void lay_out(const csr_pattern& pattern, type_tag value, const trsv::ordered_nodes* lower) {
        trsv::triangle_shape shape{.block_rows = block_rows_, .has_levels = options_.sweeps == 0};
        lower_ = trsv::solver(lower != nullptr ? *lower : trsv::ordered_nodes(pattern, shape),
                              arranged_.order, value);
        shape.is_upper = true;
        upper_ = trsv::solver({pattern, shape}, arranged_.order, value);
    }

    factor_options options_;
    trsv::pivot_rule pivots_;
    std::size_t block_rows_;
    std::optional<scaled_matching> matched_;
    arrangement arranged_;
    host_method on_host_;
    std::shared_ptr<const trsv::factorisation> on_device_;
    trsv::solver lower_;
    trsv::solver upper_;
};

} // namespace sparsecl::detail
