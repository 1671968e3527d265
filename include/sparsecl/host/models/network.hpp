// The patterns with very uneven rows: circuits and power-law graphs.
#pragma once

#include "../assembly.hpp"
#include "pattern.hpp"

namespace sparsecl::detail::models {

/// Four entries near the diagonal and one anywhere, plus ten supply rails: rows and columns that
/// each touch a tenth of the nodes.
template <class Value, class Index>
host_csr<Value, Index> circuit_pattern(std::size_t n, std::uint64_t seed) {
    constexpr std::size_t rails = 10;
    constexpr std::size_t near_entries = 4;
    constexpr std::size_t nearness = 32;
    pattern_builder<Value, Index> builder(n, saturating_product(n, near_entries + 4));

    const std::size_t spacing = divide_up(n, rails);
    const auto rail_of = [&](std::size_t node) {
        const auto rail = static_cast<std::size_t>(uniform_at(~seed, node, 0) * rails);
        return std::min(rail * spacing, n - 1);
    };
    random_stream random(seed);
    for (std::size_t i = 0; i < n; ++i) {
        const std::size_t first = i - std::min(i, nearness);
        const std::size_t end = std::min(n, i + nearness + 1);
        builder.add(i);
        for (std::size_t k = 0; k < near_entries; ++k)
            builder.add(first + random.below(end - first));
        builder.add(random.below(n));
        builder.add(rail_of(i));
        if (i % spacing == 0)
            for (std::size_t j = 0; j < n; ++j)
                if (rail_of(j) == i) builder.add(j);
        builder.end_row();
    }
    return builder.finish();
}

/// R-MAT (0.57, 0.19, 0.19) on 2^scale shuffled vertices with 16 edges each, plus the diagonal.
template <class Value, class Index>
host_csr<Value, Index> rmat_pattern(std::size_t scale, std::uint64_t seed) {
    constexpr std::size_t edges_per_vertex = 16;
    if (scale > 58) fail<overflow_error>({"rmat:", scale, " asks for 2^", scale, " vertices"});
    const std::size_t n = std::size_t{1} << scale;
    require_index_holds<Index>(n * (edges_per_vertex + 1), "entries");
    std::vector<triplet<Value, Index>> edges;
    edges.reserve(n * (edges_per_vertex + 1));

    random_stream random(seed);
    std::vector<Index> label(n);
    for (std::size_t i = 0; i < n; ++i) {
        label[i] = static_cast<Index>(i);
        edges.push_back({label[i], label[i], {}});
        std::swap(label[i], label[random.below(i + 1)]);
    }
    for (std::size_t e = 0; e < n * edges_per_vertex; ++e) {
        std::size_t from = 0;
        std::size_t to = 0;
        for (std::size_t level = 0; level < scale; ++level) {
            const double u = random.uniform();
            const auto quadrant =
                std::size_t{u >= 0.57} + std::size_t{u >= 0.76} + std::size_t{u >= 0.95};
            from = 2 * from + quadrant / 2;
            to = 2 * to + quadrant % 2;
        }
        edges.push_back({label[from], label[to], {}});
    }
    return assemble(n, n, edges);
}

} // namespace sparsecl::detail::models
