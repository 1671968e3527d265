// The priority queue of the moves that improve a separator. Each of its steps takes constant time.
#pragma once

#include "host_graph.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace sparsecl::detail {

/// Gives the vertex with the largest gain, to within a rounding, and of equal ones the latest.
class gain_buckets {
public:
    /// Gains are rounded to one or two steps for each `usual_weight`.
    explicit gain_buckets(std::size_t usual_weight)
        : shift_(static_cast<int>(std::bit_width(usual_weight / 2))) {}

    [[nodiscard]] bool empty() const { return filled_ == 0; }

    void clear() {
        filled_ = 0;
        entries_.clear();
    }

    void push(vertex v, std::int64_t gain) {
        constexpr std::int64_t no_gain = 52;
        const auto bucket =
            static_cast<std::size_t>(std::clamp<std::int64_t>((gain >> shift_) + no_gain, 0, 63));
        const vertex next = (filled_ >> bucket & 1U) != 0 ? latest_[bucket] : no_vertex;
        latest_[bucket] = static_cast<vertex>(entries_.size());
        entries_.push_back({v, next});
        filled_ |= std::uint64_t{1} << bucket;
    }

    vertex pop() {
        const auto bucket = static_cast<std::size_t>(std::bit_width(filled_) - 1);
        const auto [v, next] = entries_[latest_[bucket]];
        latest_[bucket] = next;
        filled_ ^= std::uint64_t{next == no_vertex ? 1U : 0U} << bucket;
        return v;
    }

private:
    struct entry {
        vertex v;
        vertex next;
    };

    int shift_;
    std::uint64_t filled_ = 0;
    std::array<vertex, 64> latest_{};
    std::vector<entry> entries_;
};

} // namespace sparsecl::detail
