// Which rank owns which rows, or columns.
#pragma once

#include "../host/host_matrix.hpp"
#include "../host/validation.hpp"
#include "communicator.hpp"

namespace sparsecl {
namespace detail::mpi {

/// How many indices each rank owns.
struct rank_counts {
    distributed::communicator comm;
    std::vector<std::size_t> counts;
};

} // namespace detail::mpi

namespace distributed {

/// Each rank owns a run of the global indices, in the order of the ranks. It may be empty. Copies
/// are cheap.
class partition {
public:
    /// From how many this rank owns.
    partition(const communicator& comm, std::size_t own)
        : partition(
              detail::mpi::rank_counts{comm, detail::mpi::group_of(comm).one_from_each(own)}) {}

    /// As even as can be.
    static partition even(const communicator& comm, std::size_t total) {
        if (const auto all = detail::mpi::group_of(comm).one_from_each(total);
            std::any_of(all.begin(), all.end(), [&](std::size_t each) { return each != total; }))
            detail::fail<invalid_argument>(
                {"the ranks give different totals for an even partition"});
        const auto ranks = static_cast<std::size_t>(comm.size());
        return {comm,
                total / ranks + (static_cast<std::size_t>(comm.rank()) < total % ranks ? 1 : 0)};
    }

    // No moves, so that it is never empty.
    partition(const partition&) = default;
    partition& operator=(const partition&) = default;
    ~partition() = default;

    [[nodiscard]] const communicator& comm() const { return comm_; }
    [[nodiscard]] std::size_t total() const { return static_cast<std::size_t>(inside_->back()); }
    /// Of this rank.
    [[nodiscard]] std::int64_t first() const { return (*inside_)[own_rank()]; }
    [[nodiscard]] std::size_t count() const {
        return static_cast<std::size_t>((*inside_)[own_rank() + 1] - first());
    }
    [[nodiscard]] bool owns(std::int64_t index) const {
        return index >= first() && index < (*inside_)[own_rank() + 1];
    }
    [[nodiscard]] int owner(std::int64_t index) const {
        if (index < 0 || index >= inside_->back())
            detail::fail<invalid_argument>(
                {"index ", index, " is outside a partition of ", total()});
        return static_cast<int>(std::upper_bound(inside_->begin(), inside_->end(), index) -
                                inside_->begin() - 1);
    }

    bool operator==(const partition& other) const {
        return comm_ == other.comm_ && (inside_ == other.inside_ || *inside_ == *other.inside_);
    }

private:
    friend detail::access;

    explicit partition(const detail::mpi::rank_counts& given) : comm_(given.comm) {
        std::vector<std::int64_t> firsts{0};
        for (const std::size_t count : given.counts) {
            if (count > detail::largest_index<std::int32_t>)
                detail::fail<overflow_error>({"rank ", firsts.size() - 1, " would own ", count,
                                              " indices, and a rank can own ",
                                              detail::largest_index<std::int32_t>});
            firsts.push_back(firsts.back() + static_cast<std::int64_t>(count));
        }
        inside_ = detail::new_shared<const std::vector<std::int64_t>>(std::move(firsts));
    }

    [[nodiscard]] std::size_t own_rank() const { return static_cast<std::size_t>(comm_.rank()); }

    communicator comm_;
    /// Each rank's first index, and the total.
    std::shared_ptr<const std::vector<std::int64_t>> inside_;
};

} // namespace distributed

namespace detail::mpi {

using distributed::partition;

inline const group& group_of(const partition& parts) {
    return group_of(parts.comm());
}

/// Every rank knows both partitions whole, so all throw or none does.
inline void require_partition(const partition& given, const partition& needed,
                              std::string_view what) {
    if (given.comm() != needed.comm())
        fail<invalid_argument>({"the operands belong to different communicators"});
    if (given != needed)
        fail<dimension_error>({what, " has another partition than it needs: of ", given.total(),
                               " indices, not that of ", needed.total()});
}

inline const std::vector<std::int64_t>& firsts_of(const partition& parts) {
    return *access::inside(parts);
}

/// The partition in which each rank starts where `move` takes its present start. That is called for
/// the ranks in turn, and last for the total.
template <class Move>
partition with_moved_starts(const partition& parts, Move move) {
    rank_counts moved{parts.comm(), {}};
    std::size_t start = move(std::size_t{0});
    for (const std::int64_t first : std::span(firsts_of(parts)).subspan(1)) {
        const std::size_t end = move(static_cast<std::size_t>(first));
        moved.counts.push_back(end - std::exchange(start, end));
    }
    return access::wrap<partition>(std::move(moved));
}

/// The partition in which ranks hand their indices to the last one before them that has kept its
/// own, as long as that then has at most `most`.
inline partition gathered_up_to(const partition& parts, std::size_t most) {
    const std::vector<std::int64_t>& firsts = firsts_of(parts);
    rank_counts joined{parts.comm(), std::vector<std::size_t>(firsts.size() - 1)};
    for (std::size_t rank = 0, leader = 0; rank < joined.counts.size(); ++rank) {
        const auto count = static_cast<std::size_t>(firsts[rank + 1] - firsts[rank]);
        if (count != 0 && (joined.counts[leader] == 0 || joined.counts[leader] + count > most))
            leader = rank;
        joined.counts[leader] += count;
    }
    return access::wrap<partition>(std::move(joined));
}

/// For a list of sorted indices.
inline messages messages_to_owners(const partition& parts, std::span<const std::int64_t> indices) {
    messages all;
    for (auto next = indices.begin(); next != indices.end();) {
        const int rank = parts.owner(*next);
        const auto end = std::lower_bound(next, indices.end(),
                                          firsts_of(parts)[static_cast<std::size_t>(rank) + 1]);
        all.add(rank, static_cast<std::size_t>(end - std::exchange(next, end)));
    }
    return all;
}

/// Sends each item to the rank that owns the index which `index_of` gives for it, in their order.
/// Returns those that have come, in the order of the ranks.
template <class T, class IndexOf>
std::vector<T> send_to_owners(const partition& parts, const std::vector<T>& items,
                              IndexOf index_of) {
    return group_of(parts).together([&] {
        std::vector<std::size_t> places(firsts_of(parts).size());
        const auto rank_of = [&](const T& item) {
            return static_cast<std::size_t>(parts.owner(index_of(item)));
        };
        for (const T& item : items) ++places[rank_of(item) + 1];
        messages targets;
        for (std::size_t rank = 0; rank + 1 < places.size(); ++rank) {
            targets.add(static_cast<int>(rank), places[rank + 1]);
            places[rank + 1] += places[rank];
        }
        std::vector<T> by_owner(items.size());
        for (const T& item : items) by_owner[places[rank_of(item)]++] = item;
        return group_of(parts).exchange(std::move(by_owner), targets).items;
    });
}

} // namespace detail::mpi
} // namespace sparsecl
