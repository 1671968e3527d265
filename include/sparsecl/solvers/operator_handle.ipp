// The bodies of operator_handle.hpp.
#pragma once

#include "operator_handle.hpp"

namespace sparsecl::detail {

SPARSECL_BODY void apply_checked(const linear_operator& a, const strided& x, const strided& y) {
    const operator_shape shape = a.shape();
    require_same_context(x.owner(), y.owner());
    if (shape.owner != nullptr && shape.rows == shape.cols) {
        require_system_shape(*shape.owner, shape.rows, x, y);
    } else if (shape.owner != nullptr) {
        require_same_context(*shape.owner, x.owner());
        require_product_shape(shape.rows, shape.cols, x, y);
    }
    a.apply(a.works_in_place() ? x : apart_from(x, y), y);
}

SPARSECL_BODY operator_shape known_shape(const linear_operator& a) {
    const operator_shape shape = a.shape();
    if (shape.owner == nullptr)
        fail<invalid_argument>({"a callable tells neither its size nor its context"});
    return shape;
}

} // namespace sparsecl::detail
