// What the methods make of a problem's data: copies, the unknowns of a node, near-null vectors.
#pragma once

#include "../amg/rigid_body_modes.hpp"
#include "../operations/cast.hpp"
#include "../operations/index_space.hpp"
#include "problem_data.hpp"

namespace sparsecl::detail {

/// With values of `type`.
inline given_data copy_of(given_data data, type_tag type) {
    for (std::optional<dense_block>* block : {&data.coordinates, &data.near_null}) {
        if (!*block) continue;
        const dense_block packed = packed_copy(**block);
        *block = dense_block::whole(cast_copy(strided::whole(packed.storage), type), packed.rows,
                                    packed.cols, packed.order);
    }
    for (std::optional<csr_arrays>* matrix : {&data.gradient, &data.mass})
        if (*matrix) *matrix = cast_copy(**matrix, type);
    return data;
}

/// The unknowns of a node, as the coordinates tell. Throws unless they fit the rows.
inline std::size_t unknowns_by(const dense_block& coordinates, const index_space& rows) {
    const std::size_t nodes = place_among(rows.ranks(), coordinates.rows).total;
    const std::size_t unknowns = nodes == 0 ? 1 : std::max<std::size_t>(rows.total() / nodes, 1);
    if (unknowns * coordinates.rows != rows.own())
        fail<dimension_error>(
            {"the coordinates of ", coordinates.rows, " nodes do not fit ", rows.own(), " rows"});
    return unknowns;
}

/// Those that were given, or the rigid-body modes. Other nodes than those of solids, frames and
/// shells keep the constants.
inline std::optional<dense_block> near_null_vectors(const given_data& data,
                                                    const index_space& rows) {
    if (data.near_null || !data.coordinates) return data.near_null;
    const std::size_t unknowns = unknowns_by(*data.coordinates, rows);
    const auto axes = static_cast<std::size_t>(
        largest_over(rows.ranks(), static_cast<double>(data.coordinates->cols)));
    if (unknowns <= 1 || !has_rigid_body_modes(axes, unknowns)) return {};
    return modes_of_nodes(*data.coordinates, unknowns, rows.ranks());
}

} // namespace sparsecl::detail
