// Enqueues a kernel with its arguments in order.
#pragma once

#include "buffer.hpp"

#include <optional>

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
          operators_(program.operators), group_size_(program.group_size_on(state_->profile)) {}

    void pass(cl_mem argument) { pass_bytes(&argument, sizeof(cl_mem)); }
    SPARSECL_NOINLINE void pass(const buffer& argument) { pass(argument.memory()); }
    /// Fills a kernel's VECTOR(x).
    SPARSECL_NOINLINE void pass(const strided& argument) {
        pass(argument.storage);
        pass(size_pair{argument.offset, argument.stride});
    }
    void pass(const scalar& argument) { pass_bytes(argument.data(), argument.size()); }
    void pass(const size_pair& argument) { pass_bytes(argument.data(), sizeof(argument)); }
    /// A kernel's ulong4.
    void pass(const std::array<cl_ulong, 4>& four) { pass_bytes(four.data(), sizeof(four)); }
    /// For parameters that only some builds of a kernel have.
    template <class Argument>
    void pass(const std::optional<Argument>& argument) {
        if (argument) pass(*argument);
    }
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
        const auto command = [&](cl_command_queue queue, cl_event* event) {
            return clEnqueueNDRangeKernel(queue, kernel_, 1, nullptr, &global, &group_size_, 0,
                                          nullptr, event);
        };
        if (operators_ == nullptr) return state_->submit(name_, command);
        // Fills ARGUMENTS of kernels/common/operators.cl.
        const std::vector<cl_ulong>& words = operators_->arguments;
        check(clSetKernelArg(kernel_, next_, words.size() * sizeof(cl_ulong), words.data()), name_);
        state_->submit(state_->recording ? join({name_, operators_->names}) : name_, command);
    }

private:
    SPARSECL_NOINLINE void pass_bytes(const void* bytes, std::size_t size) {
        check(clSetKernelArg(kernel_, next_++, size, bytes), name_);
    }

    context_state* state_;
    cl_kernel kernel_;
    const char* name_;
    const operator_code* operators_;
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
