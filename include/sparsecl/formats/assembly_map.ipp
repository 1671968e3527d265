// The bodies of assembly_map.hpp.
#pragma once

#include "assembly_map.hpp"

#include "../primitives/lists.hpp"
#include "../primitives/map_reduce.hpp"
#include "../primitives/sort.hpp"

#include SPARSECL_KERNELS(formats/assembly.cl)

namespace sparsecl::detail {

SPARSECL_BODY assembly_map assembly_map::from_places(const buffer& places, std::size_t entries) {
    const sorted_keys sorted = sort(places, entries);
    return {offsets_of_rows(sorted.keys, entries), sorted.order.clone()};
}

SPARSECL_BODY void assembly_map::sum_into(const strided& terms, const csr_pattern& pattern,
                                          sparse_storage& a) const {
    const context& ctx = pattern.owner();
    require_same_context(ctx, terms.owner());
    if (terms.size != order.size())
        fail<dimension_error>({order.size(), " triplets need as many values, not ", terms.size});
    a.require_writable();
    const bool may_overflow =
        terms.type().kind == type_tag::family::integer && order.size() != pattern.nnz();
    const bool is_direct = a.is_by_row() && a.pattern.nnz() == pattern.nnz() && !may_overflow &&
                           !terms.may_overlap(strided::whole(a.values));
    const buffer sums = is_direct ? a.values : buffer::scratch(ctx, terms.type(), pattern.nnz());
    const buffer overflows = may_overflow ? make_partials(ctx, terms.type()) : buffer();
    map(ctx, {{kernels::assembly}, terms.type(), pattern.index()}, "sum_triplets", pattern.nnz(),
        order.size(), starts, order, terms, sums, overflows);
    if (may_overflow && any_flag(overflows, groups_for(ctx, pattern.nnz())))
        fail<overflow_error>({"the duplicates of an entry sum to more than the value type holds"});
    a.assign({pattern, sums});
}

SPARSECL_BODY const assembly_map& given_order::map_into(const csr_pattern& pattern) {
    if (!map_) map_ = assembly_map::from_places(places_, pattern.nnz());
    places_ = {};
    return *map_;
}

} // namespace sparsecl::detail
