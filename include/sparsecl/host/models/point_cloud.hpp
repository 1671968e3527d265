// The patterns of random points joined to their near neighbours: meshes and road networks.
#pragma once

#include "stencil.hpp"

#include <cmath>
#include <numbers>

namespace sparsecl::detail::models {

/// A point in the unit square or cube, in fixed point.
struct point {
    using code = std::uint64_t;
    static constexpr unsigned bits = 21;
    std::array<std::uint32_t, 3> at{};

    static point from_morton_code(code digits, unsigned dimensions);

    [[nodiscard]] std::size_t cell(std::size_t side) const;

    [[nodiscard]] std::int64_t squared_distance(const point& other) const;
};

/// A template only so that programs that do not use it do not compile its sort.
template <class Point = point>
std::vector<Point> points_in_morton_order(std::size_t n, unsigned dimensions, std::uint64_t seed) {
    random_stream random(seed);
    std::vector<typename Point::code> codes(n);
    for (auto& code : codes) code = random.bits() >> (64 - point::bits * dimensions);
    std::sort(codes.begin(), codes.end());
    std::vector<Point> points(n);
    for (std::size_t i = 0; i < n; ++i) points[i] = point::from_morton_code(codes[i], dimensions);
    return points;
}

/// The radius is the one that gives `row_length` entries a row, the diagonal included.
template <class Value, class Index>
host_csr<Value, Index> point_cloud_pattern(std::size_t n, unsigned dimensions,
                                           std::size_t row_length, std::uint64_t seed) {
    pattern_builder<Value, Index> builder(n, saturating_product(n, row_length));
    const std::vector<point> points = points_in_morton_order(n, dimensions, seed);

    const double volume = static_cast<double>(row_length - 1) / static_cast<double>(n);
    const double radius = dimensions == 3 ? std::cbrt(volume * 0.75 / std::numbers::pi)
                                          : std::sqrt(volume / std::numbers::pi);
    const auto reach = static_cast<std::int64_t>(std::ldexp(radius, point::bits));

    // Cells are at least a radius wide, so a point's neighbours lie in the box around its cell.
    const auto side = std::max<std::size_t>(1, static_cast<std::size_t>(1 / radius));
    std::vector<std::size_t> cell_start(side * side * (dimensions == 3 ? side : 1) + 1);
    for (const point& p : points) ++cell_start[p.cell(side)];
    for (std::size_t c = 1; c < cell_start.size(); ++c) cell_start[c] += cell_start[c - 1];
    std::vector<std::size_t> members(n);
    for (std::size_t i = n; i-- > 0;) members[--cell_start[points[i].cell(side)]] = i;

    const stencil box{.dimensions = static_cast<int>(dimensions)};
    std::vector<std::size_t> cells;
    for (const point& p : points) {
        stencil_neighbours(box, side, p.cell(side), cells);
        for (const std::size_t cell : cells)
            for (std::size_t k = cell_start[cell]; k < cell_start[cell + 1]; ++k)
                if (p.squared_distance(points[members[k]]) <= reach * reach)
                    builder.add(members[k]);
        builder.end_row();
    }
    return builder.finish();
}

} // namespace sparsecl::detail::models

#ifndef SPARSECL_COMPILED
#include "point_cloud.ipp"
#endif
