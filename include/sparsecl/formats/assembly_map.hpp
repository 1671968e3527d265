// Sums values that come in their user's order into the entries of a pattern.
#pragma once

#include "storage.hpp"

namespace sparsecl::detail {

/// Entry e is the sum of the terms order[starts[e]] and on, up to the next entry's.
struct assembly_map {
    buffer starts;
    buffer order;

    /// Term k belongs to entry places[k], and each of the `entries` has one.
    static assembly_map from_places(const buffer& places, std::size_t entries);

    /// `a` has `pattern`, or that with added zeros. Waits for integers, whose sums may overflow.
    void sum_into(const strided& terms, const csr_pattern& pattern, sparse_storage& a) const;
};

/// How a pattern's entries were given, if that was not their stored order.
class given_order {
public:
    explicit given_order(assembly_map map) : map_(std::move(map)) {}
    /// `places` is as for assembly_map::from_places(). The map is only made on its first use.
    explicit given_order(buffer places) : places_(std::move(places)) {}

    const assembly_map& map_into(const csr_pattern& pattern);

private:
    buffer places_;
    std::optional<assembly_map> map_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "assembly_map.ipp"
#endif
