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

/// How the sub-groups of a group go through their lane operations. That matters only on a device
/// whose lanes meet at barriers of the whole group.
enum class sub_group_flow {
    /// All reach the same ones.
    together,
    /// Each goes its own way. On such a device, a group is then one sub-group.
    apart,
    /// The same, but the group keeps its size, and its sub-group grows to it.
    apart_in_whole_groups
};

/// Cheap to make and to compare, so that every call can look its program up afresh.
struct program_key {
    /// In the order of their text. What they need comes in by itself.
    std::array<kernel_ref, 9> files{};
    type_tag value;
    type_tag index{};
    std::array<constant, 14> constants{};
    /// 0 for the device's usual one. Launches go by group_size_on().
    std::size_t group_size = 0;
    sub_group_flow flow = sub_group_flow::together;
    /// Outlives the launch.
    const operator_code* operators = nullptr;

    program_key& add(kernel_ref file);
    program_key& define(std::string_view name, std::size_t number);

    program_key& with(const operator_code* code);
    /// Sets the flow.
    program_key& apart();

    [[nodiscard]] std::size_t group_size_on(const device_tuning& tuning) const;
    [[nodiscard]] std::size_t lanes_on(const device_tuning& tuning) const;
    /// The groups that hold so many work-items.
    [[nodiscard]] std::size_t groups_on(const device_tuning& tuning, std::size_t items) const;

    [[nodiscard]] bool is_same_on(const device_tuning& tuning, const program_key& other) const;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "program_key.ipp"
#endif
