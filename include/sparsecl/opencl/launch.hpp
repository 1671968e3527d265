// Enqueues a kernel with its arguments in order.
#pragma once

#include "buffer.hpp"

namespace sparsecl::detail {

/// A kernel's ulong2.
using size_pair = std::array<cl_ulong, 2>;

/// A kernel's pointer to local memory.
struct local_bytes {
    std::size_t size;
};

/// Numbers the arguments. Only types whose size is the same on host and device are accepted.
class kernel_call {
public:
    SPARSECL_NOINLINE kernel_call(const context& ctx, const recipe& program, const char* name)
        : state_(&state_of(ctx)), kernel_(state_->programs.kernel(program, name)), name_(name),
          group_size_(program.group_size_on(state_->profile)) {}

    SPARSECL_NOINLINE void pass(const buffer& argument) {
        cl_mem memory = argument.memory();
        pass_bytes(&memory, sizeof(cl_mem));
    }
    /// Fills a kernel's VECTOR(x).
    SPARSECL_NOINLINE void pass(const strided& argument) {
        pass(argument.storage);
        pass(size_pair{argument.offset, argument.stride});
    }
    void pass(const scalar& argument) { pass_bytes(argument.data(), argument.size()); }
    void pass(const size_pair& argument) { pass_bytes(argument.data(), sizeof(argument)); }
    void pass(local_bytes argument) { pass_bytes(nullptr, argument.size); }
    /// A kernel's uint.
    template <std::same_as<cl_uint> Number>
    void pass(Number argument) {
        pass_bytes(&argument, sizeof(argument));
    }
    /// A kernel's ulong.
    template <std::unsigned_integral Number>
    requires(sizeof(Number) == sizeof(cl_ulong)) void pass(Number argument) {
        pass_bytes(&argument, sizeof(argument));
    }
    /// An object that stands for several arguments.
    template <class Bundle>
    requires requires(const Bundle& bundle, kernel_call& call) { bundle.pass_to(call); }
    void pass(const Bundle& bundle) { bundle.pass_to(*this); }

    SPARSECL_NOINLINE void enqueue(std::size_t groups) const {
        const std::size_t global = groups * group_size_;
        check(clEnqueueNDRangeKernel(state_->queue.get(), kernel_, 1, nullptr, &global,
                                     &group_size_, 0, nullptr, nullptr),
              name_);
    }

private:
    SPARSECL_NOINLINE void pass_bytes(const void* bytes, std::size_t size) {
        check(clSetKernelArg(kernel_, next_++, size, bytes), name_);
    }

    context_state* state_;
    cl_kernel kernel_;
    const char* name_;
    std::size_t group_size_;
    cl_uint next_ = 0;
};

template <class... Arguments>
void launch(const context& ctx, const recipe& program, const char* name, std::size_t groups,
            const Arguments&... arguments) {
    if (groups == 0) return;
    kernel_call call(ctx, program, name);
    (call.pass(arguments), ...);
    call.enqueue(groups);
}

} // namespace sparsecl::detail
