// Incomplete LU factorisations (Saad, "Iterative methods for sparse linear systems", 2003, chapter
// 10). Each constructor waits, and throws pivot_error if it breaks down.
#pragma once

#include "factor_options.hpp"
#include "incomplete_factors.hpp"

namespace sparsecl {

struct ilut_limits {
    /// Entries under this share of the largest magnitude in A's row are dropped.
    double drop_tolerance = 1e-3;
    /// A row of L, and one of U, keeps its largest entries: at most this many more than A has
    /// there.
    std::size_t fill = 10;
};

namespace detail {

operator_ptr make_ilu0(const sparse_storage& a, const factor_options& options,
                       const char* name = "ILU(0)");

operator_ptr make_iluk(const sparse_storage& a, std::size_t level, const factor_options& options);

operator_ptr make_block_ilu(const sparse_storage& a, std::size_t block_rows,
                            const factor_options& options);

operator_ptr make_ilut(const sparse_storage& a, const ilut_limits& limits,
                       const factor_options& options);

} // namespace detail

/// On A's pattern and the diagonal, where L U then equals A.
template <floating_value Value, index_value Index = std::int32_t>
class ilu0 : public detail::factors_handle<Value, Index> {
public:
    using library_type = ilu0;

    template <detail::format_of<Value, Index> A>
    explicit ilu0(const A& a, const factor_options& options = {})
        : ilu0::factors_handle(detail::make_ilu0(detail::storage_of(a), options)) {}
};

/// With the fill up to a level. That pattern is found on the host, and the values on the device.
template <floating_value Value, index_value Index = std::int32_t>
class iluk : public detail::factors_handle<Value, Index> {
public:
    using library_type = iluk;

    template <detail::format_of<Value, Index> A>
    iluk(const A& a, std::size_t level, const factor_options& options = {})
        : iluk::factors_handle(detail::make_iluk(detail::storage_of(a), level, options)) {}
};

/// ILU(0) of each diagonal block of `block_rows` rows. A work-group factorises or solves a block.
template <floating_value Value, index_value Index = std::int32_t>
class block_ilu : public detail::factors_handle<Value, Index> {
public:
    using library_type = block_ilu;

    /// `shift` is as in factor_options.
    template <detail::format_of<Value, Index> A>
    explicit block_ilu(const A& a, std::size_t block_rows = 4096, double shift = 0)
        : block_ilu(a, block_rows, factor_options{shift}) {}

    /// With `reorder` or `match`, the blocks are those of the permuted matrix.
    template <detail::format_of<Value, Index> A>
    block_ilu(const A& a, std::size_t block_rows, const factor_options& options)
        : block_ilu::factors_handle(
              detail::make_block_ilu(detail::storage_of(a), block_rows, options)) {}
};

/// With the entries that turn out largest. It is factorised on the host, afresh by refresh() too.
template <floating_value Value, index_value Index = std::int32_t>
class ilut : public detail::factors_handle<Value, Index> {
public:
    using library_type = ilut;

    template <detail::format_of<Value, Index> A>
    explicit ilut(const A& a, const ilut_limits& limits = {}, const factor_options& options = {})
        : ilut::factors_handle(detail::make_ilut(detail::storage_of(a), limits, options)) {}
};

template <detail::floating_format A>
ilu0(const A&, factor_options = {}) -> ilu0<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
iluk(const A&, std::size_t, factor_options = {}) -> iluk<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
block_ilu(const A&, std::size_t = 0, double = 0)
    -> block_ilu<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
block_ilu(const A&, std::size_t, factor_options)
    -> block_ilu<detail::value_of<A>, detail::index_of<A>>;
template <detail::floating_format A>
ilut(const A&, ilut_limits = {}, factor_options = {})
    -> ilut<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "ilu.ipp"
#endif
