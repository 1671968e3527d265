// Generates a program's source: a short preamble, the files that every program has, and its own.
#pragma once

#include "program_key.hpp"

namespace sparsecl::detail {

std::string_view opencl_name(type_tag type);

/// The compiler's options that choose the version of OpenCL C.
std::string_view language_options(const device_tuning& tuning);

std::string generate_source(const program_key& program, const device_tuning& tuning);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "program_source.ipp"
#endif
