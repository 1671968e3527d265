// The key of a program: its kernel files, types and constants.
#pragma once

#include "../core/types.hpp"
#include "kernel_file.hpp"
#include "tuning.hpp"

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
struct program_key {
    /// In the order of their text. What they need comes in by itself.
    std::array<kernel_ref, 9> files{};
    type_tag value;
    type_tag index{};
    std::array<constant, 13> constants{};
    /// 0 for the device's usual one.
    std::size_t group_size = 0;
    /// Outlives the launch.
    const operator_code* operators = nullptr;

    program_key& add(kernel_ref file);
    program_key& define(std::string_view name, std::size_t number);

    program_key& with(const operator_code* code);

    [[nodiscard]] std::size_t group_size_on(const device_tuning& tuning) const;
    bool operator==(const program_key& other) const;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "program_key.ipp"
#endif
