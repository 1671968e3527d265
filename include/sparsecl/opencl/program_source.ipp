// The bodies of program_source.hpp.
#pragma once

#include "program_source.hpp"

#include <map>

#include SPARSECL_KERNELS(opencl/arithmetic.cl)
#include SPARSECL_KERNELS(opencl/back_ends/intel.cl)
#include SPARSECL_KERNELS(opencl/back_ends/nvidia.cl)
#include SPARSECL_KERNELS(opencl/back_ends/plain_memory.cl)
#include SPARSECL_KERNELS(opencl/back_ends/portable.cl)
#include SPARSECL_KERNELS(opencl/lanes.cl)
#include SPARSECL_KERNELS(opencl/map_reduce.cl)
#include SPARSECL_KERNELS(opencl/operator_helpers.cl)
#include SPARSECL_KERNELS(opencl/operators.cl)
#include SPARSECL_KERNELS(opencl/packs.cl)
#include SPARSECL_KERNELS(opencl/sub_group.cl)

namespace sparsecl::detail {

SPARSECL_BODY std::string_view opencl_name(type_tag type) {
    const bool wide = type.real_part().bytes == 8;
    switch (type.kind) {
    case type_tag::family::integer: return wide ? "long" : "int";
    case type_tag::family::real: return wide ? "double" : "float";
    default: return wide ? "double2" : "float2";
    }
}

/// Joins kernel files, each after those that it needs, and holds the host to their constants.
class source_writer {
public:
    explicit source_writer(const program_key& key) : key_(&key) {}

    /// Even if it is there already: a product of two matrices has their format's reader twice.
    void add(const kernel_file& file) {
        for (const kernel_ref need : file.needs)
            if (need.file != nullptr &&
                std::find(files_.begin(), files_.end(), need.file) == files_.end())
                add(*need.file);
        files_.push_back(&file);
        for (std::string_view rest = file.constants; !rest.empty();) {
            const std::string_view word = rest.substr(0, rest.find(' '));
            const std::size_t equals = std::min(word.find('='), word.size());
            std::string_view& fallback = declared_[word.substr(0, equals)];
            if (equals != word.size()) fallback = word.substr(equals + 1);
            rest.remove_prefix(std::min(word.size() + 1, rest.size()));
        }
        text += file.text;
    }

    /// The definitions of the files' constants. Throws for one that the key lacks, or has in vain.
    [[nodiscard]] std::string constants() const {
        auto values = declared_;
        std::string lines;
        for (const constant& given : key_->constants) {
            if (given.name.empty()) break;
            if (values.erase(given.name) == 0)
                fail<build_error>({"no kernel file of the program declares the constant ",
                                   given.name, ", or it is given twice"});
            append(lines, {"#define ", given.name, " ", given.value, "\n"});
        }
        for (const auto& [name, fallback] : values) {
            if (fallback.empty())
                fail<build_error>({"the program is not given the constant ", name});
            append(lines, {"#define ", name, " ", fallback, "\n"});
        }
        return lines;
    }

    std::string text;

private:
    const program_key* key_;
    std::vector<const kernel_file*> files_;
    /// With the default of each, which may be empty.
    std::map<std::string_view, std::string_view> declared_;
};

inline void add_back_end(source_writer& source, back_end chosen) {
    source.add(kernels::sub_group);
    source.add(kernels::packs);
    if (chosen == back_end::nvidia) return source.add(kernels::nvidia_back_end);
    source.add(chosen == back_end::intel ? kernels::intel_back_end : kernels::portable_back_end);
    source.add(kernels::plain_memory);
}

SPARSECL_COLD SPARSECL_BODY std::string generate_source(const program_key& program,
                                                        const device_tuning& tuning) {
    source_writer source(program);
    source.add(kernels::arithmetic);
    if (const operator_code* code = program.operators)
        append(source.text, {"#define ARGUMENT_WORDS ", code->arguments.size(),
                             kernels::operator_helpers.text, code->source});
    source.add(kernels::operators);
    add_back_end(source, tuning.chosen_back_end);
    source.add(kernels::lanes);
    source.add(kernels::map_reduce);
    for (const kernel_ref own : program.files)
        if (own.file != nullptr) source.add(*own.file);

    return join(
        {program.value.needs_fp64() ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable" : "", //
         "\ntypedef ",
         opencl_name(program.value),
         " value_t;", //
         "\ntypedef ",
         opencl_name(program.value.real_part()),
         " real_t;", //
         "\ntypedef ",
         program.value.bytes == 4 ? "uint" : "ulong",
         " bits_t;", //
         "\ntypedef u",
         opencl_name(program.index),
         " index_t;", //
         "\n#define IS_INTEGER ",
         program.value.kind == type_tag::family::integer, //
         "\n#define IS_COMPLEX ",
         program.value.is_complex(), //
         "\n#define LANES_MEET_AT_BARRIERS ",
         tuning.lanes_meet_at_barriers(), //
         "\n#define LANES ",
         tuning.lanes, //
         "\n#define GROUP_SIZE ",
         program.group_size_on(tuning), //
         "\n#define MAX_PARTIALS ",
         tuning.max_groups, //
         "\n",
         source.constants(),
         source.text});
}

} // namespace sparsecl::detail
