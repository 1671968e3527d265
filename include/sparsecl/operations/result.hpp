// Allocates the result of an operation on matrices, or refuses one that is too large.
#pragma once

#include "../formats/storage.hpp"

namespace sparsecl::detail {

/// The most entries that a result can have with this index type on this device.
std::size_t most_entries(const context& ctx, type_tag index, type_tag value);

/// `what` follows the number in a message, as in "entries of the product".
void require_room_for(std::size_t entries, std::string_view what, const context& ctx,
                      type_tag index, type_tag value);

/// A matrix with these offsets, whose columns and values are still to be written.
csr_arrays allocate_result(const buffer& row_offsets, std::size_t cols, std::size_t entries,
                           type_tag value);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "result.ipp"
#endif
