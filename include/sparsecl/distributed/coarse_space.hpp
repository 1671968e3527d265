// A small problem over all ranks, whose unknowns are aggregates of their rows. Each rank solves it
// whole, which takes one exchange.
#pragma once

#include "../amg/amg.hpp"
#include "../amg/cycle.hpp"
#include "../amg/strength.hpp"
#include "../amg/tentative.hpp"
#include "../operations/elementwise.hpp"
#include "../operations/galerkin.hpp"
#include "matrix.hpp"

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
        groups.count = found.count;
        if (groups.count <= most) break;
        const csr_matrix<Value> p = membership<Value>(a.pattern.owner(), ids, found.count);
        level = spgemm::galerkin(reader_of(transposed(p)), level.reader(), reader_of(p));
    }
    return groups;
}

template <class Value>
class coarse_space {
public:
    coarse_space(const distributed::matrix<Value>& a, const row_groups& groups)
        : parts_(a.comm(), groups.count),
          starts_(group::starts_of(group_of(parts_).one_from_each(groups.count))),
          p_(a.comm().together(
              [&] { return membership<Value>(context(), groups.of_rows, groups.count); })),
          cycle_(cycle_for(a, groups.of_rows)) {}

    /// P C^-1 P^T. Each rank's part of C^-1 gathers the whole coarse vector, and keeps its own part
    /// of the solution.
    [[nodiscard]] operator_ptr correction() const {
        const auto solve = [parts = parts_, starts = starts_,
                            cycle = cycle_](const strided& own_b, const strided& own_x) {
            const std::vector<Value> all =
                group_of(parts).joined(own_b.storage.to_host<Value>(), starts);
            auto whole = access::wrap<vector<Value>>(
                buffer::scratch(own_x.owner(), tag_of<Value>, all.size()));
            whole.set_values(all);
            cycle(whole, whole);
            copy_disjoint(
                range_of(whole.view(static_cast<std::size_t>(parts.first()), parts.count())),
                own_x);
        };
        const operator_shape shape{tag_of<Value>, nullptr, parts_.count(), parts_.count()};
        return product_of(
            {as_operator(p_), make_operator(shape, solve), as_operator(transposed(p_))});
    }

private:
    [[nodiscard]] const sparsecl::context& context() const { return parts_.comm().context(); }

    /// C = P^T A P, of which each rank forms its own rows.
    [[nodiscard]] amg<Value> cycle_for(const distributed::matrix<Value>& a,
                                       std::vector<std::int32_t> ids) const {
        const group& ranks = group_of(parts_);
        const blocks& own = access::inside(a);
        const auto first = static_cast<std::int32_t>(parts_.first());
        std::vector<std::int32_t> outer_ids = own.outer_rows.to_host<std::int32_t>();
        for (std::int32_t& row : outer_ids) row = ids[static_cast<std::size_t>(row)];
        for (std::int32_t& id : ids) id += id >= 0 ? first : 0;
        const std::vector<std::int32_t> ghost_ids = own.exchange->fetch(ids);

        const auto entries = ranks.joined(ranks.together([&] {
            const auto part = [&](const csr_matrix<Value>& left, const sparse_storage& block,
                                  const std::vector<std::int32_t>& right) {
                return result_like<csr_matrix<Value>>(spgemm::galerkin(
                    reader_of(transposed(left)), block.reader(),
                    reader_of(membership<Value>(context(), right, parts_.total()))));
            };
            std::vector<triplet<Value, std::int32_t>> found;
            for_each_entry(
                sparsecl::add(part(p_, *own.local, ids),
                              part(membership<Value>(context(), outer_ids, parts_.count()),
                                   *own.outer, ghost_ids))
                    .to_host(),
                [&](std::size_t i, std::int32_t j, Value value) {
                    found.push_back({first + static_cast<std::int32_t>(i), j, value});
                });
            return found;
        }));
        return ranks.together([&] {
            return amg<Value>(
                csr_matrix(context(), assemble(parts_.total(), parts_.total(), entries)));
        });
    }

    partition parts_;
    std::vector<int> starts_;
    csr_matrix<Value> p_;
    amg<Value> cycle_;
};

} // namespace sparsecl::detail::mpi
