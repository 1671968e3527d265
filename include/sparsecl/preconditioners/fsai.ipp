// The bodies of fsai.hpp.
#pragma once

#include "fsai.hpp"

#include "../optimize/choice.hpp"
#include "../solvers/operator_product.hpp"
#include "inverse_factors.hpp"
#include "jacobi.hpp"
#include "preconditioner.hpp"

namespace sparsecl::detail {

class approximate_inverse final : public preconditioner {
public:
    approximate_inverse(const sparse_storage& a, const fsai_options& options)
        : preconditioner(a, "FSAI"), options_(options) {
        if (options.power == 0 || options.power > 4)
            fail<invalid_argument>({"FSAI's power must be from 1 to 4, not ", options.power});
        if (options.row_entries == 0 || options.row_entries > 32)
            fail<invalid_argument>({"FSAI keeps 1 to 32 entries a row, not ", options.row_entries});
    }

    void load(const sparse_storage& a) override {
        const buffer inverses = inverse_diagonal(a, {}, "FSAI");
        const csr_arrays given = a.arrays();
        if (!entries_)
            entries_ = new_shared<inverse_pattern>(given, inverses, false, options_.row_entries,
                                                   options_.power);
        const inverse_factors factors = entries_->factors_of(given);
        upper_ = fastest_like(upper_, factors.upper);
        lower_ = fastest_like(lower_, factors.lower);
        product_ = product_of({upper_, lower_});
    }

    [[nodiscard]] bool works_in_place() const override { return true; }

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<approximate_inverse>(*this);
    }

    void solve(const dense_block& r, const dense_block& z) const override { product_->apply(r, z); }

    fsai_options options_;
    std::shared_ptr<const inverse_pattern> entries_;
    layout_ptr upper_;
    layout_ptr lower_;
    operator_ptr product_;
};

SPARSECL_BODY operator_ptr make_fsai(const sparse_storage& a, const fsai_options& options) {
    return set_up<approximate_inverse>(a, options);
}

} // namespace sparsecl::detail
