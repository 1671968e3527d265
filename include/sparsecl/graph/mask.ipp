// The bodies of mask.hpp.
#pragma once

#include "mask.hpp"

namespace sparsecl::detail {

SPARSECL_BODY void mask_data::require_fit(const context& ctx, std::size_t size) const {
    if (!source) return;
    require_same_context(source->ctx, ctx);
    if (source->size != size)
        fail<dimension_error>({"the mask has ", source->size, " elements, and the result ", size});
}

SPARSECL_BODY const entry_list* mask_data::bounds(type_tag index) const {
    const entry_list* list = source && !is_complemented ? source->short_list() : nullptr;
    return list != nullptr && list->indices.type() == index ? list : nullptr;
}

SPARSECL_BODY void mask_data::declare(operator_writer& writer) const {
    if (!source) return;
    writer.declare("mask", source->type());
    writer.pass("MASK_FILL", source->fill);
    writer.define("IS_COMPLEMENTED", is_complemented ? 1 : 0);
}

SPARSECL_BODY std::optional<bound_operand> mask_data::along(const domain& walked) const {
    if (!source) return {};
    return source->along(walked);
}

} // namespace sparsecl::detail
