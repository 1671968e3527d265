// The bodies of program_key.hpp.
#pragma once

#include "program_key.hpp"

namespace sparsecl::detail {

SPARSECL_BODY program_key& program_key::add(kernel_ref file) {
    std::size_t free = 0;
    while (files.at(free).file != nullptr) ++free;
    files[free] = file;
    return *this;
}

SPARSECL_BODY program_key& program_key::define(std::string_view name, std::size_t number) {
    std::size_t free = 0;
    while (!constants.at(free).name.empty()) ++free;
    constants[free] = {name, number};
    return *this;
}

SPARSECL_BODY program_key& program_key::with(const operator_code* code) {
    operators = code;
    return *this;
}

SPARSECL_BODY program_key& program_key::apart() {
    flow = sub_group_flow::apart;
    return *this;
}

SPARSECL_BODY std::size_t program_key::group_size_on(const device_tuning& tuning) const {
    if (flow == sub_group_flow::apart && tuning.lanes_meet_at_barriers) return tuning.lanes;
    return group_size != 0 ? group_size : tuning.group_size;
}

SPARSECL_BODY std::size_t program_key::lanes_on(const device_tuning& tuning) const {
    const bool is_one = flow != sub_group_flow::together && tuning.lanes_meet_at_barriers;
    return is_one ? group_size_on(tuning) : tuning.lanes;
}

SPARSECL_BODY std::size_t program_key::groups_on(const device_tuning& tuning,
                                                 std::size_t items) const {
    return divide_up(items, group_size_on(tuning));
}

SPARSECL_BODY bool program_key::is_same_on(const device_tuning& tuning,
                                           const program_key& other) const {
    return files == other.files && value == other.value && index == other.index &&
           constants == other.constants && group_size_on(tuning) == other.group_size_on(tuning) &&
           lanes_on(tuning) == other.lanes_on(tuning) &&
           (operators != nullptr && other.operators != nullptr
                ? operators->source == other.operators->source
                : operators == other.operators);
}

} // namespace sparsecl::detail
