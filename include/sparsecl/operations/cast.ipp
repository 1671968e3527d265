// The bodies of cast.hpp.
#pragma once

#include "cast.hpp"

#include SPARSECL_KERNELS(operations/cast.cl)

namespace sparsecl::detail {

SPARSECL_BODY void cast_range(const strided& from, const strided& to) {
    program_key program{{kernels::cast}, to.type()};
    program.define("FROM_DOUBLE", from.type().needs_fp64() ? 1 : 0);
    program.define("FROM_COMPLEX", from.type().is_complex() ? 1 : 0);
    map(to.owner(), program, "cast", to.size, from, to);
}

SPARSECL_BODY buffer cast_copy(const strided& from, type_tag type) {
    buffer result = buffer::recycled(from.owner(), type, from.size);
    cast_range(from, strided::whole(result));
    return result;
}

SPARSECL_BODY csr_arrays cast_copy(const csr_arrays& a, type_tag type) {
    return {a.pattern, cast_copy(strided::whole(a.values), type)};
}

} // namespace sparsecl::detail
