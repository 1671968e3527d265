// The block Jacobi preconditioner: multiplies by the inverses of the matrix's diagonal blocks.
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"

namespace sparsecl {
namespace detail {

/// The inverses of the diagonal blocks: element j of a row's part of its block is at
/// j * rows + row. Throws pivot_error for one that is singular. Waits.
buffer inverse_blocks(const sparse_storage& a, std::size_t side, std::string_view who);

/// z = weight `inverses` r, for an r that is apart from z.
void apply_blocks(const buffer& inverses, std::size_t side, double weight, const dense_block& r,
                  const dense_block& z);

operator_ptr make_block_jacobi(const sparse_storage& a, std::size_t side, double weight);

} // namespace detail

/// M = the diagonal blocks / weight
template <floating_value Value, index_value Index = std::int32_t>
class block_jacobi : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = block_jacobi;

    /// Blocks have `block_rows` rows, up to 64, and the last what is left. Throws pivot_error for
    /// one that is singular. Waits.
    template <detail::format_of<Value, Index> A>
    block_jacobi(const A& a, std::size_t block_rows, double weight = 1)
        : block_jacobi::refreshable_handle(
              detail::make_block_jacobi(detail::storage_of(a), block_rows, weight)) {}
};

template <detail::floating_format A>
block_jacobi(const A&, std::size_t, double = 1)
    -> block_jacobi<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "block_jacobi.ipp"
#endif
