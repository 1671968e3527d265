// Matrices of dense blocks, whose patterns are multiplied and transposed node by node. See
// kernels/amg/blocks.cl for the layout. With blocks of one element, they are plain CSR.
#pragma once

#include "../formats/cells.hpp"
#include "../formats/pattern_steps.hpp"
#include "../operations/matrix_parts.hpp"
#include "../operations/result.hpp"
#include "../operations/spgemm/plan.hpp"
#include "../operations/spgemm/product.hpp"
#include "../primitives/map_reduce.hpp"

#include SPARSECL_KERNELS(amg/block_product.cl)
#include SPARSECL_KERNELS(amg/block_steps.cl)

namespace sparsecl::detail::multigrid {

class block_pattern;
using block_pattern_ptr = std::shared_ptr<const block_pattern>;

class block_pattern {
public:
    block_pattern(csr_pattern of_nodes, std::size_t block_height, std::size_t block_width)
        : nodes(std::move(of_nodes)), height(block_height), width(block_width) {}

    /// The square blocks that hold an entry of `a`. Waits.
    static block_pattern_ptr covering(const csr_pattern& a, std::size_t side) {
        if (side == 1) return new_shared<block_pattern>(a, side, side);
        return new_shared<block_pattern>(spread_over(cell_layout(a, side).pattern,
                                                     row_space(a).regrouped(side, 1),
                                                     column_space(a).regrouped(side, 1)),
                                         side, side);
    }

    [[nodiscard]] bool is_scalar() const { return height * width == 1; }
    /// The time of product_within() grows with the square of its first factor's rows. Waits.
    [[nodiscard]] bool has_long_rows() const { return has_rows_longer_than(nodes, 512); }
    [[nodiscard]] size_pair shape() const { return {height, width}; }

    /// Throws if values of that type would not fit.
    [[nodiscard]] std::size_t count_of(type_tag value) const {
        const std::size_t count = saturating_product(nodes.nnz(), height * width);
        require_room_for(count, "entries of a level", nodes.owner(), nodes.index(), value);
        return count;
    }

    [[nodiscard]] buffer new_values(type_tag value) const {
        return buffer::recycled(nodes.owner(), value, count_of(value));
    }

    /// The node of each block, in scratch memory.
    [[nodiscard]] buffer owners() const {
        buffer list = buffer::scratch(nodes.owner(), nodes.index(), nodes.nnz());
        list_rows(nodes.row_offsets, list);
        return list;
    }

    /// The pattern of single entries. `value` only chooses a program that is built anyway.
    [[nodiscard]] const csr_pattern& entries(type_tag value) const {
        if (is_scalar()) return nodes;
        if (entries_) return *entries_;
        const context& ctx = nodes.owner();
        const csr_pattern all{nodes.rows * height, nodes.cols * width,
                              buffer::recycled(ctx, nodes.index(), nodes.rows * height + 1),
                              buffer::recycled(ctx, nodes.index(), nodes.nnz() * height * width)};
        map(ctx, {{kernels::amg_block_steps}, value, nodes.index()}, "expand_blocks",
            all.rows + all.nnz() + 1, shape(), owners(), csr_arrays{nodes, {}}, all.row_offsets,
            all.columns);
        return entries_.emplace(spread_over(all, row_space(nodes).regrouped(1, height),
                                            column_space(nodes).regrouped(1, width)));
    }

    /// Waits the first time.
    [[nodiscard]] const block_pattern_ptr& transposed() const {
        if (!transposed_)
            transposed_ =
                new_shared<block_pattern>(transposed_pattern_of(nodes).pattern, width, height);
        return transposed_;
    }

    /// What a transfer of the nodes' rows makes of it.
    [[nodiscard]] const block_pattern_ptr& after(const row_transfer& transfer) const {
        block_pattern_ptr& known = transferred_[&transfer];
        if (!known) known = new_shared<block_pattern>(transfer.pattern, height, width);
        return known;
    }

    const csr_pattern nodes;
    const std::size_t height;
    const std::size_t width;

private:
    mutable std::optional<csr_pattern> entries_;
    mutable block_pattern_ptr transposed_;
    mutable std::map<const row_transfer*, block_pattern_ptr> transferred_;
};

struct block_matrix {
    block_pattern_ptr pattern;
    buffer values;

    /// `cover` has a block for each entry of `a`. The values may be a's own.
    static block_matrix of(const csr_arrays& a, const block_pattern_ptr& cover) {
        const bool is_full = a.pattern.nnz() == cover->count_of(a.values.type());
        return {cover, is_full
                           ? a.values
                           : embedded(a, row_reader::of_pattern(cover->entries(a.values.type())))};
    }

    /// Fills NAMED_CSR or CSR_RESULT for the kernels on blocks.
    [[nodiscard]] csr_arrays by_node() const { return {pattern->nodes, values}; }
    [[nodiscard]] csr_arrays by_entry() const { return {pattern->entries(values.type()), values}; }

    /// With the whole rows of these nodes, as their owners have them.
    [[nodiscard]] block_matrix with_rows(const index_space& wanted) const {
        if (!wanted.map) return *this;
        const row_transfer& transfer =
            wanted.map->rows_of(pattern->nodes, column_space(pattern->nodes).map);
        return {pattern->after(transfer),
                transfer.values_for(values, pattern->height * pattern->width)};
    }

    /// With all rows that have blocks in the process's own columns.
    [[nodiscard]] block_matrix with_whole_columns() const {
        const map_ptr rows = row_space(pattern->nodes).map;
        return rows ? with_rows(index_space::of(rows->rows_touching(pattern->nodes))) : *this;
    }

    /// Its own rows are right if this has whole columns, as an overlapped matrix does.
    [[nodiscard]] block_matrix adjoint() const {
        const transposed_pattern& turned = transposed_pattern_of(pattern->nodes);
        const block_pattern_ptr& other = pattern->transposed();
        if (pattern->is_scalar()) return {other, transpose(by_node(), turned, true).values};
        block_matrix t{other, other->new_values(values.type())};
        map(values.owner(), by_node().program(kernels::amg_block_steps), "transpose_blocks",
            values.size(), other->shape(), other->owners(), turned.order, by_node(), t.by_node());
        return t;
    }
};

/// The blocks of A B that `wanted` has.
inline block_matrix product_within(const block_pattern_ptr& wanted, const block_matrix& a,
                                   const block_matrix& b) {
    const context& ctx = wanted->nodes.owner();
    block_matrix c{wanted, wanted->new_values(a.values.type())};
    program_key program = c.by_node().program(kernels::amg_block_product);
    program.define("HEIGHT", wanted->height).define("INNER", a.pattern->width);
    program.define("WIDTH", wanted->width);
    const std::size_t columns = wanted->nodes.nnz() * wanted->width;
    launch(ctx, program, "multiply_blocks", groups_for_each(ctx, columns), columns,
           wanted->owners(), a.by_node(), b.by_node(), c.by_node());
    return c;
}

/// A product whose factors keep their patterns from call to call. The first call finds the
/// result's pattern. A plan is only made for the second, since many hierarchies are never
/// refreshed.
class repeated_product {
public:
    [[nodiscard]] block_matrix operator()(const block_matrix& a, const block_matrix& given) const {
        const block_matrix b = given.with_rows(column_space(a.pattern->nodes));
        const bool is_scalar = a.pattern->is_scalar() && b.pattern->is_scalar();
        if (!pattern_) {
            // With blocks, the values of this product mean nothing.
            const csr_arrays c = spgemm::product(a.by_node().reader(), b.by_node().reader());
            spread_over(c.pattern, row_space(a.pattern->nodes), column_space(b.pattern->nodes));
            pattern_ = new_shared<block_pattern>(c.pattern, a.pattern->height, b.pattern->width);
            if (is_scalar) return {pattern_, c.values};
        }
        if (!is_scalar && !a.pattern->has_long_rows()) return product_within(pattern_, a, b);
        const row_reader left = a.by_entry().reader();
        const row_reader right = b.by_entry().reader();
        if (!plan_) plan_ = new_shared<spgemm::plan>(left, right, std::nullopt);
        return {pattern_, plan_->multiply(left, right).values};
    }

    [[nodiscard]] csr_arrays operator()(const csr_arrays& a, const csr_arrays& b) const {
        const auto as_blocks = [](const csr_arrays& each) {
            return block_matrix{block_pattern::covering(each.pattern, 1), each.values};
        };
        return (*this)(as_blocks(a), as_blocks(b)).by_entry();
    }

private:
    mutable block_pattern_ptr pattern_;
    mutable std::shared_ptr<const spgemm::plan> plan_;
};

} // namespace sparsecl::detail::multigrid
