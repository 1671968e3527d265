// A second translation unit, whose author configures opencl.hpp in their own way.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <sparsecl/sparsecl.hpp>

bool solves_on_own_queue() {
    const cl::Device device(sparsecl::devices().at(0).id, true);
    const cl::Context theirs(device);
    const cl::CommandQueue queue(theirs, device);
    const sparsecl::context ctx(queue());
    const sparsecl::csr_matrix a(ctx, sparsecl::model_problem<float>("poisson2d:2"));
    const sparsecl::vector<float> b(ctx, {2, 2, 2, 2});
    sparsecl::vector<float> x(ctx, 4);
    return sparsecl::cg(a, b, x).converged() && x.to_host() == std::vector<float>(4, 1);
}
