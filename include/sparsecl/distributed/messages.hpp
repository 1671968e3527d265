// The parts of a list that go to other ranks, or come from them.
#pragma once

#include "../core/error.hpp"
#include "../core/text.hpp"

#include <algorithm>
#include <climits>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace sparsecl::detail::mpi {

/// The items of a list that go to one rank, or come from it.
struct message {
    int rank;
    std::size_t start;
    std::size_t count;
};

/// The messages that make up a list, in the order of their ranks.
struct messages : std::vector<message> {
    [[nodiscard]] std::size_t items() const { return empty() ? 0 : back().start + back().count; }

    /// Up to so many runs of messages, with about equal numbers of items.
    [[nodiscard]] std::vector<std::span<const message>> in_pieces(std::size_t most) const {
        const auto piece_of = [&](const message& each) {
            return (each.start + each.count / 2) * most / items();
        };
        std::vector<std::span<const message>> pieces;
        for (auto first = begin(); first != end();) {
            const auto last = std::find_if(first, end(), [&](const message& each) {
                return piece_of(each) != piece_of(*first);
            });
            pieces.emplace_back(std::exchange(first, last), last);
        }
        return pieces;
    }

    /// For the next items of the list.
    void add(int rank, std::size_t count) {
        if (count == 0) return;
        if (empty() || back().rank != rank) push_back({rank, items(), 0});
        back().count += count;
        if (back().count > INT_MAX)
            fail<overflow_error>({"a rank can send at most ", INT_MAX, " items to another"});
    }
};

/// A list in host memory, which is sent or received a few messages at a time.
struct list_in_pieces {
    std::vector<std::span<const message>> pieces;
    void* items = nullptr;
    /// Is called with a piece's number before that is sent, or once it has come.
    std::function<void(std::size_t)> attend{};
};

template <class T>
struct received {
    std::vector<T> items;
    messages sources;
};

} // namespace sparsecl::detail::mpi
