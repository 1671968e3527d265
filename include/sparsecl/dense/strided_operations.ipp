// The bodies of strided_operations.hpp.
#pragma once

#include "strided_operations.hpp"

#include "../host/validation.hpp"

#include SPARSECL_KERNELS(dense/norms.cl)
#include SPARSECL_KERNELS(dense/vector.cl)

namespace sparsecl::detail {

SPARSECL_BODY program_key vector_program(type_tag type) {
    return {{kernels::vector_operations}, type};
}

SPARSECL_BODY void require_alike(const strided& x, const strided& y) {
    require_same_context(x.owner(), y.owner());
    if (x.size != y.size)
        fail<dimension_error>({"the vectors have ", x.size, " and ", y.size, " elements"});
}

SPARSECL_BODY void require_product_shape(std::size_t rows, std::size_t cols, const strided& x,
                                         const strided& y) {
    if (x.size != cols || y.size != rows)
        fail<dimension_error>({"a ", rows, " x ", cols, " matrix needs x of size ", cols,
                               " and y of size ", rows, ", not ", x.size, " and ", y.size});
}

SPARSECL_BODY strided scratch_like(const strided& x) {
    return strided::whole(buffer::scratch(x.owner(), x.type(), x.size));
}

SPARSECL_BODY void copy_disjoint(const strided& x, const strided& y) {
    map(x.owner(), vector_program(x.type()), "copy", x.size, x, y);
}

SPARSECL_BODY strided scratch_copy(const strided& x) {
    strided copied = scratch_like(x);
    copy_disjoint(x, copied);
    return copied;
}

SPARSECL_BODY strided apart_from(const strided& x, const strided& y) {
    return x.may_overlap(y) ? scratch_copy(x) : x;
}

SPARSECL_BODY strided elementwise_input(const strided& x, const strided& y) {
    require_alike(x, y);
    return x.is_same_as(y) ? x : apart_from(x, y);
}

SPARSECL_BODY void fill_range(const strided& y, const scalar& value) {
    map(y.owner(), vector_program(y.type()), "fill", y.size, value, y);
}

SPARSECL_BODY void copy_range(const strided& x, const strided& y) {
    copy_disjoint(elementwise_input(x, y), y);
}

SPARSECL_BODY void axpby_range(const scalar& alpha, const strided& x, const scalar& beta,
                               const strided& y) {
    map(y.owner(), vector_program(y.type()), "axpby", y.size, alpha, elementwise_input(x, y), beta,
        y);
}

SPARSECL_BODY void scale_range(const scalar& beta, const strided& y) {
    axpby_range(scalar::of(y.type(), 0), y, beta, y);
}

SPARSECL_BODY void multiply_elements(const strided& d, const strided& x, const strided& y) {
    require_alike(d, x);
    map(y.owner(), vector_program(y.type()), "multiply_elements", y.size, d,
        elementwise_input(x, y), y);
}

SPARSECL_BODY void partial_dot(const strided& x, const strided& y, const buffer& partials,
                               cl_uint channel) {
    require_alike(x, y);
    map(x.owner(), vector_program(x.type()), "inner_product", x.size, x, y, partials, channel);
}

SPARSECL_BODY void dot_range(const strided& x, const strided& y, void* result) {
    const buffer partials = make_partials(x.owner(), x.type());
    partial_dot(x, y, partials, 0);
    read_totals(partials, groups_for(x.owner(), x.size), reduction::sum, result);
}

SPARSECL_BODY bool equal_integers(const buffer& a, const buffer& b) {
    const buffer partials = make_partials(a.owner(), a.type());
    map(a.owner(), vector_program(a.type()), "any_difference", a.size(), strided::whole(a),
        strided::whole(b), partials);
    return !any_flag(partials, groups_for(a.owner(), a.size()));
}

SPARSECL_BODY double reduce_magnitudes(const strided& x, reduction how) {
    const buffer partials = make_partials(x.owner(), x.type());
    map(x.owner(), {{kernels::norms}, x.type()}, "reduce_magnitudes", x.size, x,
        static_cast<cl_uint>(how), partials);
    return read_real_totals(partials, groups_for(x.owner(), x.size), how)[0];
}

SPARSECL_BODY double euclidean_norm(const strided& x) {
    return euclidean_norms<1>({{kernels::norms}, x.type()}, "sum_squares", x)[0];
}

SPARSECL_BODY void download(const strided& x, void* to) {
    const strided packed = x.stride == 1 ? x : scratch_copy(x);
    const std::size_t bytes = x.type().bytes;
    packed.storage.read(packed.offset * bytes, x.size * bytes, to);
}

SPARSECL_BODY void upload(const void* from, std::size_t count, const strided& y) {
    if (count != y.size) fail<dimension_error>({"expected ", y.size, " values, not ", count});
    const strided packed = y.stride == 1 ? y : scratch_like(y);
    const std::size_t bytes = y.type().bytes;
    packed.storage.write(packed.offset * bytes, y.size * bytes, from);
    if (y.stride != 1) copy_disjoint(packed, y);
}

SPARSECL_BODY strided sub_range(const strided& x, std::size_t offset, std::size_t size,
                                std::size_t stride) {
    if (stride == 0) fail<invalid_argument>({"a view's stride must be at least 1"});
    if (offset > x.size || (size != 0 && saturating_product(size - 1, stride) >= x.size - offset))
        fail<dimension_error>({"a view of ", size, " elements from ", offset, " in steps of ",
                               stride, " does not fit in ", x.size, " elements"});
    return {x.storage, x.offset + offset * x.stride, size, size > 1 ? stride * x.stride : 1};
}

} // namespace sparsecl::detail
