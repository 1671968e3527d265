// The bodies of storage.hpp.
#pragma once

#include "storage.hpp"

#include "../opencl/foreign_memory.hpp"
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
    if (pattern.nnz() == 0 || y.elements() == 0) return scale_block(beta, y);
    if (x.cols == 1) return multiply({alpha, x.column(0), beta, y.column(0)});
    spmm(alpha, reader(), x, beta, y);
}

SPARSECL_INLINE operator_ptr sparse_storage::refreshed(const sparse_storage& a) const {
    require_same_pattern(pattern, a.pattern);
    return with_values(a.arrays());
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
    store(from.pattern.nnz() == pattern.nnz() ? from.values : embedded(from, pattern));
    if (for_solvers.find_norms != nullptr)
        for_solvers.norms = for_solvers.find_norms(from.reader());
}

SPARSECL_BODY void sparse_storage::forget_derived() const {
    for (kept_transpose& cached : transposes) cached.is_current = false;
    for_solvers.scales.reset();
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

SPARSECL_COLD SPARSECL_BODY buffer embedded(const csr_arrays& from, const csr_pattern& pattern) {
    const context& ctx = pattern.owner();
    buffer all = buffer::scratch(ctx, from.values.type(), pattern.nnz());
    all.set_to_zero();
    launch(ctx, {{kernels::embed}, all.type(), pattern.index()}, "embed_values",
           groups_for_entries(ctx, from.pattern.nnz()), from.pattern, from.pattern.columns,
           from.values, pattern.row_offsets, pattern.columns, all);
    return all;
}

} // namespace sparsecl::detail
