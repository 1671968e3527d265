// An undirected graph on the host, whose vertices each stand for some rows of a matrix.
#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

namespace sparsecl::detail {

using vertex = std::uint32_t;
using vertex_list = std::vector<vertex>;

inline constexpr vertex no_vertex = UINT32_MAX;

/// An array whose memory is not touched before it is written, so that spare room costs nothing.
class raw_list {
public:
    explicit raw_list(std::size_t size) : data_(new vertex[size]) {}

    [[nodiscard]] vertex* data() const { return data_.get(); }
    vertex& operator[](std::size_t i) const { return data_[i]; }

private:
    std::unique_ptr<vertex[]> data_; // NOLINT(modernize-avoid-c-arrays)
};

/// A vertex may be its own neighbour.
struct host_graph {
    vertex_list offsets{0};
    raw_list neighbours;
    vertex_list weights;

    [[nodiscard]] vertex size() const { return static_cast<vertex>(weights.size()); }
    [[nodiscard]] std::size_t entries() const { return offsets.back(); }
    [[nodiscard]] std::span<const vertex> around(vertex v) const {
        return {neighbours.data() + offsets[v], neighbours.data() + offsets[v + 1]};
    }
};

/// 0, 1, ..., n - 1
inline vertex_list first_numbers(std::size_t n) {
    vertex_list numbers(n);
    std::iota(numbers.begin(), numbers.end(), vertex{0});
    return numbers;
}

inline vertex_list inverse_of(const vertex_list& permutation) {
    vertex_list inverse(permutation.size());
    for (vertex i = 0; i < permutation.size(); ++i) inverse[permutation[i]] = i;
    return inverse;
}

/// For each key, the places in a list that have it, in ascending order.
struct grouping {
    /// Keys of no_vertex are left out.
    grouping(const vertex_list& keys, std::size_t groups) : offsets(groups + 2) {
        for (const vertex key : keys)
            if (key != no_vertex) ++offsets[key + 2];
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
        members.resize(offsets.back());
        for (vertex i = 0; i < keys.size(); ++i)
            if (keys[i] != no_vertex) members[offsets[keys[i] + 1]++] = i;
        offsets.pop_back();
    }

    std::span<const vertex> operator[](vertex key) const {
        return {members.data() + offsets[key], members.data() + offsets[key + 1]};
    }

    vertex_list offsets;
    vertex_list members;
};

} // namespace sparsecl::detail
