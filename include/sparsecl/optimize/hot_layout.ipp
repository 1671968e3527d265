// The bodies of hot_layout.hpp.
#pragma once

#include "hot_layout.hpp"

#include "../primitives/map_reduce.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(optimize/hot_columns.cl)

namespace sparsecl::detail {

SPARSECL_BODY hot_plan::hot_plan(const csr_pattern& from, type_tag value)
    : uses(buffer::scratch(from.owner(), tag_of<std::int32_t>, from.cols)) {
    const std::size_t most = hot_capacity(tuning_of(from.owner()), value);
    const std::size_t spacing = std::max<std::size_t>(from.nnz() / (256 * most), 1);
    const std::size_t samples = from.nnz() / spacing;
    uses.set_to_zero();
    map(from.owner(), pattern_program(from, kernels::hot_columns), "count_uses", samples, spacing,
        from.columns, uses);
    // The last bin undercounts its columns, which a cache holds wherever they lie.
    const std::vector<std::uint32_t> columns_by_uses = histogram(uses, from.cols);
    std::size_t chosen = 0;
    while (least_uses > 2 && chosen + columns_by_uses[least_uses - 1] <= most) {
        chosen += columns_by_uses[--least_uses];
        entries += columns_by_uses[least_uses] * std::size_t{least_uses} * spacing;
    }
    if (chosen == 0) least_uses = UINT32_MAX;
}

SPARSECL_BODY hot_layout::hot_layout(const csr_pattern& from, type_tag value, const hot_plan& plan)
    : entries_(coo_part::whole(from, value)),
      columns_(buffer::allocate(from.owner(), from.index(), from.nnz())) {
    const context& ctx = from.owner();
    const program_key program = pattern_program(from, kernels::hot_columns);
    const buffer places = buffer::scratch(ctx, from.index(), from.cols + 1);
    map(ctx, program, "flag_hot", from.cols, plan.uses, plan.least_uses, places);
    hot_columns_ = compact(places).clone();
    map(ctx, program, "renumber_hot", from.nnz(), from.columns, from.cols, places, columns_);
}

SPARSECL_BODY std::size_t hot_layout::bytes() const {
    return entries_.bytes() + columns_.bytes() + hot_columns_.bytes();
}

SPARSECL_BODY void hot_layout::multiply(const buffer& values, const product& operands) const {
    entries_.multiply(columns_, values, operands, gathered(hot_columns_, operands.x));
}

} // namespace sparsecl::detail
