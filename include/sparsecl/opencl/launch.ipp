// The bodies of launch.hpp.
#pragma once

#include "launch.hpp"

#include "context_state.hpp"

namespace sparsecl::detail {

SPARSECL_BODY kernel_call::kernel_call(const context& ctx, const program_key& program,
                                       const char* name)
    : state_(&state_of(ctx)), built_(&state_->programs.kernel(program, name)), name_(name),
      operators_(program.operators), group_size_(program.group_size_on(state_->tuning)) {}

SPARSECL_BODY void kernel_call::pass(const buffer& argument) {
    if (built_->signature.has_types() && argument.size() != 0)
        built_->signature.require_type(name_, next_, argument.type());
    pass(argument.memory());
}

SPARSECL_BODY void kernel_call::pass(const strided& argument) {
    pass(argument.storage);
    pass(size_pair{argument.offset, argument.stride});
}

SPARSECL_BODY void kernel_call::pass(const scalar& argument) {
    if (built_->signature.has_types())
        built_->signature.require_type(name_, next_, argument.type());
    pass_bytes(argument.data(), argument.type().bytes);
}

SPARSECL_BODY void kernel_call::enqueue(std::size_t groups) const {
    const cl_uint given = next_ + (operators_ != nullptr ? 1 : 0);
    if (given != built_->signature.count)
        fail<build_error>(
            {"the kernel ", name_, " takes ", built_->signature.count, " arguments, not ", given});
    cl_kernel kernel = built_->kernel.get();
    const std::size_t global = groups * group_size_;
    const auto command = [&](cl_command_queue queue, cl_event* event) {
        const cl_int status = clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global,
                                                     &group_size_, 0, nullptr, event);
        if (status == CL_INVALID_WORK_GROUP_SIZE) explain_group_size();
        return status;
    };
    if (operators_ == nullptr) return state_->submit(name_, command);
    // Fills ARGUMENTS of kernels/opencl/operators.cl.
    const std::vector<cl_ulong>& words = operators_->arguments;
    check(clSetKernelArg(kernel, next_, words.size() * sizeof(cl_ulong), words.data()), name_);
    state_->submit(state_->recording ? join({name_, operators_->names}) : name_, command);
}

SPARSECL_COLD SPARSECL_BODY void kernel_call::explain_group_size() const {
    const auto most = query<std::size_t>(clGetKernelWorkGroupInfo, built_->kernel.get(),
                                         state_->device.id, cl_uint{CL_KERNEL_WORK_GROUP_SIZE});
    if (most < group_size_)
        fail<device_error>({state_->device.name, " runs the kernel ", name_, " in groups of up to ",
                            most, " work-items, not ", group_size_,
                            ". Set SPARSECL_GROUP_SIZE=", most});
}

SPARSECL_BODY void kernel_call::pass_bytes(const void* bytes, std::size_t size) {
    check(clSetKernelArg(built_->kernel.get(), next_++, size, bytes), name_);
}

} // namespace sparsecl::detail
