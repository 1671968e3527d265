// Launches the kernels of kernels/formats/row_lanes.cl, in which a few lanes share each row.
#pragma once

#include "../primitives/map_reduce.hpp"
#include "storage.hpp"

namespace sparsecl::detail {

/// About four entries a lane, or one if the device has room.
inline cl_uint log_lanes_per_row(const csr_pattern& pattern) {
    const device_tuning& tuning = tuning_of(pattern.owner());
    const std::size_t share = pattern.nnz() > tuning.resident_items() ? 4 : 1;
    cl_uint log_width = 0;
    while (2U << log_width <= tuning.lanes && (share * pattern.rows << log_width) < pattern.nnz())
        ++log_width;
    return log_width;
}

/// For a kernel that starts with ROWS.
template <class... Arguments>
void for_each_row(const csr_arrays& a, const program_key& program, const char* name,
                  const Arguments&... others) {
    const context& ctx = a.pattern.owner();
    const cl_uint log_width = log_lanes_per_row(a.pattern);
    launch(ctx, program, name, groups_for_each(ctx, a.pattern.rows << log_width), a, log_width,
           others...);
}

template <class... Arguments>
void for_each_row(const csr_arrays& a, const kernel_file& file, const char* name,
                  const Arguments&... others) {
    for_each_row(a, a.program(file), name, others...);
}

/// A number for each entry of a pattern, by which entries are chosen. It is still to be written.
inline csr_arrays scores_for(const csr_pattern& pattern) {
    return {pattern, buffer::scratch(pattern.owner(), tag_of<float>, pattern.nnz())};
}

} // namespace sparsecl::detail
