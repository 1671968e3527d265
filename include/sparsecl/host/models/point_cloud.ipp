// The bodies of point_cloud.hpp.
#pragma once

#include "point_cloud.hpp"

namespace sparsecl::detail::models {

SPARSECL_BODY point point::from_morton_code(code digits, unsigned dimensions) {
    point p;
    for (unsigned bit = 0; bit < bits; ++bit)
        for (unsigned d = 0; d < dimensions; ++d, digits >>= 1U)
            p.at[d] |= static_cast<std::uint32_t>(digits & 1U) << bit;
    return p;
}

SPARSECL_BODY std::size_t point::cell(std::size_t side) const {
    const auto along = [&](std::size_t d) { return (at[d] * std::uint64_t{side}) >> bits; };
    return (along(2) * side + along(1)) * side + along(0);
}

SPARSECL_BODY std::int64_t point::squared_distance(const point& other) const {
    std::int64_t sum = 0;
    for (std::size_t d = 0; d < at.size(); ++d) {
        const std::int64_t step = std::int64_t{at[d]} - other.at[d];
        sum += step * step;
    }
    return sum;
}

} // namespace sparsecl::detail::models
