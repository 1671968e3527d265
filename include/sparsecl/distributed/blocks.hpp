// A rank's rows as two blocks: the columns that it owns, and the others.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "halo.hpp"

#include SPARSECL_KERNELS(distributed/halo.cl)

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
        sort_uniquely(ghosts);

        local = {own.rows, cols.count(), {0}, {}, {}};
        for (std::size_t i = 0, k = 0; i < own.rows; ++i) {
            for (; k < static_cast<std::size_t>(own.row_offsets[i + 1]); ++k) {
                const std::int64_t j = own.columns[k];
                host_csr<Value>& block = cols.owns(j) ? local : halo;
                block.columns.push_back(static_cast<std::int32_t>(
                    cols.owns(j) ? static_cast<std::size_t>(j - cols.first())
                                 : place_among(ghosts, j)));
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

/// Its vectors are the rank's own parts.
struct blocks final : linear_operator {
    std::shared_ptr<sparse_storage> local;
    std::shared_ptr<sparse_storage> outer;
    /// Which row of the local block each of the outer one is.
    buffer outer_rows;
    std::shared_ptr<const halo> exchange;

    [[nodiscard]] operator_shape shape() const override {
        operator_shape own = local->shape();
        own.ranks = &exchange->ranks();
        return own;
    }

    void multiply(const product& operands) const override {
        const buffer ghosts = exchange->fetch(operands.x, [&] { local->multiply(operands); });
        add_outer_product(operands.alpha, ghosts, operands.y);
    }

    void add_outer_product(const scalar& alpha, const buffer& ghosts, const strided& y) const {
        if (outer_rows.size() == 0) return;
        const buffer terms = buffer::scratch(y.owner(), y.type(), outer_rows.size());
        outer->multiply(
            {alpha, strided::whole(ghosts), scalar::of(y.type(), 0), strided::whole(terms)});
        map(y.owner(), {{kernels::halo}, y.type(), outer_rows.type()}, "add_to_rows", terms.size(),
            outer_rows, terms, y);
    }
};

template <class Value>
blocks upload_blocks(const partition& rows, const partition& cols, const global_rows<Value>& own) {
    if (rows.comm() != cols.comm())
        fail<invalid_argument>({"the partitions belong to different communicators"});
    const context& ctx = rows.comm().context();
    blocks made;
    std::vector<std::int64_t> ghosts = group_of(rows).together([&] {
        host_blocks<Value> host(rows, cols, own);
        const auto stored = [](const csr_matrix<Value>& a) { return access::inside(a); };
        made.local = stored({ctx, host.local});
        made.outer = stored({ctx, host.halo});
        made.outer_rows = buffer::from_host(ctx, tag_of<std::int32_t>, host.halo_rows.size(),
                                            host.halo_rows.data());
        return std::move(host.ghosts);
    });
    made.exchange = new_shared<halo>(cols, std::move(ghosts));
    return made;
}

/// This rank's rows, from the entries that any rank has for them.
template <class Value>
global_rows<Value> assemble_rows(const partition& rows, std::size_t cols,
                                 const global_entries<Value>& entries) {
    auto own = send_to_owners(rows, entries, [](const auto& entry) { return entry.row; }).items;
    return group_of(rows).together([&] {
        for (auto& entry : own) entry.row -= rows.first();
        return assemble(rows.count(), cols, own);
    });
}

} // namespace sparsecl::detail::mpi
