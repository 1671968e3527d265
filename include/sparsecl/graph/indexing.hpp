// Reads and combines a vector's elements through a vector of indices.
#pragma once

#include "../formats/pattern_steps.hpp"
#include "../primitives/lists.hpp"
#include "mask.hpp"

namespace sparsecl {
namespace detail {

/// The sums of the terms that have each key, in the terms' order. They are overwritten. No key has
/// more than `longest_run` of them. Waits.
sparse_data sum_by_key(const monoid& sum, const buffer& keys, const buffer& terms, std::size_t size,
                       std::size_t longest_run, const mask_data& mask = {});

sparse_data scatter(const monoid& sum, const operand& x, const strided& indices, std::size_t size);

template <class Indices>
concept index_vector = any_vector<Indices> && index_value<value_of<Indices>>;

} // namespace detail

/// The elements x[indices[k]]. Waits.
template <detail::any_vector X, detail::index_vector Indices>
[[nodiscard]] vector<detail::value_of<X>> gather(const X& x, const Indices& indices) {
    using namespace detail;
    require_same_context(x.context(), indices.context());
    return access::wrap<vector<value_of<X>>>(
        gathered(checked_copy(range_of(indices), x.size(), "element"), range_of(x)));
}

/// A vector of `size` elements, in which each entry x[k] is added to element indices[k]. Its fill
/// value is the monoid's identity. Waits.
template <detail::either_vector X, detail::index_vector Indices>
[[nodiscard]] auto scatter(const monoid& sum, const X& x, const Indices& indices,
                           std::size_t size) {
    using namespace detail;
    return access::wrap<sparse_vector<value_of<X>, value_of<Indices>>>(
        detail::scatter(sum, operand_of(x), range_of(indices), size));
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "indexing.ipp"
#endif
