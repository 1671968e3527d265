// Brings a rank the elements of a vector that it needs and does not own: its ghosts.
#pragma once

#include "../dense/interleaved.hpp"
#include "../formats/wide_copy.hpp"
#include "partition.hpp"

#include <functional>

#include SPARSECL_KERNELS(distributed/pack.cl)

namespace sparsecl::detail::mpi {

/// Copies the rows of `from` that `list` names, or without a list all, to `to` from `first_row` on,
/// row by row and without gaps.
inline void pack_rows(const dense_block& from, const buffer& list, const buffer& to,
                      std::size_t first_row = 0) {
    const std::size_t rows = list.size() != 0 ? list.size() : from.rows;
    if (rows == 0 || to.size() == 0) return;
    // A plain copy needs no division by the width.
    if (list.size() == 0 && from.cols > 1 && from.steps() == size_pair{from.cols, 1})
        return pack_rows(dense_block::of({from.storage, from.offset, from.elements()}), {}, to,
                         first_row * from.cols);
    const std::size_t words = to.type().bytes / sizeof(cl_uint);
    map(to.owner(), {{kernels::pack}, tag_of<std::int32_t>, tag_of<std::int32_t>}, "pack_rows",
        rows * from.cols * words, size_pair{from.cols, words}, list, from.storage.memory(),
        from.offset, from.steps(), to.memory(), first_row * from.cols * words);
}

/// Who sends which of its elements to whom.
class halo {
public:
    /// `ghosts` are sorted global indices.
    halo(const partition& parts, std::vector<std::int64_t> ghosts)
        : via_(access::inside(parts.comm())) {
        ranks().together([&] {
            sources_ = messages_to_owners(parts, ghosts);
            auto [asked, targets] = ranks().exchange(std::move(ghosts), sources_);
            targets_ = std::move(targets);
            for (std::int64_t& index : asked) index -= parts.first();
            sent_ = narrowed(owner(), tag_of<std::int32_t>, asked);
        });
    }

    /// From messages that the ranks have agreed on.
    halo(std::shared_ptr<const transport> via, messages targets, buffer sent, messages sources)
        : via_(std::move(via)), sources_(std::move(sources)), targets_(std::move(targets)),
          sent_(std::move(sent)) {}

    [[nodiscard]] const std::shared_ptr<const transport>& via() const { return via_; }
    [[nodiscard]] const context& owner() const { return via_->owner(); }
    [[nodiscard]] const group& ranks() const { return via_->ranks(); }
    [[nodiscard]] const messages& sources() const { return sources_; }
    [[nodiscard]] const messages& targets() const { return targets_; }
    /// Which of its own elements the rank sends, target by target.
    [[nodiscard]] const buffer& sent() const { return sent_; }

    /// The ghosts' rows, in scratch memory. What `meanwhile` enqueues runs while they travel. Waits
    /// if the rank has neighbours.
    [[nodiscard]] dense_block fetch(const dense_block& own,
                                    const collective::step& meanwhile = {}) const {
        const dense_block packed = scratch_like(own, sent_.size());
        pack_rows(own, sent_, packed.storage);
        return trade(packed, meanwhile);
    }

    /// The same for the rows that are sent, without gaps.
    [[nodiscard]] dense_block trade(const dense_block& packed,
                                    const collective::step& meanwhile = {}) const {
        dense_block ghosts = scratch_like(packed, sources_.items());
        via_->trade(targets_, packed.storage, sources_, ghosts.storage,
                    packed.cols * packed.type().bytes, meanwhile);
        return ghosts;
    }

private:
    std::shared_ptr<const transport> via_;
    messages sources_;
    messages targets_;
    buffer sent_;
};

/// Takes a vector from its owners to a rank's own choice of elements, in their order. One run of
/// those is a run of its own elements, which stays on the device, and the others are ghosts.
struct route {
    std::shared_ptr<const halo> exchange;
    /// The ghosts before that run, where it starts among the own elements, and its length.
    std::size_t below = 0;
    std::size_t first_kept = 0;
    std::size_t kept = 0;

    [[nodiscard]] std::size_t size() const { return kept + exchange->sources().items(); }

    [[nodiscard]] dense_block operator()(const dense_block& own) const {
        const buffer all = buffer::recycled(own.owner(), own.type(), size() * own.cols);
        place(exchange->fetch(own, [&] { keep(own, all); }), all);
        return dense_block::whole(all, size(), own.cols, layout::row_major);
    }

    void keep(const dense_block& own, const buffer& all) const {
        pack_rows(own.part(first_kept, 0, kept, own.cols), {}, all, below);
    }

    /// Puts the ghosts on either side of the run.
    void place(const dense_block& ghosts, const buffer& all) const {
        pack_rows(ghosts.part(0, 0, below, ghosts.cols), {}, all);
        pack_rows(ghosts.part(below, 0, ghosts.rows - below, ghosts.cols), {}, all, below + kept);
    }
};

} // namespace sparsecl::detail::mpi
