// The bodies of slice_plan.hpp.
#pragma once

#include "slice_plan.hpp"

#include "../opencl/launch.hpp"
#include "../primitives/scan.hpp"

#include SPARSECL_KERNELS(optimize/slice_plan.cl)

namespace sparsecl::detail {

SPARSECL_BODY bool can_narrow(type_tag value) {
    return value.real_part().bytes == 8;
}

SPARSECL_BODY std::size_t step_words(const csr_pattern& pattern) {
    return pattern.index().bytes == 8 || tuning_of(pattern.owner()).lanes > 32 ? 4 : 2;
}

/// The size of the kernels' slice_t, in words of 4 bytes.
inline std::size_t slice_words(const csr_pattern& pattern) {
    return pattern.index().bytes;
}

SPARSECL_BODY slice_plan::slice_plan(const csr_pattern& from, std::size_t entries_a_run)
    : pattern(from), run(entries_a_run), count(divide_up(from.rows, tuning_of(from.owner()).lanes)),
      slices(words(slice_words(from) * (count + 1))), left_out(indices(from.rows + 1)),
      first_steps(indices(count + 1)), first_runs(indices(count + 1)),
      first_codes(indices(count + 1)) {
    // A much longer row than its neighbours would keep a whole sub-group for itself.
    const std::size_t longest =
        std::clamp<std::size_t>(4 * from.nnz() / std::max<std::size_t>(from.rows, 1), 64, 8192);
    const buffer extremes = words(2);
    extremes.set_to_zero();
    slices.set_to_zero();
    launch(from.owner(), program(from.index(), kernels::slice_plan), "plan_slices", groups(), count,
           from, from.columns, static_cast<cl_uint>(longest), step_cost, left_out, slices,
           first_steps, first_runs, first_codes, extremes);
    steps = scan_to_total(first_steps);
    runs = scan_to_total(first_runs);
    code_words = scan_to_total(first_codes);
    const std::vector<std::uint32_t> found = extremes.to_host<std::uint32_t>();
    most_steps = found[0];
    scattered_slices = found[1];
    scan(left_out);
}

SPARSECL_BODY bool slice_plan::is_mostly_diagonals() const {
    return runs != 0 && 4 * code_words * pattern.index().bytes <= runs;
}

SPARSECL_BODY bool slice_plan::has_long_codes() const {
    return 4 * code_words * pattern.index().bytes > 7 * runs;
}

SPARSECL_BODY std::size_t slice_plan::mean_width() const {
    return steps * run / std::max<std::size_t>(count, 1);
}

SPARSECL_BODY program_key slice_plan::program(type_tag value, kernel_ref file) const {
    program_key result{{file}, value, pattern.index()};
    result.group_size = tuning_of(pattern.owner()).small_group();
    return result.apart().define("RUN", run).define("CAN_NARROW", can_narrow(value) ? 1 : 0);
}

SPARSECL_BODY std::size_t slice_plan::groups() const {
    const device_tuning& tuning = tuning_of(pattern.owner());
    return program(pattern.index(), {}).groups_on(tuning, count * tuning.lanes);
}

SPARSECL_BODY buffer slice_plan::words(std::size_t n) const {
    return buffer::scratch(pattern.owner(), tag_of<std::int32_t>, n);
}

SPARSECL_BODY buffer slice_plan::indices(std::size_t n) const {
    return buffer::scratch(pattern.owner(), pattern.index(), n);
}

} // namespace sparsecl::detail
