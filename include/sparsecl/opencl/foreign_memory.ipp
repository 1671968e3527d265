// The bodies of foreign_memory.hpp.
#pragma once

#include "foreign_memory.hpp"

#include "context_state.hpp"

namespace sparsecl::detail {

SPARSECL_BODY bool is_read_only(cl_mem memory) {
    return (memory_query<cl_mem_flags>(memory, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) != 0;
}

SPARSECL_BODY memory_block retain_checked(const context_state& state, cl_mem memory,
                                          std::size_t bytes, std::string_view what) {
    if (bytes == 0) return {};
    const auto refuse = [&](std::string_view cause) {
        fail<invalid_argument>({"the buffer of ", what, " ", cause});
    };
    if (memory == nullptr) refuse("is null");
    if (memory_query<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
        refuse("is an image or a pipe");
    if (memory_query<cl_context>(memory, CL_MEM_CONTEXT) != state.context.get())
        refuse("belongs to another OpenCL context; make sparsecl's from your queue");
    if ((memory_query<cl_mem_flags>(memory, CL_MEM_FLAGS) & CL_MEM_WRITE_ONLY) != 0)
        refuse("is CL_MEM_WRITE_ONLY, but kernels have to read it");
    if (memory_query<std::uintptr_t>(memory, CL_MEM_HOST_PTR) % 16 != 0)
        refuse("uses host memory that does not start at a multiple of 16 bytes");
    if (const auto size = memory_query<std::size_t>(memory, CL_MEM_SIZE); size < bytes)
        fail<dimension_error>({"the buffer of ", what, " has ", size, " bytes, and needs ", bytes});
    check(clRetainMemObject(memory), "clRetainMemObject");
    return {handle(memory), bytes};
}

} // namespace sparsecl::detail
