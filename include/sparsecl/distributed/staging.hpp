// Host memory through which a halo passes.
#pragma once

#include "../opencl/context.hpp"
#include "../opencl/context_state.hpp"

namespace sparsecl::detail::mpi {

/// The driver allocates and so pins it, which lets a GPU copy to and from it directly.
class staging_area {
public:
    staging_area(const context& ctx, std::size_t bytes) : owner_(ctx) {
        if (bytes == 0) return;
        memory_ = create("clCreateBuffer", clCreateBuffer, state_of(ctx).context.get(),
                         cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR}, bytes, nullptr);
        cl_int status = CL_SUCCESS;
        data_ = clEnqueueMapBuffer(ctx.queue(), memory_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                   0, bytes, 0, nullptr, nullptr, &status);
        detail::check(status, "clEnqueueMapBuffer");
    }
    staging_area(const staging_area&) = delete;
    staging_area& operator=(const staging_area&) = delete;
    ~staging_area() {
        if (data_ != nullptr && !is_exiting)
            clEnqueueUnmapMemObject(owner_.queue(), memory_.get(), data_, 0, nullptr, nullptr);
    }

    [[nodiscard]] void* data() const { return data_; }

private:
    context owner_;
    handle<cl_mem> memory_;
    void* data_ = nullptr;
};

} // namespace sparsecl::detail::mpi
