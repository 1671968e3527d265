// GPUs that are not at hand, as their drivers describe them.
#pragma once

#include <sparsecl/opencl/context.hpp>

#include <filesystem>
#include <map>

namespace test {

/// By the names that tests/offline/compile.py knows.
const std::map<std::string, sparsecl::detail::device_traits>& absent_gpus();

/// The tuning that such a GPU gets if its probe passes.
sparsecl::detail::device_tuning tuning_for(const std::string& gpu);

/// A context on the usual device with that GPU's lanes and limits.
sparsecl::context context_shaped_like(const std::string& gpu);

/// Writes the context's programs so far as each of the GPUs would get them, into a
/// folder of its name.
void write_programs(const sparsecl::context& ctx, const std::filesystem::path& folder);

} // namespace test
