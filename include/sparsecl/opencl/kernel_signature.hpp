// What a kernel takes, as its driver tells it, so that a launch can be held to that.
#pragma once

#include "program_key.hpp"

#include <optional>

namespace sparsecl::detail {

/// Whether SPARSECL_CHECK_KERNELS asks for the checks that cost time. The tests do.
bool checks_kernels();

/// Throws if an #if of the source tests a name that the source never defines, which would count as
/// 0.
void require_defined_names(std::string_view source);

/// A kernel keeps its arguments, so one that a launch left out would silently be the last launch's.
class kernel_signature {
public:
    kernel_signature() = default;

    /// `with_types` needs a program that was built with -cl-kernel-arg-info.
    kernel_signature(cl_kernel kernel, const program_key& key, bool with_types);

    [[nodiscard]] bool has_types() const { return !types_.empty(); }

    /// For a scalar, or the elements of a buffer.
    void require_type(std::string_view kernel, cl_uint place, type_tag given) const;

    cl_uint count = 0;

private:
    /// None for a struct or a vector type, which the host allocates as words of any type.
    static std::optional<type_tag> tag_for(std::string_view name, const program_key& key);

    std::vector<std::optional<type_tag>> types_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "kernel_signature.ipp"
#endif
