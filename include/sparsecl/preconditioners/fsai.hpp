// The factorised sparse approximate inverse, which is applied by two products and no solve.
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"

namespace sparsecl {

struct fsai_options {
    /// A factor takes its entries from this power of A's triangle. From 1 to 4.
    std::size_t power = 2;
    /// It keeps at most so many of them in a row, the largest. From 1 to 32.
    std::size_t row_entries = 16;
};

namespace detail {

operator_ptr make_fsai(const sparse_storage& a, const fsai_options& options);

} // namespace detail

/// M^-1 = U L, with triangular factors such that L A U is near the identity. It is Hermitian and
/// definite if A is.
template <floating_value Value, index_value Index = std::int32_t>
class fsai : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = fsai;

    /// Throws pivot_error for a diagonal entry that is missing, zero or not finite. Waits.
    template <detail::format_of<Value, Index> A>
    explicit fsai(const A& a, const fsai_options& options = {})
        : fsai::refreshable_handle(detail::make_fsai(detail::storage_of(a), options)) {}
};

template <detail::floating_format A>
fsai(const A&, fsai_options = {}) -> fsai<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "fsai.ipp"
#endif
