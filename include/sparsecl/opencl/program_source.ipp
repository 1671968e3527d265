// The bodies of program_source.hpp.
#pragma once

#include "program_source.hpp"

#include <map>

#include SPARSECL_KERNELS(opencl/arithmetic.cl)
#include SPARSECL_KERNELS(opencl/back_ends/amd.cl)
#include SPARSECL_KERNELS(opencl/back_ends/nvidia.cl)
#include SPARSECL_KERNELS(opencl/back_ends/plain_memory.cl)
#include SPARSECL_KERNELS(opencl/back_ends/portable.cl)
#include SPARSECL_KERNELS(opencl/back_ends/standard.cl)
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
    constexpr std::array<kernel_ref, 4> files{kernels::portable_back_end,
                                              kernels::standard_back_end, kernels::amd_back_end,
                                              kernels::nvidia_back_end};
    source.add(*files[static_cast<std::size_t>(chosen)].file);
    if (chosen != back_end::nvidia) source.add(kernels::plain_memory);
}

SPARSECL_BODY std::string_view language_options(const device_tuning& tuning) {
    return tuning.language == 1   ? "-cl-std=CL1.2"
           : tuning.language == 2 ? "-cl-std=CL2.0"
                                  : "-cl-std=CL3.0";
}

SPARSECL_COLD SPARSECL_BODY std::string generate_source(const program_key& program,
                                                        const device_tuning& tuning) {
    const bool has_own_lanes = program.lanes_on(tuning) == tuning.lanes;
    const back_end chosen = has_own_lanes ? tuning.chosen_back_end : back_end::portable;
    source_writer source(program);
    source.add(kernels::arithmetic);
    if (const operator_code* code = program.operators)
        append(source.text, {"#define ARGUMENT_WORDS ", code->arguments.size(),
                             kernels::operator_helpers.text, code->source});
    source.add(kernels::operators);
    add_back_end(source, chosen);
    source.add(kernels::lanes);
    source.add(kernels::map_reduce);
    for (const kernel_ref own : program.files)
        if (own.file != nullptr) source.add(*own.file);

    std::string preamble =
        program.value.needs_fp64() ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    append(preamble, {"typedef ", opencl_name(program.value), " value_t;\n"});
    append(preamble, {"typedef ", opencl_name(program.value.real_part()), " real_t;\n"});
    append(preamble, {"typedef ", program.value.bytes == 4 ? "uint" : "ulong", " bits_t;\n"});
    append(preamble, {"typedef u", opencl_name(program.index), " index_t;\n"});
    const auto define = [&](std::string_view name, std::size_t value) {
        append(preamble, {"#define ", name, " ", value, "\n"});
    };
    define("IS_INTEGER", program.value.kind == type_tag::family::integer);
    define("IS_COMPLEX", program.value.is_complex());
    define("IS_DOUBLE", program.value.needs_fp64());
    define("LANES", program.lanes_on(tuning));
    define("GROUP_SIZE", program.group_size_on(tuning));
    define("MAX_PARTIALS", tuning.max_groups);
    define("HAS_SHUFFLES", has_own_lanes && tuning.has_shuffles);
    define("LANES_MEET_AT_BARRIERS", tuning.lanes_meet_at_barriers);
    define("COMPILES_BARRIERS_SLOWLY", tuning.compiles_barriers_slowly);
    if (chosen == back_end::standard) {
        define("IS_PINNED", tuning.extensions.is_pinned);
        define("HAS_KHR_SHUFFLE", tuning.extensions.has_shuffle);
        define("HAS_INTEL_SHUFFLE", tuning.extensions.has_intel_shuffle);
        define("HAS_KHR_BALLOT", tuning.extensions.has_ballot);
    }
    return join({preamble, source.constants(), source.text});
}

} // namespace sparsecl::detail
