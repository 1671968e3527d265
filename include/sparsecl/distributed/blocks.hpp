// A rank's rows as two blocks: the columns that it owns, and the others.
#pragma once

#include "../operations/elementwise.hpp"
#include "../operations/matrix_parts.hpp"
#include "../operations/row_statistics.hpp"
#include "../solvers/row_scales.hpp"
#include "numbering.hpp"

#include SPARSECL_KERNELS(distributed/border.cl)
#include SPARSECL_KERNELS(distributed/border_dots.cl)

namespace sparsecl::detail::mpi {

/// Its vectors are the rank's own parts. The local block's product runs while the ghosts travel.
struct blocks final : linear_operator {
    std::shared_ptr<const sparse_storage> local;
    /// The halo block, and which row of the local block each of its rows is.
    std::shared_ptr<const sparse_storage> outer;
    buffer outer_rows;
    /// The row map has no ghosts, and the column map those of the halo block.
    map_ptr row_map;
    map_ptr column_map;
    std::shared_ptr<const halo> exchange;

    /// What has been worked out from the values, which copies share. To be cleared when they
    /// change.
    struct derived_data {
        std::shared_ptr<const row_scales> scales;
        operator_ptr adjoint;
        std::optional<buffer> border_bits;
    };
    std::shared_ptr<derived_data> derived = new_shared<derived_data>();

    [[nodiscard]] operator_shape shape() const override {
        operator_shape own = local->shape();
        own.ranks = &exchange->ranks();
        return own;
    }

    void multiply(const product& operands) const override {
        multiply_block(operands.alpha, dense_block::of(operands.x), operands.beta,
                       dense_block::of(operands.y));
    }

    void multiply_block(const scalar& alpha, const dense_block& x, const scalar& beta,
                        const dense_block& y) const override {
        add_to_border(alpha, exchange->fetch(x, [&] { local->multiply_block(alpha, x, beta, y); }),
                      {}, y);
    }

    /// The local product leaves the border out of the dots. Correcting them afterwards would lose
    /// y . y, as the two blocks' terms nearly cancel.
    [[nodiscard]] std::size_t multiply_with_dots(const product& operands,
                                                 const product_dots& dots) const override {
        const context& ctx = exchange->owner();
        std::size_t filled = 0;
        const dense_block ghosts = exchange->fetch(dense_block::of(operands.x), [&] {
            product_dots inner = dots;
            if (outer_rows.size() != 0) inner.skipped = border_bits();
            filled = operands.y.size != 0 ? local->multiply_with_dots(operands, inner)
                                          : dots_in_own_pass(operands, &dots);
        });
        if (outer_rows.size() == 0) return filled;
        program_key program =
            product_program(operands.y.type(), operands.has_unit_strides(), &dots);
        program.add(kernels::border_dots).index = local_index;
        map(ctx, program, "add_to_border_with_dots", outer_rows.size(), outer_rows,
            outer_product(operands.alpha, ghosts), filled, operands, dots.partials, dots.weights);
        return std::max(filled, groups_for(ctx, outer_rows.size()));
    }

    /// Where this declines, the caller's product makes the same exchange. So ranks may differ.
    [[nodiscard]] bool relax(const scalar& alpha, const dense_block& x, const scalar& beta,
                             const dense_block& y, const smoothing_step& step) const override {
        if (x.cols != 1 || !local->can_relax()) return false;
        const dense_block ghosts =
            exchange->fetch(x, [&] { (void)local->relax(alpha, x, beta, y, step); });
        add_to_border(step.weights.size() != 0 ? alpha : scalar::of(y.type(), -1), ghosts,
                      step.weights, y);
        return true;
    }

    [[nodiscard]] std::shared_ptr<const row_scales> kept_scales() const override {
        if (!derived->scales)
            derived->scales = exchange->ranks().together([&] {
                return new_shared<row_scales>(row_norms(joined().reader(), norm_kind::two),
                                              local->values.type(), &exchange->ranks(),
                                              row_map->place.total);
            });
        return derived->scales;
    }

    [[nodiscard]] operator_ptr given_adjoint() const override {
        if (!derived->adjoint)
            derived->adjoint = exchange->ranks().together(
                [&] { return split_for_products(spread_adjoint(joined())).whole; });
        return derived->adjoint;
    }

    /// The rank's rows in one matrix, with their maps. Waits, but for no other rank.
    [[nodiscard]] csr_arrays joined() const {
        require_local_indices(column_map->size);
        const context& ctx = exchange->owner();
        const auto widened = [&](const csr_arrays& block, const buffer& offsets, std::size_t least,
                                 std::size_t shift) {
            const buffer columns =
                indices_by(ctx, "shift_indices", local_index, block.pattern.nnz(), 0,
                           block.pattern.columns, least, shift);
            return csr_arrays{{row_map->own, column_map->size, offsets, columns}, block.values};
        };
        const csr_arrays near_part = local->arrays();
        const csr_arrays far_part = outer->arrays();
        const buffer far_offsets =
            picked(offsets_of_rows(outer_rows, row_map->own), far_part.pattern.row_offsets);
        const scalar one = scalar::of(near_part.values.type(), 1);
        csr_arrays both = add_matrices(
            one, widened(near_part, near_part.pattern.row_offsets, 0, column_map->below), one,
            widened(far_part, far_offsets, column_map->below, column_map->own));
        spread_over(both.pattern, index_space::of(row_map), index_space::of(column_map));
        return both;
    }

private:
    [[nodiscard]] program_key border_program() const {
        return {{kernels::border}, local->values.type(), local_index};
    }

    [[nodiscard]] buffer outer_product(const scalar& alpha, const dense_block& ghosts) const {
        const dense_block terms = scratch_like(ghosts, outer_rows.size());
        outer->multiply_block(alpha, ghosts, scalar::of(ghosts.type(), 0), terms);
        return terms.storage;
    }

    /// Y += alpha H G, or Y -= alpha diag(weights) H G, for the halo block H and the ghosts G.
    void add_to_border(const scalar& alpha, const dense_block& ghosts, const buffer& weights,
                       const dense_block& y) const {
        if (outer_rows.size() == 0) return;
        map(y.owner(), border_program(), "add_to_border", outer_rows.size() * y.cols, y.cols,
            outer_rows, outer_product(alpha, ghosts), weights, y.storage, y.offset, y.steps());
    }

    [[nodiscard]] const buffer& border_bits() const {
        if (derived->border_bits) return *derived->border_bits;
        const buffer bits =
            buffer::recycled(exchange->owner(), local_index, divide_up(local->pattern.rows, 32));
        bits.set_to_zero();
        map(bits.owner(), border_program(), "mark_border", outer_rows.size(), outer_rows, bits);
        return derived->border_bits.emplace(bits);
    }
};

} // namespace sparsecl::detail::mpi
