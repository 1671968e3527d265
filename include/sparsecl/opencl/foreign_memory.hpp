// Checks that a user's cl_mem can serve as an array of ours.
#pragma once

#include "context.hpp"
#include "scratch_pool.hpp"

namespace sparsecl::detail {

template <class Result>
Result memory_query(cl_mem memory, cl_mem_info what) {
    return query<Result>(clGetMemObjectInfo, memory, what);
}

bool is_read_only(cl_mem memory);

/// Takes a reference to it. An empty array needs no memory.
memory_block retain_checked(const context_state& state, cl_mem memory, std::size_t bytes,
                            std::string_view what);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "foreign_memory.ipp"
#endif
