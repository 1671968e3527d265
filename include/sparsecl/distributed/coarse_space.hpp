// A small problem over all ranks, whose unknowns are aggregates of their own rows.
#pragma once

#include "../amg/amg.hpp"
#include "../amg/cycle.hpp"
#include "../amg/strength.hpp"
#include "../amg/tentative.hpp"
#include "../operations/galerkin.hpp"
#include "products.hpp"

#include <numeric>

namespace sparsecl::detail::mpi {

/// The matrix with a 1 in column ids[i] of each row i, unless that is negative.
template <class Value>
csr_matrix<Value> membership(const context& ctx, const std::vector<std::int32_t>& ids,
                             std::size_t cols) {
    host_csr<Value> ones{ids.size(), cols, {0}, {}, {}};
    for (const std::int32_t id : ids) {
        if (id >= 0) ones.columns.push_back(id);
        ones.row_offsets.push_back(static_cast<std::int32_t>(ones.columns.size()));
    }
    ones.values.assign(ones.columns.size(), Value{1});
    return {ctx, ones};
}

struct row_groups {
    /// Each row's group, or -1.
    std::vector<std::int32_t> of_rows;
    std::size_t count;
};

/// Multigrid's aggregates, and theirs in turn, until there are at most `most`.
template <class Value>
row_groups group_rows(const sparse_storage& a, std::size_t most) {
    using namespace multigrid;
    row_groups groups{std::vector<std::int32_t>(a.pattern.rows), a.pattern.rows};
    std::iota(groups.of_rows.begin(), groups.of_rows.end(), 0);
    for (csr_arrays level = a.arrays(); groups.count > most;) {
        const csr_arrays ties = ties_of(
            level_matrix(level), candidates::constants(level.pattern, tag_of<Value>, 1).values);
        const aggregates found =
            aggregate(ties, strong_entries(ties, usual_strength, judged_by::both_ends).kept);
        std::vector<std::int32_t> ids = found.of_nodes.to_host<std::int32_t>();
        ids.resize(groups.count);
        for (std::int32_t& id : groups.of_rows)
            if (id >= 0) id = ids[static_cast<std::size_t>(id)];
        groups.count = found.all.size;
        if (groups.count <= most) break;
        const csr_matrix<Value> p = membership<Value>(a.pattern.owner(), ids, found.all.size);
        level = spgemm::galerkin(reader_of(transposed(p)), level.reader(), reader_of(p));
    }
    return groups;
}

/// P C^-1 P^T, where a cycle of multigrid across the ranks stands for the inverse of C = P^T A P.
template <class Value>
operator_ptr coarse_correction(const distributed::matrix<Value>& a, const row_groups& groups) {
    const distributed::communicator& comm = a.comm();
    const partition parts(comm, groups.count);
    return comm.together([&] {
        const csr_arrays p =
            storage_of(membership<Value>(comm.context(), groups.of_rows, groups.count)).arrays();
        spread_over(p.pattern, index_space::of(map_of(a.row_parts())),
                    index_space::of(map_of(parts)));
        const csr_arrays r = adjoint_arrays(p);
        const csr_arrays c = multigrid::repeated_product()(
            r, multigrid::repeated_product()(blocks_of(a).joined(), p));
        return product_of({in_csr(p), make_amg(csr_storage(c), {}, nullptr), in_csr(r)});
    });
}

} // namespace sparsecl::detail::mpi
