// A rank's own indices and its ghosts, numbered together in their global order.
#pragma once

#include "../formats/wide_copy.hpp"
#include "../primitives/lists.hpp"
#include "../primitives/scan.hpp"
#include "../primitives/sort.hpp"
#include "halo.hpp"

#include SPARSECL_KERNELS(distributed/numbering.cl)

namespace sparsecl::detail::mpi {

inline constexpr type_tag local_index = tag_of<std::int32_t>;
inline constexpr type_tag global_index = tag_of<std::int64_t>;

inline constexpr program_key numbering_program{{kernels::numbering}, local_index, local_index};

/// Launches a kernel of numbering.cl, and returns the n indices that it writes, with room for
/// `spare` more.
template <class... Arguments>
buffer indices_by(const context& ctx, const char* name, type_tag type, std::size_t n,
                  std::size_t spare, const Arguments&... arguments) {
    buffer result = buffer::recycled(ctx, type, n + spare);
    map(ctx, numbering_program, name, n, arguments..., result);
    return result;
}

inline void require_local_indices(std::size_t count) {
    if (count > largest_index<std::int32_t>)
        fail<overflow_error>({"a rank would number ", count,
                              " indices or entries with its ghosts', and can number ",
                              largest_index<std::int32_t>, "; use more ranks"});
}

inline dense_block column_of(const buffer& values) {
    return dense_block::of(strided::whole(values));
}

/// values[list], for any type.
inline buffer picked(const buffer& list, const buffer& values) {
    buffer result = buffer::recycled(values.owner(), values.type(), list.size());
    pack_rows(column_of(values), list, result);
    return result;
}

/// Waits.
inline std::vector<std::size_t> elements_at(const buffer& list,
                                            const std::vector<std::size_t>& places) {
    const std::vector<std::int64_t> wide(places.begin(), places.end());
    return indices_on_host(picked(narrowed(list.owner(), local_index, wide), list));
}

/// The keys outside a range, sorted and each once. They are below `bound`, or -1 for none. Waits.
inline std::vector<std::int64_t> distinct(const buffer& keys, std::size_t bound,
                                          size_pair left_out = {}) {
    const auto thinned = [&](const buffer& all) {
        return picked(compact(indices_by(all.owner(), "flag_distinct", local_index, all.size(), 1,
                                         all, left_out)),
                      all);
    };
    const buffer some = thinned(keys);
    if (some.size() == 0) return {};
    return thinned(sort(some, bound).keys).to_host<std::int64_t>();
}

class numbering {
public:
    /// `others` are sorted.
    explicit numbering(const partition& owners, std::vector<std::int64_t> others = {})
        : parts(owners), ghosts(std::move(others)),
          below(static_cast<std::size_t>(std::ranges::lower_bound(ghosts, parts.first()) -
                                         ghosts.begin())),
          on_device_(narrowed(owner(), global_index, ghosts)) {}

    /// With a ghost for each of these global indices that the rank does not own. Waits.
    static numbering holding(const partition& owners, const buffer& globals) {
        const auto first = static_cast<std::size_t>(owners.first());
        return numbering(owners,
                         distinct(globals, owners.total(), {first, first + owners.count()}));
    }

    /// With the ghosts of both, in whole nodes of `block` indices.
    [[nodiscard]] numbering widened(const numbering& other, std::size_t block = 1) const {
        std::vector<std::int64_t> both;
        std::ranges::set_union(ghosts, other.ghosts, std::back_inserter(both));
        if (block == 1) return numbering(parts, std::move(both));
        std::vector<std::int64_t> nodes;
        const auto side = static_cast<std::int64_t>(block);
        for (const std::int64_t ghost : both)
            if (nodes.empty() || nodes.back() < ghost)
                for (std::int64_t j = 0; j < side; ++j) nodes.push_back(ghost / side * side + j);
        return numbering(parts, std::move(nodes));
    }

    /// The same indices, and those that the rank owns in another partition. Waits.
    [[nodiscard]] numbering with_owners(const partition& owners) const {
        return owners == parts ? *this : holding(owners, all_globals());
    }

    const partition parts;
    const std::vector<std::int64_t> ghosts;
    /// The ghosts before the own indices.
    const std::size_t below;

    [[nodiscard]] const context& owner() const { return parts.comm().context(); }
    [[nodiscard]] std::size_t size() const { return parts.count() + ghosts.size(); }
    [[nodiscard]] const buffer& ghosts_on_device() const { return on_device_; }

    [[nodiscard]] std::int64_t global(std::size_t index) const {
        if (index < below) return ghosts[index];
        if (index - below >= parts.count()) return ghosts[index - parts.count()];
        return parts.first() + static_cast<std::int64_t>(index - below);
    }

    /// Of the first n.
    [[nodiscard]] buffer to_global(const buffer& indices, std::size_t n) const {
        return indices_by(owner(), "make_global", global_index, n, 0, indices,
                          counts(parts.count()), on_device_);
    }
    [[nodiscard]] buffer all_globals() const { return to_global({}, size()); }
    /// One that is not numbered here becomes -1.
    [[nodiscard]] buffer to_local(const buffer& globals) const {
        require_local_indices(size());
        return indices_by(owner(), "make_local", local_index, globals.size(), 0, globals,
                          counts(parts.count()), on_device_);
    }
    /// The same in a numbering of the ghosts alone.
    [[nodiscard]] buffer to_ghosts(const buffer& globals) const {
        return indices_by(owner(), "make_local", local_index, globals.size(), 0, globals, counts(0),
                          on_device_);
    }

    /// Brings a vector to these indices from its owners in `from`. Collective.
    [[nodiscard]] route route_from(const partition& from) const {
        const auto end_of = [](const partition& own) {
            return own.first() + static_cast<std::int64_t>(own.count());
        };
        const std::int64_t start = std::max(from.first(), parts.first());
        route made;
        if (const std::int64_t end = std::min(end_of(from), end_of(parts)); start < end)
            made = {nullptr, below + static_cast<std::size_t>(start - parts.first()),
                    static_cast<std::size_t>(start - from.first()),
                    static_cast<std::size_t>(end - start)};
        std::vector<std::int64_t> wanted(size() - made.kept);
        for (std::size_t k = 0; k < wanted.size(); ++k)
            wanted[k] = global(k < made.below ? k : k + made.kept);
        made.exchange = new_shared<halo>(from, std::move(wanted));
        return made;
    }

private:
    /// Fills the start of INDEX_MAP.
    [[nodiscard]] std::array<cl_ulong, 4> counts(std::size_t own) const {
        return {below, own, static_cast<cl_ulong>(parts.first()), ghosts.size()};
    }

    buffer on_device_;
};

} // namespace sparsecl::detail::mpi
