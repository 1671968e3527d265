// The bodies of storage.hpp.
#pragma once

#include "storage.hpp"

#include "../opencl/foreign_memory.hpp"
#include "../primitives/scan.hpp"
#include "spmm.hpp"

#include SPARSECL_KERNELS(formats/diagonal.cl)
#include SPARSECL_KERNELS(formats/embed.cl)

namespace sparsecl::detail {

SPARSECL_BODY program_key csr_arrays::program(kernel_ref file) const {
    return {{file}, values.type(), pattern.index()};
}

SPARSECL_BODY void csr_arrays::pass_to(kernel_call& call) const {
    call.pass(pattern);
    call.pass(pattern.columns);
    call.pass(values);
}

SPARSECL_BODY sparse_storage::sparse_storage(const csr_pattern& from, pattern_is use)
    : pattern(from), stands_alone_(use == pattern_is::borrowed) {
    from.lend();
    if (!stands_alone_) kept_ = from;
}

SPARSECL_BODY sparse_storage::sparse_storage(pattern_handle own) : pattern(std::move(own)) {}

SPARSECL_BODY sparse_storage::sparse_storage(const sparse_storage& other)
    : linear_operator(other), pattern(other.pattern), values(other.values.recycled_clone()),
      turned(other.turned), stands_alone_(other.stands_alone_), kept_(other.kept_) {}

SPARSECL_BODY pattern_outline sparse_storage::outline() const {
    if (kept_) return *kept_;
    weak_buffer& lent = pattern.record().row_offsets;
    std::optional<buffer> offsets = lent.lock();
    if (!offsets) lent = weak_buffer(offsets.emplace(find_row_offsets()));
    return {pattern, *offsets};
}

SPARSECL_BODY row_reader sparse_storage::pattern_reader() const {
    return kept_ ? row_reader::of_pattern(*kept_) : reader().without_values();
}

SPARSECL_BODY csr_pattern sparse_storage::csr() const {
    return kept_ ? *kept_ : reader().csr();
}

SPARSECL_BODY const csr_pattern& sparse_storage::kept_pattern() const {
    if (!kept_) kept_ = csr();
    return *kept_;
}

inline std::size_t bytes_of(const pattern_record& record) {
    std::size_t bytes = record.origin_marks.bytes() + record.moved_columns.bytes();
    for (const auto& pieces : {record.pieces, record.sub_group_pieces})
        if (pieces) bytes += pieces->offsets.bytes() + pieces->rows.bytes();
    if (record.order) bytes += record.order->rows.bytes() + record.order->places.bytes();
    return bytes + (record.origin ? bytes_of(*record.origin) : 0);
}

inline std::size_t bytes_of(const csr_pattern& pattern) {
    return pattern.row_offsets.bytes() + pattern.columns.bytes() + pattern.cache->bytes_of_products;
}

SPARSECL_BODY std::size_t sparse_storage::held_bytes() const {
    const footprint own = bytes();
    std::size_t held = own.streamed + own.other;
    if (!stands_alone_) return held;
    held += bytes_of(pattern.record()) + for_solvers.bytes_of_scales;
    if (for_solvers.norms) held += for_solvers.norms->bytes();
    if (kept_) {
        held += bytes_of(*kept_);
        // The format has counted those of the pattern's arrays that are also its own.
        if (is_by_row()) held -= kept_->columns.bytes();
        if (own.row_offsets == kept_->row_offsets.memory()) held -= kept_->row_offsets.bytes();
    }
    if (turned) {
        const csr_pattern& shared = turned->pattern;
        held += turned->order.bytes() + bytes_of(shared) + bytes_of(shared.record());
    }
    for (const kept_transpose& kept : transposes)
        if (kept.storage) held += kept.storage->values.bytes() + kept.storage->bytes().other;
    return held;
}

SPARSECL_INLINE buffer sparse_storage::find_row_offsets() const {
    buffer offsets = reader_without_offsets().lengths();
    scan(offsets);
    return offsets;
}

SPARSECL_BODY void sparse_storage::require_writable() const {
    if (is_read_only)
        fail<invalid_argument>(
            {"the matrix's values are in a CL_MEM_READ_ONLY buffer; change a clone()"});
}

SPARSECL_INLINE operator_shape sparse_storage::shape() const {
    return {values.type(), &pattern.owner(), pattern.rows, pattern.cols};
}

SPARSECL_INLINE void sparse_storage::multiply(const product& operands) const {
    if (pattern.rows != 0) enqueue(operands, nullptr);
}

SPARSECL_INLINE std::size_t sparse_storage::multiply_with_dots(const product& operands,
                                                               const product_dots& dots) const {
    return enqueue(operands, &dots);
}

SPARSECL_INLINE void sparse_storage::multiply_block(const scalar& alpha, const dense_block& x,
                                                    const scalar& beta,
                                                    const dense_block& y) const {
    if (x.cols == 1) return multiply({alpha, elements_of(x), beta, elements_of(y)});
    if (pattern.nnz() == 0 || y.elements() == 0) return scale_block(beta, y);
    spmm(alpha, reader_for_blocks(), x, beta, y);
}

SPARSECL_INLINE bool sparse_storage::relax(const scalar& alpha, const dense_block& x,
                                           const scalar& beta, const dense_block& y,
                                           const smoothing_step& step) const {
    if (x.cols == 1 || pattern.nnz() == 0) return linear_operator::relax(alpha, x, beta, y, step);
    const row_reader rows = reader_for_blocks();
    if (!can_relax_columns(rows, x, y, step)) return false;
    multiply_columns(alpha, rows, x, beta, y, &step);
    return true;
}

SPARSECL_BODY row_reader sparse_storage::reader_for_blocks() const {
    if (!stands_alone_ && !is_by_row() && !decoded_) decoded_ = reader();
    return decoded_ ? *decoded_ : reader();
}

SPARSECL_INLINE operator_ptr sparse_storage::refreshed(const sparse_storage& a) const {
    const csr_arrays from = a.arrays();
    require_same_pattern(*this, from.pattern);
    return with_values(from);
}

SPARSECL_BODY std::shared_ptr<sparse_storage>
sparse_storage::with_values(const csr_arrays& from) const {
    std::shared_ptr<sparse_storage> next = clone();
    next->for_solvers.find_norms = for_solvers.find_norms;
    next->assign(from);
    return next;
}

SPARSECL_INLINE buffer sparse_storage::values_by_row() const {
    if (is_by_row()) return values;
    buffer result = buffer::scratch(pattern.owner(), values.type(), pattern.nnz());
    const row_reader rows = reader();
    rows.for_each_entry(rows.conversion(), "load_values", result);
    return result;
}

SPARSECL_BODY void sparse_storage::assign(const csr_arrays& from) {
    require_writable();
    forget_derived();
    if (from.pattern.nnz() == pattern.nnz()) {
        store(from.values);
    } else {
        const row_reader larger = pattern_reader(); // which lends its row offsets to store()
        store(embedded(from, larger));
    }
    if (for_solvers.find_norms != nullptr)
        for_solvers.norms = for_solvers.find_norms(from.reader());
}

SPARSECL_BODY void sparse_storage::forget_derived() const {
    for (kept_transpose& cached : transposes) cached.is_current = false;
    decoded_.reset();
    for_solvers.scales.reset();
    for_solvers.bytes_of_scales = 0;
    for_solvers.norms.reset();
}

SPARSECL_BODY buffer sparse_storage::diagonal() const {
    const context& ctx = pattern.owner();
    buffer result = buffer::scratch(ctx, values.type(), std::min(pattern.rows, pattern.cols));
    const row_reader rows = reader();
    map(ctx, rows.program(kernels::diagonal), "read_diagonal", result.size(), rows, result);
    return result;
}

SPARSECL_BODY void sparse_storage::allocate_values(type_tag type, std::size_t count) {
    values = buffer::allocate(pattern.owner(), type, count);
}

SPARSECL_INLINE void sparse_storage::store(const buffer& by_row) {
    if (is_by_row()) return by_row.copy_to(values);
    reader().store_values(by_row);
}

SPARSECL_BODY void require_same_pattern(const sparse_storage& own, const csr_pattern& given) {
    if (!own.pattern.record().comes_from(given.record())) require_same_pattern(own.csr(), given);
}

SPARSECL_COLD SPARSECL_BODY buffer embedded(const csr_arrays& from, const row_reader& larger) {
    const context& ctx = larger.owner();
    buffer all = buffer::scratch(ctx, from.values.type(), larger.pattern.nnz());
    all.set_to_zero();
    row_reader filled = larger;
    filled.values = all;
    launch(ctx, filled.program(kernels::embed), "embed_values",
           groups_for_entries(ctx, from.pattern.nnz()), from, filled);
    return all;
}

} // namespace sparsecl::detail
