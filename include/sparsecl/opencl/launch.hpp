// Enqueues a kernel with its arguments in order.
#pragma once

#include "buffer.hpp"
#include "program_key.hpp"

#include <optional>

namespace sparsecl::detail {

struct built_kernel;

/// A kernel's pointer to local memory.
struct local_bytes {
    std::size_t size;
};

/// Numbers the arguments. Only types whose size is the same on host and device are accepted.
///
/// On the H100 a launch costs the host 4.2 us, and about 0.35 more for each buffer. Leaving
/// unchanged arguments unset would save at most 0.4 us.
class kernel_call {
public:
    kernel_call(const context& ctx, const program_key& program, const char* name);

    void pass(cl_mem argument) { pass_bytes(&argument, sizeof(cl_mem)); }
    void pass(const buffer& argument);
    /// Fills a kernel's VECTOR(x).
    void pass(const strided& argument);
    void pass(const scalar& argument);
    void pass(const size_pair& argument) { pass_bytes(argument.data(), sizeof(argument)); }
    /// A kernel's ulong4, and its ulong8.
    void pass(const std::array<cl_ulong, 4>& four) { pass_bytes(four.data(), sizeof(four)); }
    void pass(const std::array<cl_ulong, 8>& eight) { pass_bytes(eight.data(), sizeof(eight)); }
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

    void enqueue(std::size_t groups) const;

private:
    /// Throws if the kernel's own limit is the cause. That is asked only after a failure, because
    /// NVIDIA's driver names a limit of 256 for kernels that run in far larger groups.
    void explain_group_size() const;

    void pass_bytes(const void* bytes, std::size_t size);

    context_state* state_;
    const built_kernel* built_;
    const char* name_;
    const operator_code* operators_;
    std::size_t group_size_;
    cl_uint next_ = 0;
};

template <class... Arguments>
void launch(const context& ctx, const program_key& program, const char* name, std::size_t groups,
            const Arguments&... arguments) {
    if (groups == 0) return;
    kernel_call call(ctx, program, name);
    (call.pass(arguments), ...);
    call.enqueue(groups);
}

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "launch.ipp"
#endif
