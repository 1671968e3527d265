// The bodies of elementwise.hpp.
#pragma once

#include "elementwise.hpp"

#include "../primitives/scan.hpp"
#include "result.hpp"
#include "selection.hpp"
#include "transposed.hpp"

#include SPARSECL_KERNELS(operations/combine.cl)

namespace sparsecl::detail {

inline void require_same_shape(const csr_pattern& a, const csr_pattern& b) {
    require_same_context(a.owner(), b.owner());
    if (a.rows != b.rows || a.cols != b.cols)
        fail<dimension_error>({"the matrices must have one shape, not ", a.rows, " x ", a.cols,
                               " and ", b.rows, " x ", b.cols});
}

SPARSECL_BODY csr_arrays add_matrices(const scalar& alpha, const csr_arrays& a, const scalar& beta,
                                      const csr_arrays& b) {
    const csr_pattern& left = a.pattern;
    require_same_shape(left, b.pattern);
    const context& ctx = left.owner();
    const program_key program = a.program(kernels::combine_entries);
    if (left.is_same_as(b.pattern)) {
        const buffer sums = buffer::recycled(ctx, a.values.type(), left.nnz());
        map(ctx, program, "add_alike", sums.size(), alpha, a.values, beta, b.values, sums);
        return {left, sums};
    }
    const buffer news = flags_for(b.pattern);
    launch(ctx, program, "flag_new", groups_for_entries(ctx, b.pattern.nnz()), a, b, news);
    csr_arrays c = allocate_result(offsets_for(left, left.rows), left.cols,
                                   left.nnz() + scan_to_total(news), a.values.type());
    launch(ctx, program, "add_unlike",
           groups_for_entries(ctx, std::max({left.rows + 1, left.nnz(), b.pattern.nnz()})), alpha,
           a, beta, b, news, c);
    c.pattern.record().spread_like(left.record());
    return c;
}

SPARSECL_BODY csr_arrays hermitian_part(const csr_arrays& a) {
    const scalar half = scalar::of(a.values.type(), 0.5);
    return add_matrices(half, a, half, adjoint_arrays(a));
}

SPARSECL_BODY csr_arrays multiply_shared(const csr_arrays& a, const csr_arrays& b) {
    require_same_shape(a.pattern, b.pattern);
    const context& ctx = a.pattern.owner();
    csr_arrays products{a.pattern, buffer::recycled(ctx, a.values.type(), a.pattern.nnz())};
    const buffer flags = flags_for(a.pattern);
    launch(ctx, a.program(kernels::combine_entries), "multiply_shared",
           groups_for_entries(ctx, a.pattern.nnz()), a, b, flags, products.values);
    return a.pattern.is_same_as(b.pattern) ? products : keep_flagged(products, flags);
}

} // namespace sparsecl::detail
