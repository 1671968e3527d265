#include "absent_gpus.hpp"

#include "support/device.hpp"

#include <sparsecl/core/hash.hpp>
#include <sparsecl/opencl/program_source.hpp>

#include <fstream>

namespace test {
namespace {

using namespace sparsecl::detail;

sparsecl::device_info gpu(const char* platform, const char* driver, bool has_fp64,
                          std::size_t work_items) {
    return {.name = "",
            .platform = platform,
            .driver = driver,
            .is_gpu = true,
            .has_fp64 = has_fp64,
            .work_items = work_items};
}

device_traits amd(std::size_t units, std::size_t wavefront) {
    return {.info = gpu("AMD Accelerated Parallel Processing", "3614.0", true, units * 2048),
            .extensions = "cl_amd_device_attribute_query cl_khr_subgroups cl_khr_int64_base_atomics",
            .language = 2,
            .largest_group = 256,
            .local_memory = 65'536,
            .simd_width = wavefront};
}

device_traits intel(std::size_t engines, bool has_fp64, std::vector<std::size_t> sizes) {
    return {.info = gpu("Intel(R) OpenCL Graphics", "24.35", has_fp64, engines * 128),
            .extensions = "cl_khr_subgroups cl_khr_subgroup_shuffle cl_khr_subgroup_ballot "
                          "cl_intel_subgroups cl_intel_required_subgroup_size "
                          "cl_khr_int64_base_atomics",
            .language = 3,
            .largest_group = 1024,
            .local_memory = 65'536,
            .simd_width = 64,
            .pinned_sizes = std::move(sizes)};
}

device_traits nvidia(std::size_t units, unsigned capability) {
    return {.info = gpu("NVIDIA CUDA", "580.178.04", true, units * 2048),
            .extensions = "cl_nv_device_attribute_query cl_khr_int64_base_atomics",
            .language = 3,
            .largest_group = 1024,
            .local_memory = 49'152,
            .simd_width = 32,
            .compute_capability = capability};
}

device_traits other(const char* platform, const char* extensions, unsigned language,
                    std::size_t simd_width) {
    return {.info = gpu(platform, "1.0", false, std::size_t{10} * 2048),
            .extensions = extensions,
            .language = language,
            .largest_group = 256,
            .local_memory = 32'768,
            .simd_width = simd_width};
}

/// Returns the value that the constant had, or 0 if the key lacks it.
std::size_t set(program_key& key, std::string_view name, std::size_t value) {
    for (constant& each : key.constants)
        if (each.name == name) return std::exchange(each.value, value);
    return 0;
}

/// A key holds for any back end, but for the constants of what only NVIDIA's can do.
std::vector<program_key> forms_of(program_key key, const device_tuning& tuning) {
    if (key.value.needs_fp64()) set(key, "MATRIX_UNIT_ROWS", tuning.matrix_unit_rows);
    if (!tuning.groups_may_wait || set(key, "PATIENCE", 0) == 0) return {key};
    key.group_size = tuning.small_group();
    program_key in_one_group = key;
    set(in_one_group, "IN_ONE_GROUP", 1);
    in_one_group.group_size = 512;
    const bool is_solve = std::string_view(key.files[0].file->text).find("solve_slices(") != std::string::npos;
    return is_solve ? std::vector{key, in_one_group} : std::vector{key};
}

} // namespace

const std::map<std::string, device_traits>& absent_gpus() {
    static const std::map<std::string, device_traits> all{
        {"gfx90a", amd(104, 64)},
        {"gfx1030", amd(40, 32)},
        {"dg2", intel(512, false, {8, 16, 32})},
        {"pvc", intel(1024, true, {16, 32})},
        {"sm_80", nvidia(108, 8)},
        {"sm_90", nvidia(132, 9)},
        {"apple", other("Apple", "", 1, 0)},
        {"mali", other("ARM Platform", "cl_khr_subgroups cl_khr_subgroup_ballot", 3, 16)},
        {"rusticl", other("rusticl", "cl_khr_subgroup_shuffle", 3, 64)}};
    return all;
}

device_tuning tuning_for(const std::string& gpu) {
    return tunings_for(absent_gpus().at(gpu), {}).front();
}

sparsecl::context context_shaped_like(const std::string& gpu) {
    device_tuning shapes = tunings_for(absent_gpus().at(gpu), {"", back_end::portable}).front();
    shapes.lanes = tuning_for(gpu).lanes;
    return context_with(sparsecl::context().device(), shapes);
}

void write_programs(const sparsecl::context& ctx, const std::filesystem::path& folder) {
    for (const auto& [name, traits] : absent_gpus()) {
        const device_tuning tuning = tuning_for(name);
        if (tuning.lanes != tuning_of(ctx).lanes) continue;
        std::filesystem::remove_all(folder / name);
        std::filesystem::create_directories(folder / name);
        std::ofstream(folder / name / "options") << language_options(tuning);
        for (const program_key& own : state_of(ctx).programs.keys())
            for (const program_key& key : forms_of(own, tuning)) {
                if (key.value.needs_fp64() && !traits.info.has_fp64) continue;
                const std::string source = generate_source(key, tuning);
                std::ofstream(folder / name / join({checksum(source), ".cl"})) << source;
            }
    }
}

} // namespace test
