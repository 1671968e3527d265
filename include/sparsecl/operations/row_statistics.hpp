// A number for each row of a sparse matrix: its norm, or its diagonal element.
#pragma once

#include "../formats/format.hpp"
#include "row_pieces.hpp"

namespace sparsecl {

enum class norm_kind : std::uint8_t { one, two, infinity };

namespace detail {

inline buffer row_norms(const row_reader& a, norm_kind kind) {
    const context& ctx = a.owner();
    const row_pieces& pieces = pieces_of(a.pattern);
    const type_tag real = a.values.type().real_part();
    const buffer piece_norms = buffer::scratch(ctx, real, pieces.count());
    buffer norms = buffer::recycled(ctx, real, a.pattern.rows);
    const recipe program = a.program(kernels::pieces).add(kernels::row_norms);
    map(ctx, program, "task_norms", pieces.count() + norms.size(), a, pieces,
        static_cast<cl_uint>(kind), piece_norms, norms);
    if (pieces.count() != 0)
        map(ctx, program, "join_norms", pieces.count(), pieces, static_cast<cl_uint>(kind),
            piece_norms, norms);
    return norms;
}

} // namespace detail

/// Each row's norm, without overflow or underflow on the way. The first call for a pattern waits.
template <detail::floating_format A>
auto row_norms(const A& a, norm_kind kind) {
    return detail::access::wrap<vector<detail::real_of<detail::value_of<A>>>>(
        detail::row_norms(detail::storage_of(a).reader(), kind));
}

/// The elements (i, i), with zeros for those that are not stored.
template <detail::sparse_format A>
vector<detail::value_of<A>> extract_diagonal(const A& a) {
    return detail::access::wrap<vector<detail::value_of<A>>>(detail::storage_of(a).diagonal());
}

} // namespace sparsecl
