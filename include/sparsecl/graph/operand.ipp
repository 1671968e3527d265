// The bodies of operand.hpp.
#pragma once

#include "operand.hpp"

namespace sparsecl::detail {

SPARSECL_BODY void bound_operand::pass_to(kernel_call& call) const {
    call.pass(values.storage);
    call.pass(indices);
    call.pass(std::array<cl_ulong, 4>{values.offset, values.stride, static_cast<cl_ulong>(form),
                                      values.size});
}

SPARSECL_BODY operand operand::of(const strided& x) {
    return {x.owner(), x.size, number(0).as(x.type(), "0"), {operand_form::full, x}};
}

SPARSECL_BODY operand operand::of(const std::shared_ptr<sparse_data>& x) {
    if (!x) fail_moved_from();
    return {.ctx = x->ctx, .size = x->size, .fill = x->fill, .sparse = x};
}

SPARSECL_BODY bool operand::is_constant() const {
    return !sparse && plain.form == operand_form::constant;
}

SPARSECL_BODY const entry_list* operand::short_list() const {
    return sparse ? sparse->short_list() : nullptr;
}

SPARSECL_BODY domain operand::own_domain() const {
    return short_list() != nullptr ? domain::of(*short_list()) : domain{size};
}

SPARSECL_BODY operand operand::without_zeros() const {
    operand changed = *this;
    changed.plain.form = operand_form::dense;
    return changed;
}

SPARSECL_BODY operand operand::apart_from(const strided& y) const {
    operand safe = *this;
    if (plain.values.may_overlap(y)) safe.plain.values = elementwise_input(plain.values, y);
    return safe;
}

SPARSECL_BODY bound_operand operand::along(const domain& walked) const {
    if (!sparse) return plain;
    const bool is_aligned = walked.indices && sparse->is_listed_as(*walked.indices);
    if (!is_aligned &&
        (!walked.indices || sparse->has_dense() || sparse->index != walked.indices->type()))
        return {operand_form::dense, strided::whole(sparse->dense())};
    const entry_list& list = sparse->list();
    return {is_aligned ? operand_form::aligned : operand_form::searched,
            strided::whole(list.values), list.indices};
}

SPARSECL_BODY void require_alike(const operand& x, const operand& y) {
    require_same_context(x.ctx, y.ctx);
    if (x.size != y.size)
        fail<dimension_error>({"the vectors have ", x.size, " and ", y.size, " elements"});
}

} // namespace sparsecl::detail
