// The bodies of right_sides.hpp.
#pragma once

#include "right_sides.hpp"

#include "../../dense/strided_operations.hpp"

namespace sparsecl::detail::trsv {

SPARSECL_BODY right_sides right_sides::of(const context& owner, std::size_t rows, const strided& b,
                                          const strided& x) {
    require_system_shape(owner, rows, b, x);
    return {elementwise_input(b, x), x};
}

SPARSECL_BODY std::vector<right_sides> right_sides::of(const context& owner, std::size_t rows,
                                                       const dense_block& given,
                                                       const dense_block& x) {
    require_same_context(owner, given.storage.owner());
    require_same_context(owner, x.storage.owner());
    if (given.rows != rows || x.rows != rows || given.cols != x.cols)
        fail<dimension_error>({"a system of ", rows,
                               " equations needs B and X of one shape with that many rows, not ",
                               given.rows, " x ", given.cols, " and ", x.rows, " x ", x.cols});
    if (x.elements() == 0) return {};
    const bool is_same = given.column(0).is_same_as(x.column(0)) && given.steps() == x.steps();
    const dense_block b = is_same ? given : apart_from(given, x.extent());
    // Side by side, columns share the wait for each level. Their scratch memory has a bound.
    const std::size_t at_once = std::clamp<std::size_t>((std::size_t{1} << 24U) / rows, 1, 128);
    std::vector<right_sides> all;
    for (std::size_t first = 0; first < x.cols; first += at_once)
        all.push_back({b.column(first),
                       x.column(first),
                       {b.steps()[1], x.steps()[1]},
                       std::min(at_once, x.cols - first)});
    return all;
}

} // namespace sparsecl::detail::trsv
