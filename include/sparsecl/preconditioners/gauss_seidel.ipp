// The bodies of gauss_seidel.hpp.
#pragma once

#include "gauss_seidel.hpp"

#include "arrangement.hpp"
#include "preconditioner.hpp"

namespace sparsecl::detail {

class relaxation final : public preconditioner {
public:
    /// With both triangles, it is SSOR.
    relaxation(const sparse_storage& a, const relaxation_options& options,
               const std::vector<triangle>& parts)
        : preconditioner(a), weight_(options.weight),
          arranged_(a.csr(), {.multicolour = options.multicolour}) {
        require_weight(weight_, 2);
        for (const triangle part : parts)
            sweeps_.emplace_back(
                trsv::ordered_nodes(arranged_.pattern(), {.is_upper = part == triangle::upper}),
                arranged_.order, a.values.type());
    }

    void load(const sparse_storage& a) override {
        const row_reader rows = arranged_.reader_for(a);
        for (trsv::solver& sweep : sweeps_)
            sweep.load(rows, {.who = is_symmetric() ? "SSOR" : "Gauss-Seidel", .weight = weight_});
        if (!is_symmetric()) return;
        between_ = a.diagonal();
        scale_range(scalar::of(between_.type(), (2 - weight_) / weight_), strided::whole(between_));
    }

    [[nodiscard]] bool works_in_place() const override { return true; }

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<relaxation>(*this);
    }

    void solve(const dense_block& r, const dense_block& z) const override {
        sweeps_.front().solve(r, z);
        if (!is_symmetric()) return;
        scale_block_rows(between_, z, z);
        sweeps_.back().solve(z, z);
    }

    [[nodiscard]] bool is_symmetric() const { return sweeps_.size() == 2; }

    double weight_;
    arrangement arranged_;
    std::vector<trsv::solver> sweeps_;
    buffer between_;
};

SPARSECL_BODY operator_ptr make_gauss_seidel(const sparse_storage& a, triangle part,
                                             const relaxation_options& options) {
    return set_up<relaxation>(a, options, std::vector{part});
}

SPARSECL_BODY operator_ptr make_ssor(const sparse_storage& a, const relaxation_options& options) {
    return set_up<relaxation>(a, options, std::vector{triangle::lower, triangle::upper});
}

} // namespace sparsecl::detail
