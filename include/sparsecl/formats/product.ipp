// The bodies of product.hpp.
#pragma once

#include "product.hpp"

#include "../primitives/map_reduce.hpp"

#include SPARSECL_KERNELS(formats/spmv/product.cl)
#include SPARSECL_KERNELS(formats/spmv/product_dots.cl)

namespace sparsecl::detail {

SPARSECL_BODY product product::adding() const {
    return {alpha, x, scalar::of(y.type(), 1), y, semiring};
}

SPARSECL_BODY void product::pass_to(kernel_call& call) const {
    call.pass(alpha);
    call.pass(x);
    call.pass(beta);
    call.pass(y);
    if (relaxed == nullptr) return;
    call.pass(relaxed->b);
    call.pass(relaxed->weights);
    call.pass(relaxed->old);
}

SPARSECL_BODY product_dots product_dots::against(const buffer& w, const buffer& partials) {
    return {partials, w, true};
}

SPARSECL_BODY program_key product_program(type_tag value, bool unit_strides,
                                          const product_dots* dots) {
    const bool is_against = dots != nullptr && dots->is_against_weights;
    program_key program{
        {kernels::product},
        value,
        tag_of<std::int64_t>,
        {{{"UNIT_STRIDE", unit_strides},
          {"WITH_DOTS", dots != nullptr},
          {"WITH_WEIGHTS", dots != nullptr && dots->weights.size() != 0 && !is_against},
          {"AGAINST_WEIGHTS", is_against}}}};
    return dots != nullptr && dots->skipped ? program.define("SKIPS_ROWS", 1) : program;
}

SPARSECL_BODY program_key product_program(const product& operands, const product_dots* dots,
                                          type_tag index) {
    program_key program = product_program(operands.y.type(), operands.has_unit_strides(), dots);
    program.with(operands.semiring).index = index;
    if (operands.relaxed != nullptr) program.define("RELAXES", 1);
    program.group_size = tuning_of(operands.y.owner()).small_group();
    return program;
}

SPARSECL_BODY std::size_t dots_in_own_pass(const product& operands, const product_dots* dots) {
    if (dots == nullptr) return 0;
    program_key program = product_program(operands.y.type(), operands.has_unit_strides(), dots);
    map(operands.y.owner(), program.add(kernels::product_dots), "product_dots", operands.y.size,
        operands, dots->partials, dots->weights, dots->skipped);
    return groups_for(operands.y.owner(), operands.y.size);
}

SPARSECL_BODY std::size_t enqueue_with_dots(kernel_call call, std::size_t groups,
                                            const product_dots& dots) {
    return sum_from_groups(groups, dots.partials, [&](const buffer& sums) {
        call.pass(sums);
        call.pass(dots.weights);
        call.pass(dots.skipped);
        call.enqueue(groups);
    });
}

} // namespace sparsecl::detail
