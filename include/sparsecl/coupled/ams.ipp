// The bodies of ams.hpp.
#pragma once

#include "ams.hpp"

#include "../amg/blocks.hpp"
#include "../amg/character.hpp"
#include "../amg/cycle.hpp"
#include "../amg/smoothers.hpp"
#include "../preconditioners/preconditioner.hpp"
#include "stage.hpp"

#include SPARSECL_KERNELS(coupled/ams.cl)

namespace sparsecl::detail {

/// Functions on the nodes, which P takes to the edges.
class nodal_space {
public:
    nodal_space(multigrid::block_matrix to_edges, const preconditioner_factory& given)
        : to_edges_(std::move(to_edges)),
          solver_(given, multigrid_with({.block_size = to_edges_.pattern->width})) {}

    /// P (P^H A P)^-1 P^H, roughly. Waits.
    operator_ptr correction_for(const multigrid::level_matrix& edges, bool is_hermitian) {
        using namespace multigrid;
        const block_pattern_ptr& pattern = to_edges_.pattern;
        const block_matrix p{pattern, pattern->new_values(edges.a.values.type())};
        map(p.values.owner(), edges.a.program(kernels::ams), "leave_out_fixed",
            edges.a.pattern.rows, to_edges_.by_node(), static_cast<cl_uint>(pattern->width),
            edges.roots, p.values);
        const block_matrix r = p.adjoint();
        const block_matrix a{block_pattern::covering(edges.a.pattern, 1), edges.a.values};
        csr_arrays nodal = outer_(r, inner_(a, p)).by_entry();
        // Among the gradients the curl cancels, and its rounding must not pass for a wind.
        if (is_hermitian && pattern->is_scalar()) nodal = hermitian_part(nodal);
        // Where sigma is 0, a gradient has no energy. As on a coarse level, its row is made
        // harmless.
        solver_.load(level_matrix(nodal, r.by_entry(), edges).a);
        return product_of({new_shared<csr_storage>(p.by_entry()), solver_.get(),
                           new_shared<csr_storage>(r.by_entry())});
    }

    [[nodiscard]] bool rounds() const { return solver_->rounds(); }

private:
    multigrid::block_matrix to_edges_;
    stage solver_;
    multigrid::repeated_product inner_;
    multigrid::repeated_product outer_;
};

class auxiliary_spaces final : public preconditioner {
public:
    auxiliary_spaces(const sparse_storage& a, nodal_space gradients, nodal_space fields)
        : preconditioner(a), gradients_(std::move(gradients)), fields_(std::move(fields)) {}

    /// The smoother, the gradients, the vector fields, the gradients, and the smoother.
    void load(const sparse_storage& a) override {
        using namespace multigrid;
        const level_matrix edges(a.arrays());
        const bool is_hermitian = character(edges).is_hermitian();
        a_ = fastest_like(a_, edges.a);
        smoothing_ = new_shared<inverse_smoother>(level_to_smooth{edges, true, {}, {a_, a_}}, 1U,
                                                  smoother_rule{}.row_entries, is_hermitian,
                                                  smoothing_.get());
        const auto among_gradients = new_shared<stationary_iteration>(
            a_, gradients_.correction_for(edges, is_hermitian), 1U);
        cycle_ = new_shared<two_grid_cycle>(
            a_, smoothing_,
            new_shared<two_grid_cycle>(a_, among_gradients,
                                       fields_.correction_for(edges, is_hermitian)));
    }

    [[nodiscard]] bool rounds() const override { return gradients_.rounds() || fields_.rounds(); }

private:
    [[nodiscard]] std::shared_ptr<preconditioner> copy() const override {
        return new_shared<auxiliary_spaces>(*this);
    }

    void solve(const dense_block& r, const dense_block& z) const override { cycle_->apply(r, z); }

    nodal_space gradients_;
    nodal_space fields_;
    layout_ptr a_;
    std::shared_ptr<const multigrid::inverse_smoother> smoothing_;
    operator_ptr cycle_;
};

SPARSECL_BODY operator_ptr make_ams(const sparse_storage& a, const sparse_storage& gradient,
                                    const dense_block& coordinates,
                                    const preconditioner_factory& nodal) {
    using namespace multigrid;
    const context& ctx = a.pattern.owner();
    const csr_pattern ends = gradient.csr();
    require_square(a.pattern.rows, a.pattern.cols, "ams");
    require_same_context(ctx, ends.owner());
    require_same_context(ctx, coordinates.storage.owner());
    if (ends.rows != a.pattern.rows)
        fail<dimension_error>({"the gradient needs a row for each of the ", a.pattern.rows,
                               " edges, not ", ends.rows});
    if (coordinates.rows != ends.cols || (coordinates.cols != 2 && coordinates.cols != 3))
        fail<dimension_error>({"the coordinates of the gradient's ", ends.cols,
                               " nodes need as many rows, and 2 or 3 columns, not ",
                               coordinates.rows, " x ", coordinates.cols});

    const block_matrix g{block_pattern::covering(ends, 1),
                         gradient.values_by_row().recycled_clone()};
    const auto field_pattern = new_shared<block_pattern>(ends, 1U, coordinates.cols);
    const block_matrix pi{field_pattern, field_pattern->new_values(g.values.type())};
    const buffer failed = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
    failed.set_all_bits();
    map(ctx, g.by_node().program(kernels::ams), "fill_interpolation", ends.rows, g.by_node(),
        static_cast<cl_uint>(coordinates.cols), coordinates.storage, coordinates.offset,
        coordinates.steps(), pi.values, failed);
    if (const std::uint32_t edge = failed.to_host<std::uint32_t>()[0]; edge != UINT32_MAX)
        fail<invalid_argument>({"row ", edge,
                                " of the gradient (counted from 0) is not the "
                                "difference of two nodes with finite coordinates; keep the columns "
                                "of the boundary's nodes"});
    return set_up<auxiliary_spaces>(a, nodal_space(g, nodal), nodal_space(pi, nodal));
}

} // namespace sparsecl::detail
