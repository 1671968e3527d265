#include "absent_gpus.hpp"

#include "support/device.hpp"

#include <sparsecl/core/hash.hpp>
#include <sparsecl/formats/coo_part.hpp>
#include <sparsecl/opencl/program_source.hpp>

#include <fstream>

namespace test {
namespace {

using namespace sparsecl::detail;

sparsecl::device_info gpu(const char* name, const char* platform, const char* driver, bool has_fp64,
                          std::size_t units) {
    return {.name = name,
            .platform = platform,
            .driver = driver,
            .is_gpu = true,
            .has_fp64 = has_fp64,
            .compute_units = units};
}

device_traits amd(std::size_t units, std::size_t wavefront) {
    return {.info = gpu("gfx", "AMD Accelerated Parallel Processing", "3614.0", true, units),
            .extensions =
                "cl_amd_device_attribute_query cl_khr_subgroups cl_khr_int64_base_atomics",
            .language = 2,
            .largest_group = 256,
            .local_memory = 65'536,
            .simd_width = wavefront};
}

device_traits intel(std::size_t engines, bool has_fp64, unsigned language,
                    std::vector<std::size_t> sizes) {
    return {.info =
                gpu("Intel(R) Graphics", "Intel(R) OpenCL Graphics", "24.35", has_fp64, engines),
            .extensions = "cl_khr_subgroups cl_khr_subgroup_shuffle cl_khr_subgroup_ballot "
                          "cl_intel_subgroups cl_intel_required_subgroup_size "
                          "cl_khr_int64_base_atomics",
            .language = language,
            .largest_group = 1024,
            .local_memory = 65'536,
            .simd_width = 64,
            .pinned_sizes = std::move(sizes)};
}

device_traits nvidia(std::size_t units, unsigned capability) {
    return {.info = gpu("NVIDIA", "NVIDIA CUDA", "580.178.04", true, units),
            .extensions = "cl_nv_device_attribute_query cl_khr_int64_base_atomics",
            .language = 3,
            .largest_group = 1024,
            .local_memory = 49'152,
            .simd_width = 32,
            .compute_capability = capability};
}

device_traits other(const char* platform, const char* extensions, unsigned language,
                    std::size_t simd_width) {
    return {.info = gpu("GPU", platform, "1.0", false, 10),
            .extensions = extensions,
            .language = language,
            .largest_group = 256,
            .local_memory = 32'768,
            .simd_width = simd_width};
}

/// Null if the key lacks it.
std::size_t* constant_of(program_key& key, std::string_view name) {
    for (constant& each : key.constants)
        if (each.name == name) return &each.value;
    return nullptr;
}

/// A key of one device with the constants that the host would give it on another.
program_key reshaped(program_key key, const device_tuning& from, const device_tuning& to) {
    for (auto& [name, value] : key.constants) {
        if (has_word("CHUNK_WIDTH LANES_PER_BAND LANES_PER_ROW ROW_LANES TILE_SLACK", name))
            value = value == from.lanes ? to.lanes : std::min(value, to.lanes);
        if (name == "TILE_STEPS") value = (value + 2) / from.lanes * to.lanes - 2;
        if (name == "AWAITED" && to.lanes < 32) value = std::min<std::size_t>(value, 4);
        if (name == "TASK_ROWS") value = std::max(value, to.lanes);
        if (name == "HOT" && value != 0) value = hot_capacity(to, key.value);
        if (name == "MATRIX_UNIT_ROWS" && key.value.needs_fp64()) value = to.matrix_unit_rows;
    }
    key.group_size = key.group_size == from.lanes ? to.lanes : key.group_size;
    if (key.group_size != 0) key.group_size = std::max(key.group_size, to.lanes);
    return key;
}

/// Returns false for a program that has no form without double precision.
bool make_single(program_key& key) {
    if (key.operators != nullptr)
        return !key.value.needs_fp64() && key.operators->source.find("fp64") == std::string::npos;
    if (key.value.needs_fp64()) key.value = key.value.in_single_precision();
    for (auto& [name, value] : key.constants)
        if (has_word("CAN_NARROW FROM_DOUBLE SINGLE_FACTORS", name)) value = 0;
    return true;
}

/// With the forms that only NVIDIA's back end has.
std::vector<program_key> forms_of(program_key key, const device_tuning& tuning) {
    std::size_t* const patience = constant_of(key, "PATIENCE");
    if (tuning.groups_may_wait && patience != nullptr && std::exchange(*patience, 0) != 0)
        key.group_size = tuning.small_group();
    program_key other = key;
    if (std::size_t* const rows = constant_of(other, "MATRIX_UNIT_ROWS");
        rows != nullptr && *rows != 0) {
        *rows = 8;
        return {key, other};
    }
    if (!tuning.groups_may_wait || (constant_of(key, "HAS_SEVERAL_SIDES") == nullptr &&
                                    constant_of(key, "LONG_SHARE") == nullptr))
        return {key};
    other.group_size = 512;
    return {other};
}

} // namespace

const std::map<std::string, device_traits>& absent_gpus() {
    static const std::map<std::string, device_traits> all{
        {"gfx90a", amd(104, 64)},
        {"gfx1030", amd(40, 32)},
        {"dg2", intel(512, false, 3, {8, 16, 32})},
        {"pvc", intel(1024, true, 1, {16, 32})}, // Debian 12's compiler has no OpenCL C 3.0 for it
        {"nvidia", nvidia(132, 9)},
        {"apple", other("Apple", "", 1, 0)},
        {"mali", other("ARM Platform", "cl_khr_subgroups cl_khr_subgroup_ballot", 3, 16)},
        {"rusticl", other("rusticl", "cl_khr_subgroup_shuffle", 3, 64)}};
    return all;
}

device_tuning tuning_for(const std::string& gpu) {
    return tunings_for(absent_gpus().at(gpu), {}).front();
}

sparsecl::context context_shaped_like(const std::string& gpu) {
    const device_traits& absent = absent_gpus().at(gpu);
    device_traits traits = traits_of(sparsecl::context().device());
    traits.info.compute_units = work_items_of(absent.info) / 2048;
    traits.largest_group = std::min(traits.largest_group, absent.largest_group);
    traits.local_memory = std::min(traits.local_memory, absent.local_memory);
    traits.simd_width = tuning_for(gpu).lanes;
    std::erase_if(traits.pinned_sizes, [&](std::size_t size) { return size != traits.simd_width; });
    return context_with(traits.info, tunings_for(traits, {"gpu", back_end::standard}).front());
}

void write_programs(const sparsecl::context& ctx, const std::filesystem::path& folder) {
    for (const auto& [name, traits] : absent_gpus()) {
        const device_tuning tuning = tuning_for(name);
        std::filesystem::create_directories(folder / name);
        std::ofstream(folder / name / "options") << language_options(tuning);
        for (const program_key& own : state_of(ctx).programs.keys())
            for (program_key key : forms_of(reshaped(own, tuning_of(ctx), tuning), tuning)) {
                if (!traits.info.has_fp64 && !make_single(key)) continue;
                const std::string source = generate_source(key, tuning);
                std::ofstream(folder / name / join({checksum(source), ".cl"})) << source;
            }
    }
}

} // namespace test
