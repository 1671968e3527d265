// The rows or the columns of a matrix that may be one process's part of a larger one.
//
// A process then numbers its own indices together with some ghosts, which others own, in their
// global order. So rows stay sorted, and every kernel for a whole matrix runs on the part as it is.
// What it computes for the own rows is right if it reads nothing beyond the ghosts. What it
// computes for a ghost is not, and is ignored or replaced by what the owner has.
#pragma once

#include "../formats/storage.hpp"
#include "collective.hpp"

namespace sparsecl::detail {

using map_ptr = std::shared_ptr<const index_map>;

/// Brings a process the rows of a matrix, for any values in its pattern.
class row_transfer {
public:
    virtual ~row_transfer() = default;

    /// Each entry has `width` values, and those of a row lie together.
    [[nodiscard]] virtual buffer values_for(const buffer& given, std::size_t width) const = 0;

    [[nodiscard]] csr_arrays operator()(const csr_arrays& given) const {
        return {pattern, values_for(given.values, 1)};
    }

    csr_pattern pattern;
};

using layout_maker = std::function<std::shared_ptr<const sparse_storage>(const csr_arrays&)>;

struct split_matrix {
    /// On the processes' own elements.
    operator_ptr whole;
    /// The own rows and columns, which are all of them on a single process.
    std::shared_ptr<const sparse_storage> local;
};

/// distributed/ implements it. Calls that take values or patterns are collective, and wait. A
/// pattern keeps the maps and transfers that are made for it.
class index_map {
public:
    virtual ~index_map() = default;

    /// The ghosts before the own indices, those indices, and all that are numbered here.
    std::size_t below = 0;
    std::size_t own = 0;
    std::size_t size = 0;
    /// Of the own indices among those of all processes.
    collective::place place{};

    [[nodiscard]] virtual const context& owner() const = 0;
    [[nodiscard]] virtual const collective& ranks() const = 0;
    [[nodiscard]] virtual std::size_t global(std::size_t index) const = 0;

    /// Gives the ghosts' rows of a packed, row-major block what their owners have.
    virtual void share(const dense_block& values) const = 0;
    /// Such a block, from the rows that the processes own in another map.
    [[nodiscard]] virtual dense_block import(const dense_block& owned,
                                             const index_map& from) const = 0;
    /// The same as share() for indices of another map, or -1. They become indices of the result.
    [[nodiscard]] virtual map_ptr share_indices(const buffer& indices,
                                                const index_map& of) const = 0;

    /// The map of the indices that a scan of shared flags picks out.
    [[nodiscard]] virtual map_ptr subset(const buffer& places) const = 0;
    /// That of the nodes which have `divisor` indices each, and then of `times` indices for each.
    [[nodiscard]] virtual map_ptr regrouped(std::size_t divisor, std::size_t times) const = 0;
    /// One without ghosts, in which no node of `block` indices is cut, and in which neighbouring
    /// processes have handed their indices to one of them while that has at most `gathered`.
    [[nodiscard]] virtual map_ptr owners(std::size_t gathered = 0, std::size_t block = 1) const = 0;
    [[nodiscard]] virtual bool has_owners_of(const index_map& other) const = 0;
    [[nodiscard]] virtual bool has_ghosts_of(const index_map& other) const = 0;

    // For a pattern whose row map this is:

    /// The own rows, and the others that have entries in the own columns.
    [[nodiscard]] virtual map_ptr rows_touching(const csr_pattern& a) const = 0;
    /// The own rows of a square matrix and so many layers of their neighbours, either way, in whole
    /// nodes.
    [[nodiscard]] virtual map_ptr neighbourhood(const csr_pattern& a, std::size_t layers,
                                                std::size_t block) const = 0;
    [[nodiscard]] virtual split_matrix split(const csr_arrays& a,
                                             const layout_maker& make) const = 0;

    // For any pattern, whose rows at this map's indices are wanted:

    /// Whole rows. Their columns get a map with the owners of `columns`.
    [[nodiscard]] virtual const row_transfer& rows_of(const csr_pattern& a,
                                                      const map_ptr& columns) const = 0;
    /// Only the columns at this map's indices, which must have all those of the own rows.
    [[nodiscard]] virtual const row_transfer& square_of(const csr_pattern& a) const = 0;
};

/// On a single process, all indices are its own and nothing is exchanged.
struct index_space {
    std::size_t size = 0;
    /// Null on a single process.
    map_ptr map{};

    static index_space of(const map_ptr& map) { return {map->size, map}; }

    [[nodiscard]] const collective* ranks() const { return map ? &map->ranks() : nullptr; }
    [[nodiscard]] std::size_t below() const { return map ? map->below : 0; }
    [[nodiscard]] std::size_t own() const { return map ? map->own : size; }
    [[nodiscard]] std::size_t total() const { return map ? map->place.total : size; }
    [[nodiscard]] std::size_t global(std::size_t i) const { return map ? map->global(i) : i; }
    /// What takes an own index to its global one, modulo 2^64.
    [[nodiscard]] std::size_t global_shift() const { return map ? map->place.first - below() : 0; }

    // There are `width` values for each index.

    void share(const buffer& values, std::size_t width = 1) const {
        if (map) map->share(as_block(values, width));
    }
    /// Those of the own indices, with one for each. It needs no other process.
    [[nodiscard]] buffer own_part(const buffer& values) const {
        if (!map) return values;
        buffer part = buffer::recycled(values.owner(), values.type(), own());
        copy_disjoint({values, below(), own()}, strided::whole(part));
        return part;
    }
    [[nodiscard]] buffer import(const buffer& values, const index_space& from,
                                std::size_t width = 1) const {
        if (!map) return values;
        const dense_block owned =
            from.as_block(values, width).part(from.below(), 0, from.own(), width);
        return map->import(owned, *from.map).storage;
    }

    [[nodiscard]] index_space share_indices(const buffer& indices, const index_space& among) const {
        return map ? of(map->share_indices(indices, *among.map)) : among;
    }
    /// The scan has `count` flags.
    [[nodiscard]] index_space subset(const buffer& places, std::size_t count) const {
        return {count, map ? map->subset(places) : nullptr};
    }
    [[nodiscard]] index_space regrouped(std::size_t divisor, std::size_t times) const {
        return {size / divisor * times,
                map && divisor != times ? map->regrouped(divisor, times) : map};
    }

private:
    [[nodiscard]] dense_block as_block(const buffer& values, std::size_t width) const {
        return dense_block::whole(values, size, width, layout::row_major);
    }
};

/// For a csr_pattern or a pattern_handle.
template <class Pattern>
index_space row_space(const Pattern& a) {
    return {a.rows, a.record().row_map};
}
template <class Pattern>
index_space column_space(const Pattern& a) {
    return {a.cols, a.record().column_map};
}

/// Gives a new pattern its maps.
inline csr_pattern spread_over(csr_pattern a, const index_space& rows, const index_space& columns) {
    a.record().row_map = rows.map;
    a.record().column_map = columns.map;
    return a;
}

} // namespace sparsecl::detail
