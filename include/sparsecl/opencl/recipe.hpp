// Describes a program, and generates its source: a short preamble, then kernel files.
#pragma once

#include "kernel_files.hpp"
#include "profile.hpp"

namespace sparsecl::detail {

struct constant {
    std::string_view name;
    std::size_t value = 0;
    bool operator==(const constant&) const = default;
};

/// A user's operators as part of a preamble. graph/operator_writer.hpp makes it.
struct operator_code {
    /// Tells programs apart, so it holds neither the operators' names nor their parameters' values.
    std::string source;
    /// Passed to each kernel after its own arguments. C has no empty struct, so one is always
    /// there.
    std::vector<cl_ulong> arguments{0};
    /// For profiles and for errors.
    std::string names;
    std::string expressions;
};

/// Cheap to make and to compare, so that every call can look its program up afresh.
struct recipe {
    std::array<const char*, 11> files{};
    type_tag value;
    type_tag index{};
    std::array<constant, 12> constants{};
    /// 0 for the profile's.
    std::size_t group_size = 0;
    /// Outlives the launch.
    const operator_code* operators = nullptr;

    SPARSECL_NOINLINE recipe& add(const char* file) {
        std::size_t free = 0;
        while (files.at(free) != nullptr) ++free;
        files[free] = file;
        return *this;
    }
    SPARSECL_NOINLINE recipe& define(std::string_view name, std::size_t number) {
        std::size_t free = 0;
        while (!constants.at(free).name.empty()) ++free;
        constants[free] = {name, number};
        return *this;
    }

    recipe& with(const operator_code* code) {
        operators = code;
        return *this;
    }

    [[nodiscard]] std::size_t group_size_on(const device_profile& profile) const {
        return group_size != 0 ? group_size : profile.group_size;
    }
    bool operator==(const recipe& other) const {
        return files == other.files && value == other.value && index == other.index &&
               constants == other.constants && group_size == other.group_size &&
               (operators != nullptr && other.operators != nullptr
                    ? operators->source == other.operators->source
                    : operators == other.operators);
    }
};

inline std::string_view opencl_name(type_tag type) {
    const bool wide = type.real_part().bytes == 8;
    switch (type.kind) {
    case type_tag::family::integer: return wide ? "long" : "int";
    case type_tag::family::real: return wide ? "double" : "float";
    default: return wide ? "double2" : "float2";
    }
}

SPARSECL_COLD inline std::string generate_source(const recipe& program,
                                                 const device_profile& profile) {
    const bool is_integer = program.value.kind == type_tag::family::integer;
    std::string source =
        join({program.value.needs_fp64() ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
              "typedef ", opencl_name(program.value), " value_t;\n",                 //
              "typedef ", opencl_name(program.value.real_part()), " real_t;\n",      //
              "typedef ", program.value.bytes == 4 ? "uint" : "ulong", " bits_t;\n", //
              "typedef u", opencl_name(program.index), " index_t;\n"});
    const std::array<constant, 8> common{
        {{"IS_INTEGER", is_integer},
         {"IS_COMPLEX", program.value.kind == type_tag::family::complex},
         {"LANES_BY_PTX", profile.method == lane_method::ptx},
         {"LANES_BY_SUB_GROUPS", profile.method == lane_method::sub_groups},
         {"LANES_MEET_AT_BARRIERS", profile.lanes_meet_at_barriers()},
         {"LANES", profile.lanes},
         {"GROUP_SIZE", program.group_size_on(profile)},
         {"MAX_PARTIALS", profile.max_groups}}};
    for (const constant& c : common) append(source, {"#define ", c.name, " ", c.value, "\n"});
    for (const constant& c : program.constants)
        if (!c.name.empty()) append(source, {"#define ", c.name, " ", c.value, "\n"});

    append(source, {kernels::arithmetic});
    if (const operator_code* code = program.operators)
        append(source, {"#define ARGUMENT_WORDS ", code->arguments.size(),
                        kernels::operator_helpers, code->source});
    append(source, {kernels::operators, kernels::lanes, kernels::packs, kernels::map_reduce});
    for (const char* file : program.files)
        if (file != nullptr) append(source, {file});
    return source;
}

} // namespace sparsecl::detail
