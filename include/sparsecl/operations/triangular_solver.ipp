// The bodies of triangular_solver.hpp.
#pragma once

#include "triangular_solver.hpp"

#include "../formats/wide_copy.hpp"

namespace sparsecl::detail::trsv {

SPARSECL_BODY triangle_shape checked_shape(const pattern_handle& a, triangle part,
                                           const triangular_options& options) {
    require_square(a.rows, a.cols, "a triangular solve");
    triangle_shape shape{.is_upper = part == triangle::upper};
    const std::vector<std::size_t>& offsets = options.block_offsets;
    if (offsets.empty()) return shape;
    if (offsets.front() != 0 || offsets.back() != a.rows)
        fail<dimension_error>({"the blocks' offsets must go from 0 to the ", a.rows,
                               " rows, not from ", offsets.front(), " to ", offsets.back()});
    if (const auto fall = std::is_sorted_until(offsets.begin(), offsets.end());
        fall != offsets.end())
        fail<invalid_argument>(
            {"the blocks' offsets decrease at element ", fall - offsets.begin()});
    shape.block_offsets =
        narrowed(a.owner(), a.index(), std::vector<std::int64_t>(offsets.begin(), offsets.end()));
    return shape;
}

SPARSECL_BODY void require_fitting_values(const row_reader& own, const sparse_storage& given) {
    if (own.pattern.is_same_as(given.pattern)) return;
    // A symmetric pattern would pass the comparison, and give the other triangle's values.
    if (own.pattern.record().transpose_of.lock().get() == &given.pattern.record())
        fail<invalid_argument>({"the solver was made from this matrix's transpose, so "
                                "new values need the same pattern: transposed(a) or adjoint(a)"});
    require_equal_pattern(own.csr(), given.csr());
}

} // namespace sparsecl::detail::trsv
