// Seeded test matrices by name, such as "poisson3d:100".
#pragma once

#include "models/network.hpp"
#include "models/point_cloud.hpp"

#include <charconv>
#include <new>

namespace sparsecl {

struct model_options {
    std::uint64_t seed = 1;
    /// Gives (i, j) and (j, i) one value, so that a symmetric pattern is positive definite.
    bool symmetric_values = true;
};

namespace detail::models {

template <class Value, class Index>
host_csr<Value, Index> pattern(std::string_view family, std::size_t n, std::uint64_t seed) {
    const auto grid = [&](stencil shape) { return stencil_pattern<Value, Index>(shape, n, seed); };
    if (family == "poisson2d") return grid({.dimensions = 2, .corners = false});
    if (family == "poisson3d") return grid({.corners = false});
    if (family == "box27") return grid({});
    if (family == "fem3dof") return grid({.unknowns = 3});
    if (family == "ragged27") return grid({.share_kept = 0.6});
    if (family == "mesh3d") return point_cloud_pattern<Value, Index>(n, 3, 15, seed);
    if (family == "road") return point_cloud_pattern<Value, Index>(n, 2, 4, seed);
    if (family == "circuit") return circuit_pattern<Value, Index>(n, seed);
    if (family == "rmat") return rmat_pattern<Value, Index>(n, seed);
    fail<invalid_argument>({"there is no model problem ", excerpt(family),
                            "; choose from poisson2d, poisson3d, box27, fem3dof, ragged27, mesh3d, "
                            "road, circuit and rmat"});
}

template <class Value, class Index>
void set_laplacian_values(host_csr<Value, Index>& a, real_of<Value> diagonal) {
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            a.values[k] = static_cast<std::size_t>(a.columns[k]) == i ? diagonal : -1;
}

/// Off the diagonal between -10 and -1; the diagonal outweighs the rest of its row by 1.
template <class Value, class Index>
void set_random_values(host_csr<Value, Index>& a, const model_options& options) {
    using real = real_of<Value>;
    for (std::size_t i = 0, k = 0; i < a.rows; ++i) {
        double sum = 1;
        std::size_t diagonal = k;
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k) {
            const auto j = static_cast<std::size_t>(a.columns[k]);
            if (j == i) {
                diagonal = k;
                continue;
            }
            const double u = options.symmetric_values && j < i ? uniform_at(options.seed, j, i)
                                                               : uniform_at(options.seed, i, j);
            const auto size = static_cast<real>(1 + 9 * u);
            a.values[k] = -size;
            sum += static_cast<double>(size);
        }
        a.values[diagonal] = static_cast<real>(sum);
    }
}

} // namespace detail::models

/// The matrix that `name` stands for, written "family:size". The manual lists the families.
template <numeric_value Value, index_value Index = std::int32_t>
host_csr<Value, Index> model_problem(std::string_view name, const model_options& options = {}) {
    const std::string_view family = name.substr(0, name.find(':'));
    const std::string_view digits = name.substr(std::min(name.size(), family.size() + 1));
    std::size_t size = 0;
    const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), size);
    if (parsed.ptr != digits.data() + digits.size() || size == 0)
        detail::fail<invalid_argument>({"a model problem is a family and a positive size, such as "
                                        "poisson3d:100, not ",
                                        detail::excerpt(name)});
    try {
        auto a = detail::models::pattern<Value, Index>(family, size, options.seed);
        if (family.starts_with("poisson"))
            detail::models::set_laplacian_values(a, family == "poisson2d" ? 4 : 6);
        else
            detail::models::set_random_values(a, options);
        return a;
    } catch (const std::bad_alloc&) {
    } catch (const std::length_error&) {
    }
    detail::fail<out_of_memory>({name, " does not fit in host memory"});
}

} // namespace sparsecl
