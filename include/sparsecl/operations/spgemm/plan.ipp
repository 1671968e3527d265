// The bodies of plan.hpp.
#pragma once

#include "plan.hpp"

#include "../../dense/strided_operations.hpp"
#include "product.hpp"

namespace sparsecl::detail::spgemm {

SPARSECL_BODY std::size_t plan::bytes() const {
    return c_.row_offsets.bytes() + c_.columns.bytes() + codes_.bytes() + work_.bytes() +
           (scatter_map_ ? scatter_map_->bytes() : 0) + (gather_map_ ? gather_map_->bytes() : 0);
}

SPARSECL_BODY void plan::multiply(const row_reader& a, const row_reader& b,
                                  const buffer& values) const {
    require_equal_pattern(a_, a);
    require_equal_pattern(b_, b);
    if (gather_map_ && a.is_by_row() && b.is_by_row())
        return gather_map_->multiply(a.values, b.values, values);
    if (codes_.size() != 0) decode({a, b}, c_, codes_, values);
    if (scatter_map_) scatter_map_->replay(work_, a, b, values);
    work_.sum(work_.in_local_memory, {a, b}, values);
    work_.sum(work_.in_global_memory, {a, b}, values);
}

SPARSECL_BODY csr_arrays plan::multiply(const row_reader& a, const row_reader& b) const {
    const buffer values = values_for(c_, a);
    multiply(a, b, values);
    return {c_, values};
}

SPARSECL_BODY void plan::multiply(const row_reader& a, const row_reader& b,
                                  sparse_storage& c) const {
    require_same_pattern(c, c_);
    c.require_writable();
    const bool is_operand =
        c.values.memory() == a.values.memory() || c.values.memory() == b.values.memory();
    if (is_operand || !c.is_by_row() || c.pattern.nnz() != c_.nnz())
        return c.assign(multiply(a, b));
    c.forget_derived();
    multiply(a, b, c.values);
}

SPARSECL_BODY row_list plan::snug_copy(const row_list& list) {
    if (list.rows.size() == 0) return list;
    const buffer rows = buffer::recycled(list.rows.owner(), list.rows.type(), list.count);
    copy_disjoint({list.rows, 0, list.count}, strided::whole(rows));
    return {rows, list.count};
}

SPARSECL_BODY plan::plan(const row_reader& a, const row_reader& b, const symbolic_phase& symbolic,
                         std::optional<std::size_t> allowance)
    : a_(a.without_values()), b_(b.without_values()), c_(symbolic.result),
      work_(a.pattern, b.pattern, c_, a.values.type(), snug_copy(symbolic.unmerged())) {
    write_columns_and_merged_values(symbolic, {a, b},
                                    symbolic.has_merged_rows() ? values_for(c_, a) : buffer());
    // The plan stays within the size of a result, whose pattern it already holds.
    const std::size_t allowed = c_.nnz() * a.values.type().bytes;
    // Merged rows are even, and their codes are smaller.
    if (allowance && tuning_of(c_.owner()).has_gpu_shapes() && symbolic.unmerged().count != 0 &&
        c_.nnz() != 0 && a.is_by_row() && b.is_by_row())
        gather_map_ = gather_map::record(a, b, c_, symbolic.unmerged().count, allowed + *allowance);
    if (gather_map_) {
        const tasks all(a.pattern, b.pattern, c_, a.values.type(), {{}, c_.rows});
        if (gather_map_->bytes() + all.bytes() <= allowed + *allowance) {
            work_ = all;
            return;
        }
        gather_map_.reset();
    }
    if (symbolic.has_merged_rows()) {
        codes_ = buffer::recycled(c_.owner(), tag_of<std::int32_t>, c_.nnz());
        symbolic.write_codes(codes_);
    }
    const std::size_t used = codes_.bytes() + work_.in_global_memory.bytes();
    scatter_map_ =
        scatter_map::record(a_, b_, c_, work_, a.values.type(), allowed - std::min(allowed, used));
    if (scatter_map_) work_.in_local_memory = {};
}

} // namespace sparsecl::detail::spgemm
