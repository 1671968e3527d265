// The bodies of kernel_signature.hpp.
#pragma once

#include "kernel_signature.hpp"

#include "program_source.hpp"

namespace sparsecl::detail {

SPARSECL_COLD SPARSECL_BODY void require_defined_names(std::string_view source) {
    constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    for (std::string_view rest = source; !rest.empty();) {
        std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        line = line.substr(0, line.find("//"));
        line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
        if (!line.starts_with("#if ") && !line.starts_with("#elif ")) continue;
        for (std::size_t at = 0; (at = line.find_first_of(letters, at)) != line.npos;) {
            const std::string_view name = line.substr(at, line.find_first_not_of(letters, at) - at);
            // The compiler's own names are in lower case, or start with an underscore.
            const bool may_be_absent = line.substr(0, at).ends_with("defined(") || name[0] == '_';
            if (!may_be_absent && source.find(join({"#define ", name, " "})) == source.npos)
                fail<build_error>(
                    {"a kernel file tests the constant ", name, ", which is not defined"});
            at += name.size();
        }
    }
}

SPARSECL_BODY bool checks_kernels() {
    return environment("SPARSECL_CHECK_KERNELS") == "1";
}

SPARSECL_BODY kernel_signature::kernel_signature(cl_kernel kernel, const program_key& key,
                                                 bool with_types)
    : count(query<cl_uint>(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_NUM_ARGS})) {
    std::size_t size = 0;
    // A driver may forget the types of a program that it loaded as a binary.
    if (!with_types ||
        clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, 0, nullptr, &size) != CL_SUCCESS)
        return;
    for (cl_uint k = 0; k < count; ++k)
        types_.push_back(tag_for(
            query_text(clGetKernelArgInfo, kernel, k, cl_uint{CL_KERNEL_ARG_TYPE_NAME}), key));
}

SPARSECL_BODY void kernel_signature::require_type(std::string_view kernel, cl_uint place,
                                                  type_tag given) const {
    const std::optional<type_tag> wanted = place < count ? types_[place] : std::nullopt;
    if (wanted && *wanted != given)
        fail<build_error>({"argument ", place, " of the kernel ", kernel, " must be of ",
                           opencl_name(*wanted), ", not of ", opencl_name(given)});
}

SPARSECL_BODY std::optional<type_tag> kernel_signature::tag_for(std::string_view name,
                                                                const program_key& key) {
    name = name.substr(0, name.find('*'));
    if (name == "value_t") return key.value;
    if (name == "real_t") return key.value.real_part();
    if (name == "index_t") return key.index;
    if (name == "float") return tag_of<float>;
    if (name == "uint" || name == "int") return tag_of<std::int32_t>;
    if (name == "ulong" || name == "long") return tag_of<std::int64_t>;
    return {};
}

} // namespace sparsecl::detail
