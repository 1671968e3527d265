// The index arrays of COO whose most used columns are read from a small copy of x in local memory.
#pragma once

#include "../formats/coo_part.hpp"

namespace sparsecl::detail {

/// Counts the uses of each column in a sample of the entries.
struct hot_plan {
    /// Waits.
    hot_plan(const csr_pattern& from, type_tag value)
        : uses(buffer::scratch(from.owner(), tag_of<std::int32_t>, from.cols)) {
        const std::size_t most = hot_capacity(profile_of(from.owner()), value);
        const std::size_t spacing = std::max<std::size_t>(from.nnz() / (256 * most), 1);
        const std::size_t samples = from.nnz() / spacing;
        uses.set_to_zero();
        map(from.owner(), pattern_program(from, kernels::hot_columns), "count_uses", samples,
            spacing, from.columns, uses);
        // The last bin undercounts its columns, which a cache holds wherever they lie.
        const std::vector<std::uint32_t> columns_by_uses = histogram(uses, from.cols);
        std::size_t chosen = 0;
        while (least_uses > 2 && chosen + columns_by_uses[least_uses - 1] <= most) {
            chosen += columns_by_uses[--least_uses];
            entries += columns_by_uses[least_uses] * std::size_t{least_uses} * spacing;
        }
        if (chosen == 0) least_uses = UINT32_MAX;
    }

    buffer uses;
    cl_uint least_uses = histogram_bins;
    /// About how many entries gain from it.
    std::size_t entries = 0;
};

class hot_layout {
public:
    /// Waits.
    hot_layout(const csr_pattern& from, type_tag value, const hot_plan& plan)
        : entries_(coo_part::whole(from, value)),
          columns_(buffer::allocate(from.owner(), from.index(), from.nnz())) {
        const context& ctx = from.owner();
        const recipe program = pattern_program(from, kernels::hot_columns);
        const buffer places = buffer::scratch(ctx, from.index(), from.cols + 1);
        map(ctx, program, "flag_hot", from.cols, plan.uses, plan.least_uses, places);
        hot_columns_ = compact(places).clone();
        map(ctx, program, "renumber_hot", from.nnz(), from.columns, from.cols, places, columns_);
    }

    [[nodiscard]] std::size_t hot_count() const { return hot_columns_.size(); }
    [[nodiscard]] std::size_t bytes() const {
        return entries_.bytes() + columns_.bytes() + hot_columns_.bytes();
    }

    /// `values` are in CSR order.
    void multiply(const buffer& values, const product& operands) const {
        entries_.multiply(columns_, values, operands, gathered(hot_columns_, operands.x));
    }

private:
    coo_part entries_;
    buffer columns_;
    buffer hot_columns_;
};

} // namespace sparsecl::detail
