// The communicator that the distributed tests share, and whole operands cut into the ranks' parts.
#pragma once

#include "systems.hpp"

#include <sparsecl/distributed/distributed.hpp>

namespace dist = sparsecl::distributed;

namespace test {

inline std::unique_ptr<dist::communicator> shared_ranks;

inline const dist::communicator& ranks() {
    if (!shared_ranks)
        shared_ranks = std::make_unique<dist::communicator>(MPI_COMM_WORLD, context());
    return *shared_ranks;
}

inline bool is_last_rank() {
    return ranks().rank() + 1 == ranks().size();
}

/// Of three ranks or more, one in three has nothing, starting with rank `seed` % 3.
inline dist::partition uneven(std::size_t total, int seed = 1) {
    const auto weight_before = [&](int end) {
        std::size_t sum = 0;
        for (int r = 0; r < end; ++r)
            sum += ranks().size() >= 3 && r % 3 == seed % 3
                       ? 0
                       : static_cast<std::size_t>(1 + (r * 5 + seed) % 4);
        return sum;
    };
    const auto first = [&](int rank) {
        return total * weight_before(rank) /
               std::max<std::size_t>(weight_before(ranks().size()), 1);
    };
    return {ranks(), first(ranks().rank() + 1) - first(ranks().rank())};
}

template <class Value, class Index>
scl::host_csr<Value, std::int64_t> rows_of(const scl::host_csr<Value, Index>& whole,
                                           const dist::partition& rows) {
    const auto offsets = whole.row_offsets.begin() + rows.first();
    const auto end = offsets + static_cast<std::ptrdiff_t>(rows.count());
    scl::host_csr<Value, std::int64_t> own{
        rows.count(),
        whole.cols,
        {offsets, end + 1},
        {whole.columns.begin() + *offsets, whole.columns.begin() + *end},
        {whole.values.begin() + *offsets, whole.values.begin() + *end}};
    for (std::int64_t& offset : own.row_offsets) offset -= *offsets;
    return own;
}

template <class Value, class Index>
dist::matrix<Value> spread(const scl::host_csr<Value, Index>& whole, const dist::partition& rows) {
    return {rows, rows, rows_of(whole, rows)};
}

template <class Value>
dist::vector<Value> spread(const std::vector<Value>& whole, const dist::partition& parts) {
    return {parts,
            std::span(whole).subspan(static_cast<std::size_t>(parts.first()), parts.count())};
}

inline scl::dense_matrix<double> own_rows(const scl::dense_matrix<double>& all,
                                          const dist::partition& rows) {
    const scl::host_dense<double> by_row =
        scl::detail::in_order(all.to_host(), scl::layout::row_major);
    return {context(), rows.count(), all.cols(),
            std::span(by_row.values)
                .subspan(static_cast<std::size_t>(rows.first()) * all.cols(),
                         rows.count() * all.cols())};
}

/// From x = 0. `rest` is a preconditioner, options, or both.
template <class Solver, class Value, class... Rest>
solution<Value> solve(const Solver& solver, const dist::matrix<Value>& a,
                      const std::vector<Value>& b, const Rest&... rest) {
    dist::vector<Value> x(a.column_parts());
    return {solver(a, spread(b, a.row_parts()), x, rest...), x.gather()};
}

} // namespace test
