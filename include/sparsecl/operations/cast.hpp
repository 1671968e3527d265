// Copies of vectors and sparse matrices in another precision, or as complex ones.
#pragma once

#include "../formats/csr_matrix.hpp"

namespace sparsecl {
namespace detail {

SPARSECL_NOINLINE inline void cast_range(const strided& from, const strided& to) {
    recipe program{{kernels::cast}, to.type()};
    program.define("FROM_DOUBLE", from.type().needs_fp64() ? 1 : 0);
    program.define("FROM_COMPLEX", from.type().kind == type_tag::family::complex ? 1 : 0);
    map(to.owner(), program, "cast", to.size, from, to);
}

inline buffer cast_copy(const strided& from, type_tag type) {
    buffer result = buffer::recycled(from.owner(), type, from.size);
    cast_range(from, strided::whole(result));
    return result;
}

/// No imaginary part is dropped.
template <class From, class To>
concept castable_to = floating_value<From> && floating_value<To> &&
    (is_complex<To> || !is_complex<From>);

} // namespace detail

/// A CSR matrix that shares A's pattern, with each value rounded to the nearest `To`. One beyond
/// its range becomes infinite.
template <class To, detail::sparse_format A>
requires detail::castable_to<detail::value_of<A>, To>
[[nodiscard]] csr_matrix<To, detail::index_of<A>> cast(const A& a) {
    using namespace detail;
    const csr_arrays from = storage_of(a).arrays();
    return result_like<csr_matrix<To, index_of<A>>>(
        {from.pattern, cast_copy(strided::whole(from.values), tag_of<To>)});
}

template <class To, detail::any_vector X>
requires detail::castable_to<detail::value_of<X>, To>
[[nodiscard]] vector<To> cast(const X& x) {
    using namespace detail;
    return access::wrap<vector<To>>(cast_copy(range_of(x), tag_of<To>));
}

} // namespace sparsecl
