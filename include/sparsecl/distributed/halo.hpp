// Brings a rank the elements of a vector that it needs and does not own: its ghosts.
#pragma once

#include "../primitives/lists.hpp"
#include "partition.hpp"
#include "staging.hpp"

#include <functional>

namespace sparsecl::detail::mpi {

class halo {
public:
    /// `ghosts` are sorted global indices.
    halo(const partition& parts, std::vector<std::int64_t> ghosts)
        : parts_(parts), ghosts_(std::move(ghosts)) {
        const by_rank<std::int64_t> asked = send_to_owners(parts, ghosts_, std::identity{});
        group_of(parts).together([&] {
            std::vector<std::size_t> counts(asked.starts.size() - 1);
            for (const std::int64_t ghost : ghosts_)
                ++counts[static_cast<std::size_t>(parts.owner(ghost))];
            sources_ = neighbours_of(group::starts_of(counts));
            targets_ = neighbours_of(asked.starts);
            sent_.resize(asked.items.size());
            for (std::size_t k = 0; k < sent_.size(); ++k)
                sent_[k] = static_cast<std::int32_t>(asked.items[k] - parts.first());
            sent_on_device_ = buffer::from_host(parts.comm().context(), tag_of<std::int32_t>,
                                                sent_.size(), sent_.data());
            outgoing_.emplace(parts.comm().context(), sent_.size() * widest_value);
            incoming_.emplace(parts.comm().context(), ghosts_.size() * widest_value);
        });
    }

    [[nodiscard]] const std::vector<std::int64_t>& ghosts() const { return ghosts_; }

    [[nodiscard]] const context& owner() const { return parts_.comm().context(); }
    [[nodiscard]] const group& ranks() const { return group_of(parts_); }

    /// The ghosts' values, in scratch memory. What `meanwhile` enqueues runs while they travel.
    /// Waits if the rank has neighbours.
    template <class Work>
    [[nodiscard]] buffer fetch(const strided& own, Work meanwhile) const {
        const std::size_t bytes = own.type().bytes;
        buffer values = buffer::scratch(own.owner(), own.type(), ghosts_.size());
        if (!sent_.empty())
            gathered(sent_on_device_, own).read(0, sent_.size() * bytes, outgoing_->data());
        meanwhile();
        if (sources_.empty() && targets_.empty()) return values;
        detail::check(clFlush(own.owner().queue()), "clFlush");
        trade(outgoing_->data(), incoming_->data(), bytes);
        values.write(0, values.bytes(), incoming_->data());
        return values;
    }

    /// The same on the host.
    template <class T>
    [[nodiscard]] std::vector<T> fetch(const std::vector<T>& own) const {
        std::vector<T> packed(sent_.size());
        for (std::size_t k = 0; k < sent_.size(); ++k)
            packed[k] = own[static_cast<std::size_t>(sent_[k])];
        std::vector<T> values(ghosts_.size());
        trade(packed.data(), values.data(), sizeof(T));
        return values;
    }

private:
    static constexpr std::size_t widest_value = sizeof(std::complex<double>);

    struct neighbour {
        int rank;
        std::size_t start;
        int count;
    };

    static std::vector<neighbour> neighbours_of(const std::vector<int>& starts) {
        std::vector<neighbour> all;
        for (std::size_t r = 0; r + 1 < starts.size(); ++r)
            if (starts[r + 1] != starts[r])
                all.push_back({static_cast<int>(r), static_cast<std::size_t>(starts[r]),
                               starts[r + 1] - starts[r]});
        return all;
    }

    void trade(const void* outgoing, void* incoming, std::size_t bytes) const {
        MPI_Comm raw = group_of(parts_).raw;
        const element_type element(bytes);
        std::vector<MPI_Request> requests(sources_.size() + targets_.size());
        MPI_Request* request = requests.data();
        for (const auto& [rank, start, count] : sources_)
            check(MPI_Irecv(static_cast<std::byte*>(incoming) + start * bytes, count, element.raw,
                            rank, 0, raw, request++));
        for (const auto& [rank, start, count] : targets_)
            check(MPI_Isend(static_cast<const std::byte*>(outgoing) + start * bytes, count,
                            element.raw, rank, 0, raw, request++));
        check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
    }

    partition parts_;
    std::vector<std::int64_t> ghosts_;
    std::vector<neighbour> sources_;
    std::vector<neighbour> targets_;
    /// Which of its own elements a rank sends, target by target.
    std::vector<std::int32_t> sent_;
    buffer sent_on_device_;
    std::optional<staging_area> outgoing_;
    std::optional<staging_area> incoming_;
};

inline void sort_uniquely(std::vector<std::int64_t>& indices) {
    std::sort(indices.begin(), indices.end());
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

inline std::size_t place_among(const std::vector<std::int64_t>& sorted, std::int64_t index) {
    return static_cast<std::size_t>(std::lower_bound(sorted.begin(), sorted.end(), index) -
                                    sorted.begin());
}

} // namespace sparsecl::detail::mpi
