// The index_map of MPI's ranks.
#pragma once

#include "../operations/selection.hpp"
#include "blocks.hpp"
#include "border.hpp"
#include "row_import.hpp"

namespace sparsecl::detail {

/// What a pattern keeps for its next values. All ranks make each of these at once, so they agree on
/// whether they have it.
struct exchange_plans {
    std::shared_ptr<const mpi::border> border;
    std::optional<csr_pattern> local_block;
    map_ptr halo_columns;
    map_ptr touching;
    /// By their layers and their block.
    std::map<std::pair<std::size_t, std::size_t>, map_ptr> neighbourhoods;
    /// By the wanted rows, and the owners of the columns or null for a square.
    std::map<std::pair<map_ptr, map_ptr>, std::shared_ptr<const row_transfer>> transfers;
};

namespace mpi {

class spread_map final : public index_map, public std::enable_shared_from_this<spread_map> {
public:
    explicit spread_map(numbering given) : indices(std::move(given)) {
        below = indices.below;
        own = indices.parts.count();
        size = indices.size();
        place = {static_cast<std::size_t>(indices.parts.first()), indices.parts.total()};
    }

    static map_ptr make(numbering given) { return std::make_shared<spread_map>(std::move(given)); }
    static const spread_map& of(const index_map& any) {
        return static_cast<const spread_map&>(any);
    }

    const numbering indices;

    [[nodiscard]] const context& owner() const override { return indices.owner(); }
    [[nodiscard]] const group& ranks() const override { return group_of(indices.parts); }
    [[nodiscard]] std::size_t global(std::size_t index) const override {
        return static_cast<std::size_t>(indices.global(index));
    }

    [[nodiscard]] route route_from(const partition& from) const {
        for (const auto& [parts, known] : routes_)
            if (parts == from) return known;
        return routes_
            .emplace_back(from, ranks().together([&] { return indices.route_from(from); }))
            .second;
    }

    void share(const dense_block& values) const override {
        route around = route_from(indices.parts);
        around.place(around.exchange->fetch(values.part(below, 0, own, values.cols)),
                     values.storage);
    }

    [[nodiscard]] dense_block import(const dense_block& owned,
                                     const index_map& from) const override {
        return route_from(of(from).indices.parts)(owned);
    }

    [[nodiscard]] map_ptr share_indices(const buffer& list, const index_map& among) const override {
        const buffer globals = of(among).indices.to_global(list, size);
        share(column_of(globals));
        numbering wider = numbering::holding(of(among).indices.parts, globals);
        wider.to_local(globals).copy_to(list);
        return make(std::move(wider));
    }

    [[nodiscard]] map_ptr subset(const buffer& places) const override {
        const partition parts(
            indices.parts.comm(),
            static_cast<std::size_t>(index_at(places, below + own) - index_at(places, below)));
        const buffer globals = indices_by(indices.owner(), "number_flagged", global_index, size, 0,
                                          places, below, static_cast<std::size_t>(parts.first()));
        share(column_of(globals));
        return make(numbering::holding(parts, globals));
    }

    [[nodiscard]] map_ptr regrouped(std::size_t divisor, std::size_t times) const override {
        std::vector<std::int64_t> ghosts;
        for (std::size_t k = 0; k < indices.ghosts.size(); k += divisor)
            for (std::size_t j = 0; j < times; ++j)
                ghosts.push_back(static_cast<std::int64_t>(
                    static_cast<std::size_t>(indices.ghosts[k]) / divisor * times + j));
        return make(numbering(
            with_moved_starts(indices.parts, [&](std::size_t i) { return i / divisor * times; }),
            std::move(ghosts)));
    }

    [[nodiscard]] map_ptr owners(std::size_t gathered, std::size_t block) const override {
        map_ptr& known = owners_[{gathered, block}];
        if (known) return known;
        const partition in_nodes = with_moved_starts(indices.parts, [&](std::size_t i) {
            return std::min(round_up(i, block), place.total);
        });
        return known = make(numbering(gathered_up_to(in_nodes, gathered)));
    }

    [[nodiscard]] bool has_owners_of(const index_map& other) const override {
        return indices.parts == of(other).indices.parts;
    }

    [[nodiscard]] bool has_ghosts_of(const index_map& other) const override {
        return indices.ghosts == of(other).indices.ghosts;
    }

    [[nodiscard]] map_ptr rows_touching(const csr_pattern& a) const override {
        return once(plans_of(a).touching, [&] {
            return make(numbering(indices.parts, border_of(a).rows_reaching_in(indices.parts)));
        });
    }

    [[nodiscard]] map_ptr neighbourhood(const csr_pattern& a, std::size_t layers,
                                        std::size_t block) const override {
        if (layers == 0) return owners(0, 1);
        return once(plans_of(a).neighbourhoods[{layers, block}], [&] {
            map_ptr reached =
                make(of(*rows_touching(a)).indices.widened(border_of(a).columns, block));
            for (std::size_t layer = 1; layer < layers; ++layer) {
                const spread_map& inner = of(*reached);
                const ghost_rows rows(a, columns_of(a), *inner.route_from(indices.parts).exchange);
                numbering next =
                    inner.indices.widened(numbering::holding(indices.parts, rows.globals), block);
                if (ranks().holds_everywhere(next.size() == reached->size)) break;
                reached = make(std::move(next));
            }
            return reached;
        });
    }

    [[nodiscard]] blocks blocks_of(const csr_arrays& a, const layout_maker& make_layout) const {
        exchange_plans& plans = plans_of(a.pattern);
        const border& outer = border_of(a.pattern);
        const index_space columns = column_space(a.pattern);
        csr_arrays local = take_rows(a, {own, columns.own(), below, columns.below()});
        if (!plans.local_block) plans.local_block = local.pattern;
        local.pattern = *plans.local_block;

        blocks made;
        made.local = make_layout(local);
        made.outer =
            new_shared<csr_storage>(csr_arrays{outer.pattern, picked(outer.entries, a.values)});
        made.outer_rows = outer.rows;
        made.row_map = owners(0, 1);
        made.column_map = once(plans.halo_columns, [&] { return make(outer.columns); });
        made.exchange = of(*made.column_map).route_from(outer.columns.parts).exchange;
        return made;
    }

    [[nodiscard]] split_matrix split(const csr_arrays& a,
                                     const layout_maker& make_layout) const override {
        const auto whole = new_shared<const blocks>(blocks_of(a, make_layout));
        return {whole, whole->local};
    }

    [[nodiscard]] const row_transfer& rows_of(const csr_pattern& a,
                                              const map_ptr& columns) const override {
        return transfer(a, columns);
    }

    [[nodiscard]] const row_transfer& square_of(const csr_pattern& a) const override {
        return transfer(a, nullptr);
    }

private:
    /// Makes it unless it is there, on all ranks or on none.
    template <class Made, class Make>
    const Made& once(Made& known, Make make_it) const {
        if (!known) known = ranks().together(make_it);
        return known;
    }

    static exchange_plans& plans_of(const csr_pattern& a) {
        if (!a.cache->exchanges) a.cache->exchanges = new_shared<exchange_plans>();
        return *a.cache->exchanges;
    }

    static const numbering& columns_of(const csr_pattern& a) {
        return of(*a.record().column_map).indices;
    }

    static const border& border_of(const csr_pattern& a) {
        std::shared_ptr<const border>& known = plans_of(a).border;
        if (!known) known = new_shared<border>(border::of(a, columns_of(a)));
        return *known;
    }

    [[nodiscard]] const row_transfer& transfer(const csr_pattern& a, const map_ptr& columns) const {
        const map_ptr self = shared_from_this();
        return *once(plans_of(a).transfers[{self, columns}], [&] {
            const route brought = route_from(of(*a.record().row_map).indices.parts);
            const ghost_rows ghosts(a, columns_of(a), *brought.exchange);
            map_ptr used = self;
            if (columns) {
                const partition& parts = of(*columns).indices.parts;
                used = make(columns_of(a).with_owners(parts).widened(
                    numbering::holding(parts, ghosts.globals)));
            }
            auto rows =
                new_shared<row_import>(a, brought, ghosts, columns_of(a), of(*used).indices);
            spread_over(rows->pattern, index_space::of(self), index_space::of(used));
            return rows;
        });
    }

    mutable std::vector<std::pair<partition, route>> routes_;
    mutable std::map<std::pair<std::size_t, std::size_t>, map_ptr> owners_;
};

inline const numbering& numbering_of(const map_ptr& map) {
    return spread_map::of(*map).indices;
}

/// Of the own rows of a matrix with maps, in CSR.
inline blocks blocks_of(const csr_arrays& a) {
    return spread_map::of(*row_space(a.pattern).map).blocks_of(a, in_csr);
}

/// Of a rank's own indices alone.
inline map_ptr map_of(const partition& parts) {
    return spread_map::make(numbering(parts));
}

} // namespace mpi
} // namespace sparsecl::detail
