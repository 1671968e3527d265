// The bodies of cpr.hpp.
#pragma once

#include "cpr.hpp"

#include "../amg/blocks.hpp"
#include "../optimize/choice.hpp"
#include "../preconditioners/block_jacobi.hpp"
#include "../preconditioners/ilu.hpp"
#include "../preconditioners/preconditioner.hpp"
#include "../solvers/smoother.hpp"
#include "stage.hpp"

#include SPARSECL_KERNELS(coupled/cpr.cl)

namespace sparsecl::detail {

/// It works on D^-1 A, where D has the diagonal blocks. There a cell's pressure equation is free of
/// its other unknowns, and ILU(0) needs no pivoting within a block.
class pressure_residual final : public preconditioner {
public:
    pressure_residual(const sparse_storage& a, std::size_t block, const cpr_options& options,
                      stage pressure, stage whole)
        : preconditioner(a, "CPR"), block_(block), pressure_index_(options.pressure_index),
          sweeps_(options.sweeps), pressure_(std::move(pressure)), whole_(std::move(whole)) {
        if (block == 0 || a.pattern.rows % block != 0)
            fail<dimension_error>({"CPR's block size must divide the ", a.pattern.rows,
                                   " rows, and ", block, " does not"});
        if (sweeps_ == 0) fail<invalid_argument>({"CPR needs at least one sweep"});
        if (pressure_index_ >= block)
            fail<invalid_argument>({"a cell of ", block, " unknowns has no pressure at index ",
                                    pressure_index_, " (counted from 0)"});
    }

    void load(const sparse_storage& a) override {
        using multigrid::block_matrix;
        const context& ctx = a.pattern.owner();
        const type_tag value = a.values.type();
        inverses_ = inverse_blocks(a, block_, "CPR");
        if (!cells_) cells_ = multigrid::block_pattern::covering(a.csr(), block_);

        const csr_arrays given = block_matrix::of(a.arrays(), cells_).by_entry();
        const block_matrix decoupled{cells_, cells_->new_values(value)};
        const program_key program = given.program(kernels::cpr);
        const auto side = static_cast<cl_uint>(block_);
        launch(ctx, program, "decouple", groups_for_entries(ctx, given.pattern.nnz()), given, side,
               inverses_, decoupled.values);
        const csr_arrays pressures{cells_->nodes,
                                   buffer::recycled(ctx, value, cells_->nodes.nnz())};
        scales_ = buffer::recycled(ctx, value, cells_->nodes.rows);
        map(ctx, program, "take_pressures", scales_.size(), side,
            static_cast<cl_uint>(pressure_index_), inverses_, decoupled.by_node(), scales_,
            pressures.values);

        pressure_.load(pressures);
        whole_.load(decoupled.by_entry());
        decoupled_ = fastest_like(decoupled_, decoupled.by_entry());
    }

    [[nodiscard]] bool rounds() const override { return pressure_->rounds() || whole_->rounds(); }

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<pressure_residual>(*this);
    }

    void solve(const dense_block& r, const dense_block& z) const override {
        const auto pressures_of = [&](const dense_block& x) {
            return x.part(pressure_index_, 0, scales_.size(), x.cols, block_);
        };
        const dense_block b = scratch_like(r);
        apply_blocks(inverses_, block_, 1, r, b);

        const dense_block pressure_b = packed_copy(pressures_of(b));
        scale_block_rows(scales_, pressure_b, pressure_b);
        fill_range(elements_of(z), scalar::of(z.type(), 0));
        pressure_->apply(pressure_b, pressures_of(z));

        stationary_iteration(decoupled_, whole_.get(), sweeps_).resume(b, z, z);
    }

    std::size_t block_;
    std::size_t pressure_index_;
    std::size_t sweeps_;
    stage pressure_;
    stage whole_;
    multigrid::block_pattern_ptr cells_;
    buffer inverses_;
    buffer scales_;
    layout_ptr decoupled_;
};

SPARSECL_BODY operator_ptr make_cpr(const sparse_storage& a, std::size_t block,
                                    const cpr_options& options,
                                    const preconditioner_factory& pressure,
                                    const preconditioner_factory& second_stage) {
    const auto factors = [](const sparse_storage& whole) {
        return make_ilu0(whole, {}, "CPR's ILU(0)");
    };
    // The weights give each row a scale of its own, which aggregation bears badly, and the
    // pressures are so near to singular that single precision costs a fifth more iterations.
    const amg_options cycle{.coarsening = amg_coarsening::classical,
                            .precision = amg_precision::full};
    return set_up<pressure_residual>(a, block, options, stage(pressure, multigrid_with(cycle)),
                                     stage(second_stage, factors));
}

} // namespace sparsecl::detail
