// The bodies of row_statistics.hpp.
#pragma once

#include "row_statistics.hpp"

#include "../formats/row_pieces.hpp"

#include SPARSECL_KERNELS(operations/row_norms.cl)

namespace sparsecl::detail {

SPARSECL_BODY buffer row_norms(const row_reader& a, norm_kind kind) {
    const context& ctx = a.owner();
    const row_pieces& pieces = pieces_of(a.pattern);
    const type_tag real = a.values.type().real_part();
    const buffer piece_norms = buffer::scratch(ctx, real, pieces.count());
    buffer norms = buffer::recycled(ctx, real, a.pattern.rows);
    const program_key program = a.program(kernels::row_norms);
    map(ctx, program, "task_norms", pieces.count() + norms.size(), a, pieces,
        static_cast<cl_uint>(kind), piece_norms, norms);
    if (pieces.count() != 0)
        map(ctx, program, "join_norms", pieces.count(), pieces, static_cast<cl_uint>(kind),
            piece_norms, norms);
    return norms;
}

} // namespace sparsecl::detail
