// What is kept of C = A B for products of new values, without types.
#pragma once

#include "product.hpp"
#include "script.hpp"

namespace sparsecl::detail::spgemm {

class plan {
public:
    /// Waits.
    plan(const row_reader& a, const row_reader& b)
        : plan(a, b, {a.pattern, b.pattern, a.values.type()}) {}

    [[nodiscard]] const csr_pattern& pattern() const { return c_; }
    [[nodiscard]] std::size_t bytes() const {
        return c_.row_offsets.bytes() + c_.columns.bytes() + codes_.bytes() + work_.local.bytes() +
               work_.vast.bytes() + (script_ ? script_->bytes() : 0);
    }

    /// `values` is apart from the operands'.
    void multiply(const row_reader& a, const row_reader& b, const buffer& values) const {
        require_equal_pattern(a_, a.pattern);
        require_equal_pattern(b_, b.pattern);
        if (codes_.size() != 0) decode({a, b}, c_, codes_, values);
        if (script_) script_->replay(work_, a, b, values);
        work_.sum(work_.local, {a, b}, values);
        work_.sum(work_.vast, {a, b}, values);
    }

    [[nodiscard]] csr_arrays multiply(const row_reader& a, const row_reader& b) const {
        const buffer values = values_for(c_, a);
        multiply(a, b, values);
        return {c_, values};
    }

    void multiply(const row_reader& a, const row_reader& b, sparse_storage& c) const {
        require_same_pattern(c.pattern, c_);
        c.require_writable();
        const bool is_operand =
            c.values.memory() == a.values.memory() || c.values.memory() == b.values.memory();
        if (is_operand || !c.is_by_row() || c.pattern.nnz() != c_.nnz())
            return c.assign(multiply(a, b));
        c.forget_derived();
        multiply(a, b, c.values);
    }

private:
    static row_list snug_copy(const row_list& list) {
        if (list.rows.size() == 0) return list;
        const buffer rows = buffer::recycled(list.rows.owner(), list.rows.type(), list.count);
        copy_disjoint({list.rows, 0, list.count}, strided::whole(rows));
        return {rows, list.count};
    }

    plan(const row_reader& a, const row_reader& b, const symbolic_phase& symbolic)
        : a_(a.pattern), b_(b.pattern), c_(symbolic.result),
          work_(a_, b_, c_, a.values.type(), snug_copy(symbolic.unmerged())) {
        list_columns(symbolic, {a, b}, symbolic.has_merged_rows() ? values_for(c_, a) : buffer());
        if (symbolic.has_merged_rows()) {
            codes_ = buffer::recycled(c_.owner(), tag_of<std::int32_t>, c_.nnz());
            symbolic.write_codes(codes_);
        }
        // The plan stays within the size of a result, whose pattern it already holds.
        const std::size_t allowed = c_.nnz() * a.values.type().bytes;
        const std::size_t used = codes_.bytes() + work_.vast.bytes();
        script_ =
            script::record(a_, b_, c_, work_, a.values.type(), allowed - std::min(allowed, used));
        if (script_) work_.local = {};
    }

    csr_pattern a_;
    csr_pattern b_;
    csr_pattern c_;
    /// For the merged rows.
    buffer codes_;
    /// For the others. A script replaces the local tasks.
    tasks work_;
    std::optional<script> script_;
};

} // namespace sparsecl::detail::spgemm
