// A program that has its own OpenCL queue and buffers solves a system in them, without a copy.
#define CL_TARGET_OPENCL_VERSION 120
#include <sparsecl/sparsecl.hpp>

#include <iostream>

namespace scl = sparsecl;

namespace {

template <class T>
cl_mem upload(cl_context context, std::vector<T> values) {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data(),
                          nullptr);
}

} // namespace

int main() try {
    // What your program has already: [[4, 1], [1, 3]] x = (6, 7).
    cl_device_id device = scl::context().device().id;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    cl_mem offsets = upload<int>(context, {0, 2, 4});
    cl_mem columns = upload<int>(context, {0, 1, 0, 1});
    cl_mem values = upload<float>(context, {4, 1, 1, 3});
    cl_mem b = upload<float>(context, {6, 7});
    cl_mem x = upload<float>(context, {0, 0});

    // What it adds.
    const scl::context ctx(queue);
    const auto a = scl::wrap_csr<float>(ctx, 2, 2, 4, {offsets, columns, values});
    const scl::solve_report report =
        scl::cg(a, scl::wrap_vector<const float>(ctx, b, 2), scl::wrap_vector<float>(ctx, x, 2),
                scl::jacobi(a), {.tolerance = 1e-6});

    std::array<float, 2> found{};
    clEnqueueReadBuffer(queue, x, CL_TRUE, 0, sizeof(found), found.data(), 0, nullptr, nullptr);
    std::cout << to_string(report.status) << ": x = " << found[0] << ", " << found[1] << '\n';
    for (cl_mem memory : {offsets, columns, values, b, x}) clReleaseMemObject(memory);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
}
