// Tries a context's driver and back end before any work is trusted to them.
#pragma once

#include "context_state.hpp"
#include "program_source.hpp"

#include SPARSECL_KERNELS(opencl/probe.cl)

namespace sparsecl::detail {

/// Runs a kernel of kernels/opencl/probe.cl on `words`, and returns them. Waits.
inline std::vector<cl_uint> run_probe(context_state& state, const program_key& program,
                                      const char* name, std::size_t groups,
                                      std::vector<cl_uint> words) {
    const std::size_t bytes = words.size() * sizeof(cl_uint);
    const auto memory = create("clCreateBuffer", clCreateBuffer, state.context.get(),
                               cl_mem_flags{CL_MEM_COPY_HOST_PTR}, bytes, words.data());
    cl_mem argument = memory.get();
    cl_kernel kernel = state.programs.kernel(program, name).kernel.get();
    cl_command_queue queue = state.queue.get();
    const std::size_t group = program.group_size_on(state.tuning);
    const std::size_t items = groups * group;
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &argument), name);
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr),
          name);
    check(
        clEnqueueReadBuffer(queue, argument, CL_TRUE, 0, bytes, words.data(), 0, nullptr, nullptr),
        name);
    return words;
}

inline program_key probe_program(sub_group_flow flow) {
    return {.files = {kernels::probe}, .value = tag_of<int>, .flow = flow};
}

/// Mesa's software device may end long loops early, without a word.
inline void require_whole_loops(context_state& state) {
    constexpr cl_uint wanted = 70'000;
    const cl_uint found = run_probe(state, probe_program(sub_group_flow::apart), "count_rounds", 1,
                                    {wanted, 0, 0})[1];
    if (found != wanted)
        fail<device_error>({state.device.name, " ends loops after ", found,
                            " rounds, so its results would be wrong. To run on the CPU, "
                            "install PoCL and choose it with SPARSECL_DEVICE"});
}

/// Each lane compares what it gets with a closed form.
inline bool lanes_work(context_state& state) {
    constexpr std::size_t groups = 8;
    for (const sub_group_flow flow : {sub_group_flow::together, sub_group_flow::apart}) {
        const program_key program = probe_program(flow);
        const cl_uint diverges = flow == sub_group_flow::apart ? 1 : 0;
        const auto counts = run_probe(state, program, "check_lanes", groups, {diverges, 0, 0});
        if (counts[1] != 0 || counts[2] != groups * program.group_size_on(state.tuning))
            return false;
    }
    return true;
}

/// Whether a chain of groups, each of which polls for the one before it, gets through.
inline bool polling_works(context_state& state) {
    constexpr cl_uint links = 64;
    std::vector<cl_uint> words(2 + links + 1, UINT32_MAX);
    words[0] = static_cast<cl_uint>(state.tuning.patience), words[1] = words[2] = 0;
    return run_probe(state, probe_program(sub_group_flow::apart), "pass_along", links, words)
               .back() == links;
}

/// Returns whether the back end builds and gives right results. Switches polling off if it does not
/// get through. The kernel cache keeps the verdict, as long as the probe's source stays the same.
inline bool passes_probe(context_state& state, const disk_cache& disk) {
    const std::string key =
        join({"probe\n", state.tuning.description(), "\n",
              state.programs.key_of(generate_source(probe_program({}), state.tuning))});
    std::string verdict = disk.load(key);
    if (verdict.empty()) {
        try {
            verdict = !lanes_work(state)                                   ? "wrong"
                      : state.tuning.patience != 0 && polling_works(state) ? "right, and polls"
                                                                           : "right";
        } catch (const device_error&) { // the cause may pass, so this is not kept
            if (state.tuning.chosen_back_end == back_end::portable) throw;
            return false;
        }
        disk.store(key, verdict);
    }
    if (verdict != "right, and polls") state.tuning.patience = 0;
    return verdict != "wrong";
}

} // namespace sparsecl::detail
