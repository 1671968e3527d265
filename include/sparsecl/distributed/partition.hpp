// Which rank owns which rows, or columns.
#pragma once

#include "../host/host_matrix.hpp"
#include "../host/validation.hpp"
#include "communicator.hpp"

namespace sparsecl {
namespace distributed {

/// Each rank owns a run of the global indices, in the order of the ranks. It may be empty. Copies
/// are cheap.
class partition {
public:
    /// From how many this rank owns.
    partition(const communicator& comm, std::size_t own) : comm_(comm) {
        std::vector<std::int64_t> firsts{0};
        for (const std::size_t count : detail::mpi::group_of(comm).one_from_each(own)) {
            if (count > detail::largest_index<std::int32_t>)
                detail::fail<overflow_error>({"rank ", firsts.size() - 1, " would own ", count,
                                              " indices, and a rank can own ",
                                              detail::largest_index<std::int32_t>});
            firsts.push_back(firsts.back() + static_cast<std::int64_t>(count));
        }
        firsts_ = detail::new_shared<const std::vector<std::int64_t>>(std::move(firsts));
    }

    /// As even as can be.
    static partition even(const communicator& comm, std::size_t total) {
        if (const auto all = detail::mpi::group_of(comm).one_from_each(total);
            all != std::vector(all.size(), total))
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
    [[nodiscard]] std::size_t total() const { return static_cast<std::size_t>(firsts_->back()); }
    /// Of this rank.
    [[nodiscard]] std::int64_t first() const { return (*firsts_)[own_rank()]; }
    [[nodiscard]] std::size_t count() const {
        return static_cast<std::size_t>((*firsts_)[own_rank() + 1] - first());
    }
    [[nodiscard]] bool owns(std::int64_t index) const {
        return index >= first() && index < (*firsts_)[own_rank() + 1];
    }
    [[nodiscard]] int owner(std::int64_t index) const {
        if (index < 0 || index >= firsts_->back())
            detail::fail<invalid_argument>(
                {"index ", index, " is outside a partition of ", total()});
        return static_cast<int>(std::upper_bound(firsts_->begin(), firsts_->end(), index) -
                                firsts_->begin() - 1);
    }

    bool operator==(const partition& other) const {
        return comm_ == other.comm_ && (firsts_ == other.firsts_ || *firsts_ == *other.firsts_);
    }

private:
    [[nodiscard]] std::size_t own_rank() const { return static_cast<std::size_t>(comm_.rank()); }

    communicator comm_;
    std::shared_ptr<const std::vector<std::int64_t>> firsts_;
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

/// Sends each item to the rank that owns the index which `index_of` gives for it, in their order.
template <class T, class IndexOf>
by_rank<T> send_to_owners(const partition& parts, const std::vector<T>& items, IndexOf index_of) {
    std::vector<std::size_t> counts(static_cast<std::size_t>(parts.comm().size()));
    const std::vector<T> sorted = group_of(parts).together([&] {
        const auto rank_of = [&](const T& item) {
            return static_cast<std::size_t>(parts.owner(index_of(item)));
        };
        for (const T& item : items) ++counts[rank_of(item)];
        std::vector<int> places = group::starts_of(counts);
        std::vector<T> by_owner(items.size());
        for (const T& item : items)
            by_owner[static_cast<std::size_t>(places[rank_of(item)]++)] = item;
        return by_owner;
    });
    return group_of(parts).exchange(sorted, counts);
}

} // namespace detail::mpi
} // namespace sparsecl
