// Sums values that come in their user's order into the entries of a pattern.
#pragma once

#include "../host/assembly.hpp"
#include "../primitives/sort.hpp"
#include "pattern_steps.hpp"
#include "storage.hpp"

namespace sparsecl::detail {

/// Entry e is the sum of the terms order[starts[e]] and on, up to the next entry's.
struct scatter_map {
    buffer starts;
    buffer order;

    /// Term k belongs to entry places[k], and each of the `entries` has one.
    static scatter_map from_places(const buffer& places, std::size_t entries) {
        const sorted_keys sorted = sort(places, entries);
        return {offsets_of_rows(sorted.keys, entries), sorted.order.clone()};
    }

    /// `a` has `pattern`, or that with added zeros. Waits for integers, whose sums may overflow.
    void sum_into(const strided& terms, const csr_pattern& pattern, sparse_storage& a) const {
        const context& ctx = pattern.owner();
        require_same_context(ctx, terms.owner());
        if (terms.size != order.size())
            fail<dimension_error>(
                {order.size(), " triplets need as many values, not ", terms.size});
        a.require_writable();
        const bool may_overflow =
            terms.type().kind == type_tag::family::integer && order.size() != pattern.nnz();
        const bool is_direct = a.is_by_row() && a.pattern.nnz() == pattern.nnz() && !may_overflow &&
                               !terms.may_overlap(strided::whole(a.values));
        const buffer sums =
            is_direct ? a.values : buffer::scratch(ctx, terms.type(), pattern.nnz());
        const buffer overflows = may_overflow ? make_partials(ctx, terms.type()) : buffer();
        map(ctx, {{kernels::assembly}, terms.type(), pattern.index()}, "sum_triplets",
            pattern.nnz(), order.size(), starts, order, terms, sums, overflows);
        if (may_overflow && any_flag(overflows, groups_for(ctx, pattern.nnz())))
            fail<overflow_error>(
                {"the duplicates of an entry sum to more than the value type holds"});
        a.assign({pattern, sums});
    }
};

/// How a pattern's entries were given, if that was not their stored order.
class given_order {
public:
    explicit given_order(scatter_map map) : map_(std::move(map)) {}
    /// As for scatter_map::from_places(), which waits for the first use.
    explicit given_order(buffer places) : places_(std::move(places)) {}

    const scatter_map& map_into(const csr_pattern& pattern) {
        if (!map_) map_ = scatter_map::from_places(places_, pattern.nnz());
        places_ = {};
        return *map_;
    }

private:
    buffer places_;
    std::optional<scatter_map> map_;
};

} // namespace sparsecl::detail
