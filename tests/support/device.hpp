// The context that tests share, and contexts with pretended limits.
#pragma once

#include <sparsecl/opencl/context.hpp>
#include <sparsecl/opencl/context_state.hpp>
#include <sparsecl/opencl/profiling.hpp>

#include <iostream>

namespace test {

inline std::unique_ptr<sparsecl::context> shared_context;

inline const sparsecl::context& context() {
    if (!shared_context) {
        shared_context = std::make_unique<sparsecl::context>();
        const auto& tuning = sparsecl::detail::state_of(*shared_context).tuning;
        std::cout << "Device: " << shared_context->device().name << ": " << tuning.description()
                  << '\n';
    }
    return *shared_context;
}

inline const sparsecl::detail::device_tuning& tuning() {
    return sparsecl::detail::state_of(context()).tuning;
}

/// If not null, it gets each context that context_with() makes.
inline std::vector<sparsecl::context>* kept_contexts = nullptr;

inline sparsecl::context context_with(const sparsecl::device_info& device,
                                      const sparsecl::detail::device_tuning& shapes) {
    using namespace sparsecl::detail;
    auto made = access::wrap<sparsecl::context>(
        std::make_shared<context_state>(device, shapes, disk_cache::from_environment()));
    if (kept_contexts != nullptr) kept_contexts->push_back(made);
    return made;
}

/// Small problems then take the paths of large ones.
inline sparsecl::context context_with_few_groups() {
    sparsecl::detail::device_tuning shapes = tuning();
    shapes.max_groups = 32;
    return context_with(context().device(), shapes);
}

/// How often `work` launches that kernel.
template <class Work>
std::size_t launches_of(std::string_view kernel, const sparsecl::context& ctx, Work work) {
    sparsecl::start_profiling(ctx);
    work();
    for (const sparsecl::profile_entry& each : sparsecl::stop_profiling(ctx).kernels)
        if (each.name == kernel) return each.count;
    return 0;
}

} // namespace test
