// Sorts a user's rows or triplets into a rank's blocks, on the host.
#pragma once

#include "spread_map.hpp"

namespace sparsecl::detail::mpi {

template <class Value>
using global_rows = host_csr<Value, std::int64_t>;
template <class Value>
using global_entries = std::vector<triplet<Value, std::int64_t>>;

/// Calls visit(row, column, value).
template <class Value, class Index, class Visit>
void for_each_entry(const host_csr<Value, Index>& a, Visit visit) {
    for (std::size_t i = 0, k = 0; i < a.rows; ++i)
        for (; k < static_cast<std::size_t>(a.row_offsets[i + 1]); ++k)
            visit(i, a.columns[k], a.values[k]);
}

/// The halo block has only the rows with entries in it, and a column for each ghost.
template <class Value>
struct host_blocks {
    host_blocks(const partition& rows, const partition& cols, const global_rows<Value>& own) {
        if (own.rows != rows.count() || own.cols != cols.total())
            fail<dimension_error>({"its rows should make a ", rows.count(), " x ", cols.total(),
                                   " matrix, not ", own.rows, " x ", own.cols});
        validate_csr<std::int64_t>(own.rows, own.cols, own.row_offsets, own.columns, own.nnz());
        require_index_holds<std::int32_t>(own.nnz(), "entries on one rank");
        for (const std::int64_t column : own.columns)
            if (!cols.owns(column)) ghosts.push_back(column);
        std::ranges::sort(ghosts);
        ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());

        local = {own.rows, cols.count(), {0}, {}, {}};
        for (std::size_t i = 0, k = 0; i < own.rows; ++i) {
            for (; k < static_cast<std::size_t>(own.row_offsets[i + 1]); ++k) {
                const std::int64_t j = own.columns[k];
                host_csr<Value>& block = cols.owns(j) ? local : halo;
                block.columns.push_back(static_cast<std::int32_t>(
                    cols.owns(j) ? j - cols.first()
                                 : std::ranges::lower_bound(ghosts, j) - ghosts.begin()));
                block.values.push_back(own.values[k]);
            }
            local.row_offsets.push_back(static_cast<std::int32_t>(local.nnz()));
            if (halo.nnz() == static_cast<std::size_t>(halo.row_offsets.back())) continue;
            halo.row_offsets.push_back(static_cast<std::int32_t>(halo.nnz()));
            halo_rows.push_back(static_cast<std::int32_t>(i));
        }
        halo.rows = halo_rows.size();
        halo.cols = ghosts.size();
    }

    host_csr<Value> local;
    host_csr<Value> halo;
    std::vector<std::int32_t> halo_rows;
    std::vector<std::int64_t> ghosts;
};

template <class Value>
blocks upload_blocks(const partition& rows, const partition& cols, const global_rows<Value>& own) {
    if (rows.comm() != cols.comm())
        fail<invalid_argument>({"the partitions belong to different communicators"});
    const context& ctx = rows.comm().context();
    return group_of(rows).together([&] {
        blocks made;
        host_blocks<Value> host(rows, cols, own);
        const auto stored = [](const csr_matrix<Value>& a) { return access::inside(a); };
        made.local = stored({ctx, host.local});
        made.outer = stored({ctx, host.halo});
        made.outer_rows = buffer::from_host(ctx, tag_of<std::int32_t>, host.halo_rows.size(),
                                            host.halo_rows.data());
        made.row_map = map_of(rows);
        made.column_map = spread_map::make(numbering(cols, std::move(host.ghosts)));
        made.exchange = spread_map::of(*made.column_map).route_from(cols).exchange;
        return made;
    });
}

/// This rank's rows, from the entries that any rank has for them.
template <class Value>
global_rows<Value> assemble_rows(const partition& rows, std::size_t cols,
                                 const global_entries<Value>& entries) {
    auto own = send_to_owners(rows, entries, [](const auto& entry) { return entry.row; });
    return group_of(rows).together([&] {
        for (auto& entry : own) entry.row -= rows.first();
        return assemble(rows.count(), cols, own);
    });
}

} // namespace sparsecl::detail::mpi
