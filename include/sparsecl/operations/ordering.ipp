// The bodies of ordering.hpp.
#pragma once

#include "ordering.hpp"

#include "../host/cuthill_mckee.hpp"
#include "../primitives/sort.hpp"
#include "elementwise.hpp"
#include "transposed_pattern.hpp"
#include "triangular/schedule.hpp"

#include SPARSECL_KERNELS(operations/triangular/colour.cl)

namespace sparsecl::detail {

SPARSECL_BODY csr_pattern neighbours_in(const csr_pattern& a) {
    require_square(a.rows, a.cols, "an ordering");
    const csr_pattern turned = transpose_pattern(a).pattern;
    const scalar zero = scalar::of(a.index(), 0);
    return add_matrices(zero, {a, a.columns}, zero, {turned, turned.columns}).pattern;
}

SPARSECL_BODY buffer colours_of(const csr_pattern& a) {
    const csr_pattern graph = neighbours_in(a);
    const trsv::ordered_nodes order(graph, {.cuts_long_rows = false});
    buffer colours = buffer::recycled(a.owner(), a.index(), a.rows);
    trsv::schedule(order, {.nodes = 1, .can_wait = false})
        .run({{kernels::trsv_colour}, a.index(), a.index()}, "colour_rows", 1, order.nodes,
             graph.columns, colours);
    return colours;
}

SPARSECL_BODY buffer multicolour_order(const csr_pattern& a) {
    return sort(colours_of(a), a.rows).order;
}

SPARSECL_BODY wide_csr<std::int64_t> pattern_on_host(const csr_pattern& a) {
    return widened<std::int64_t>(csr_arrays{a, a.columns});
}

SPARSECL_BODY buffer cuthill_mckee_order(const csr_pattern& a) {
    return narrowed(a.owner(), a.index(), cuthill_mckee(pattern_on_host(neighbours_in(a))).order);
}

} // namespace sparsecl::detail
