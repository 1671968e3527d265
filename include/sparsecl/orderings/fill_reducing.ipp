// The bodies of fill_reducing.hpp.
#pragma once

#include "fill_reducing.hpp"

#include "compressed_graph.hpp"

namespace sparsecl::detail {

SPARSECL_BODY buffer fill_reducing_order(const csr_pattern& a, bool dissects) {
    require_square(a.rows, a.cols, "an ordering");
    if (a.rows == 0) return buffer::allocate(a.owner(), a.index(), 0);
    const compressed_graph graph(device_graph::narrow(a));
    thread_pool threads(dissects ? threads_for(a.nnz(), 0) : 1);
    const vertex_list rows =
        graph.rows_in(dissects ? graph.nested_dissection(threads) : graph.minimum_degree());
    return narrowed(a.owner(), a.index(), std::vector<std::int64_t>(rows.begin(), rows.end()));
}

} // namespace sparsecl::detail
