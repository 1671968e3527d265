// These definitions take the place of the OpenCL loader's, and pass the calls on to it.
#include "shim.hpp"

#include <sparsecl/opencl/device.hpp>

#include <CL/cl_ext.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <set>

#define DRIVER(name)                                                                               \
    [] {                                                                                           \
        static const auto next = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name));     \
        return next;                                                                               \
    }()

using namespace sparsecl::detail;

namespace {

struct allocation {
    std::size_t bytes;
    std::ptrdiff_t references;
};

std::mutex turn;
shim::fault* armed = nullptr;
std::ptrdiff_t handles = 0;
std::map<cl_mem, allocation> allocations;
std::size_t bytes_held = 0;
std::size_t peak_bytes = 0;
std::set<cl_kernel> launched;

bool strikes(shim::call kind) {
    if (armed == nullptr || armed->kind != kind) return false;
    if (armed->spared == 0) return armed->has_struck = true;
    --armed->spared;
    return false;
}

/// The lock is not held for the call itself, from which a driver may call back into the shim.
void count(std::ptrdiff_t change, cl_mem memory = nullptr) {
    const std::lock_guard lock(turn);
    handles += change;
    const auto known = allocations.find(memory);
    if (known == allocations.end() || (known->second.references += change) != 0) return;
    bytes_held -= known->second.bytes;
    allocations.erase(known);
}

template <class Handle>
Handle counted(Handle made) {
    count(made != nullptr ? 1 : 0);
    return made;
}

template <class Function, class... Arguments>
cl_int enqueue(Function function, Arguments... arguments) {
    if (strikes(shim::call::enqueue)) return CL_OUT_OF_RESOURCES;
    if (shim::held().bytes > shim::pretended().memory_bytes)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return function(arguments...);
}

/// Adds "file:name" to the list that SPARSECL_TEST_LAUNCHES names.
void note_launch(cl_kernel kernel) {
    const std::string list(environment("SPARSECL_TEST_LAUNCHES"));
    const std::lock_guard lock(turn);
    if (list.empty() || !launched.insert(kernel).second) return;
    const std::string name = query_text(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_FUNCTION_NAME});
    auto* program = query<cl_program>(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_PROGRAM});
    const std::string source = query_text(clGetProgramInfo, program, cl_uint{CL_PROGRAM_SOURCE});
    const std::size_t place = std::min(source.find("KERNEL void " + name + "("),
                                       source.find("KERNEL void\n" + name + "("));
    if (place == std::string::npos) return;
    const std::size_t file = source.find('"', source.rfind("#line", place)) + 1;
    std::ofstream(list, std::ios::app)
        << source.substr(file, source.find('"', file) - file) << ':' << name << '\n';
}

/// Blanks each word of `all` that is one of `hidden`.
void hide(char* all, std::string_view hidden) {
    for (char* word = all; *word != '\0'; word += std::strspn(word, " ")) {
        const std::size_t length = std::strcspn(word, " ");
        if (has_word(hidden, {word, length})) std::fill_n(word, length, ' ');
        word += length;
    }
}

std::size_t limit_from(const char* variable) {
    const std::string text(environment(variable));
    return text.empty() ? SIZE_MAX : std::stoul(text);
}

} // namespace

shim::limits& shim::pretended() {
    static limits now{.group_size = limit_from("SPARSECL_TEST_GROUP_SIZE"),
                      .local_bytes = limit_from("SPARSECL_TEST_LOCAL_BYTES"),
                      .lanes = limit_from("SPARSECL_TEST_LANES"),
                      .hidden_extensions = std::string(environment("SPARSECL_TEST_HIDE"))};
    return now;
}

shim::fault::fault(call which, std::size_t successes) : kind(which), spared(successes) {
    armed = this;
}
shim::fault::~fault() {
    armed = nullptr;
}

shim::holdings shim::held() {
    const std::lock_guard lock(turn);
    return {handles, allocations.size(), bytes_held};
}

std::size_t shim::take_peak_bytes() {
    const std::lock_guard lock(turn);
    return std::exchange(peak_bytes, bytes_held);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, std::size_t size, void* value,
                       std::size_t* size_out) {
    const cl_int status = DRIVER(clGetDeviceInfo)(device, what, size, value, size_out);
    const shim::limits& limits = shim::pretended();
    const std::string added = limits.added_extensions.empty() ? "" : " " + limits.added_extensions;
    if (what == CL_DEVICE_EXTENSIONS && size_out != nullptr) *size_out += added.size();
    if (status != CL_SUCCESS || value == nullptr) return status;
    const auto cap = [&](std::size_t limit) {
        auto& number = *static_cast<std::size_t*>(value);
        number = std::min(number, limit);
    };
    if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE) cap(limits.group_size);
    if (what == CL_DEVICE_LOCAL_MEM_SIZE) cap(limits.local_bytes);
    if ((what == CL_DEVICE_SUB_GROUP_SIZES_INTEL ||
         what == CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE) &&
        limits.lanes != SIZE_MAX)
        std::fill_n(static_cast<std::size_t*>(value), size / sizeof(std::size_t), limits.lanes);
    if (what == CL_DEVICE_EXTENSIONS) {
        char* const all = static_cast<char*>(value);
        std::copy_n(added.c_str(), added.size() + 1, all + std::strlen(all));
        hide(all, limits.hidden_extensions);
    }
    return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, std::size_t size, void* value,
                                std::size_t* size_out) {
    const cl_int status =
        DRIVER(clGetKernelWorkGroupInfo)(kernel, device, what, size, value, size_out);
    if (status == CL_SUCCESS && what == CL_KERNEL_WORK_GROUP_SIZE && value != nullptr) {
        auto& most = *static_cast<std::size_t*>(value);
        most = std::min(most, shim::pretended().kernel_group_size);
    }
    return status;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                      cl_int* status) {
    const shim::limits& limits = shim::pretended();
    if (strikes(shim::call::allocation) ||
        (!limits.allocates_late && shim::held().bytes + size > limits.memory_bytes)) {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return nullptr;
    }
    cl_mem made = counted(DRIVER(clCreateBuffer)(context, flags, size, host, status));
    if (made == nullptr) return made;
    const std::lock_guard lock(turn);
    allocations[made] = {size, 1};
    peak_bytes = std::max(peak_bytes, bytes_held += size);
    return made;
}

cl_int clRetainMemObject(cl_mem memory) {
    count(1, memory);
    return DRIVER(clRetainMemObject)(memory);
}

cl_int clReleaseMemObject(cl_mem memory) {
    count(-1, memory);
    return DRIVER(clReleaseMemObject)(memory);
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
    if (strikes(shim::call::build)) return CL_BUILD_PROGRAM_FAILURE;
    return DRIVER(clBuildProgram)(program, device_count, devices, options, notify, data);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what,
                             std::size_t size, void* value, std::size_t* size_out) {
    if (armed == nullptr || !armed->has_struck)
        return DRIVER(clGetProgramBuildInfo)(program, device, what, size, value, size_out);
    *size_out = 0; // the driver has no log of a build that it never saw
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const std::size_t* offset, const std::size_t* items,
                              const std::size_t* group, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
    const shim::limits& limits = shim::pretended();
    if (group != nullptr && group[0] > std::min(limits.group_size, limits.kernel_group_size))
        return CL_INVALID_WORK_GROUP_SIZE;
    if (limits.local_bytes != SIZE_MAX) {
        auto* device = query<cl_device_id>(clGetCommandQueueInfo, queue, cl_uint{CL_QUEUE_DEVICE});
        if (query<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device,
                            cl_uint{CL_KERNEL_LOCAL_MEM_SIZE}) > limits.local_bytes)
            return CL_OUT_OF_RESOURCES;
    }
    note_launch(kernel);
    return enqueue(DRIVER(clEnqueueNDRangeKernel), queue, kernel, dimensions, offset, items, group,
                   waits, wait_list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks,
                           std::size_t offset, std::size_t size, void* to, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
    return enqueue(DRIVER(clEnqueueReadBuffer), queue, memory, blocks, offset, size, to, waits,
                   wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks,
                            std::size_t offset, std::size_t size, const void* from, cl_uint waits,
                            const cl_event* wait_list, cl_event* event) {
    return enqueue(DRIVER(clEnqueueWriteBuffer), queue, memory, blocks, offset, size, from, waits,
                   wait_list, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, std::size_t from_offset,
                           std::size_t to_offset, std::size_t size, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
    return enqueue(DRIVER(clEnqueueCopyBuffer), queue, from, to, from_offset, to_offset, size,
                   waits, wait_list, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem memory, const void* pattern,
                           std::size_t pattern_size, std::size_t offset, std::size_t size,
                           cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return enqueue(DRIVER(clEnqueueFillBuffer), queue, memory, pattern, pattern_size, offset, size,
                   waits, wait_list, event);
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint device_count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, std::size_t, void*), void* data,
                           cl_int* status) {
    return counted(
        DRIVER(clCreateContext)(properties, device_count, devices, notify, data, status));
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
    return counted(DRIVER(clCreateCommandQueue)(context, device, properties, status));
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint pieces, const char** texts,
                                     const std::size_t* lengths, cl_int* status) {
    // Drivers that do have double precision take it without the extension's pragma.
    std::string source = has_word(shim::pretended().hidden_extensions, "cl_khr_fp64")
                             ? "#define double no_fp64\n#define double2 no_fp64\n"
                             : "";
    for (cl_uint k = 0; k < pieces; ++k)
        source.append(texts[k], lengths != nullptr ? lengths[k] : std::strlen(texts[k]));
    if (const auto& [text, fault] = shim::pretended().replaced; !text.empty())
        for (std::size_t at = 0; (at = source.find(text, at)) != std::string::npos;
             at += fault.size())
            source.replace(at, text.size(), fault);
    const char* whole = source.c_str();
    return counted(DRIVER(clCreateProgramWithSource)(context, 1, &whole, nullptr, status));
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint device_count,
                                     const cl_device_id* devices, const std::size_t* lengths,
                                     const unsigned char** binaries, cl_int* statuses,
                                     cl_int* status) {
    return counted(DRIVER(clCreateProgramWithBinary)(context, device_count, devices, lengths,
                                                     binaries, statuses, status));
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
    cl_kernel made = counted(DRIVER(clCreateKernel)(program, name, status));
    const std::lock_guard lock(turn);
    launched.erase(made); // a released kernel's address may come again
    return made;
}

#define COUNTED(name, type, change)                                                                \
    cl_int name(type object) {                                                                     \
        count(change);                                                                             \
        return DRIVER(name)(object);                                                               \
    }
COUNTED(clRetainContext, cl_context, 1)
COUNTED(clRetainCommandQueue, cl_command_queue, 1)
COUNTED(clReleaseContext, cl_context, -1)
COUNTED(clReleaseCommandQueue, cl_command_queue, -1)
COUNTED(clReleaseProgram, cl_program, -1)
COUNTED(clReleaseKernel, cl_kernel, -1)
