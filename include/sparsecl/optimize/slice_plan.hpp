// Measures how a pattern would lie in slices. See kernels/optimize/slices.cl for the layout.
#pragma once

#include "../formats/cells.hpp"

namespace sparsecl::detail {

inline bool can_narrow(type_tag value) {
    return value.real_part().bytes == 8;
}

/// The sizes of the kernels' step_t and slice_t, in words of 4 bytes.
inline std::size_t step_words(const csr_pattern& pattern) {
    return pattern.index().bytes == 8 || profile_of(pattern.owner()).lanes > 32 ? 4 : 2;
}
inline std::size_t slice_words(const csr_pattern& pattern) {
    return pattern.index().bytes;
}

/// For devices with GPU shapes.
struct slice_plan {
    /// What a step costs in bytes: its description, and the time of lanes that sit it out.
    static constexpr cl_uint step_cost = 32;

    /// Waits.
    explicit slice_plan(const csr_pattern& from) : slice_plan(from, natural_side(from, 8)) {}
    SPARSECL_NOINLINE slice_plan(const csr_pattern& from, std::size_t entries_a_run)
        : pattern(from), run(entries_a_run),
          count(divide_up(from.rows, profile_of(from.owner()).lanes)),
          slices(words(slice_words(from) * (count + 1))), left_out(indices(from.rows + 1)),
          first_steps(indices(count + 1)), first_runs(indices(count + 1)),
          first_codes(indices(count + 1)) {
        // A much longer row than its neighbours would keep a whole team for itself.
        const std::size_t longest =
            std::clamp<std::size_t>(4 * from.nnz() / std::max<std::size_t>(from.rows, 1), 64, 8192);
        const buffer extremes = words(2);
        extremes.set_to_zero();
        slices.set_to_zero();
        launch(from.owner(), program(from.index(), kernels::slice_plan), "plan_slices", groups(),
               count, from, from.columns, static_cast<cl_uint>(longest), step_cost, left_out,
               slices, first_steps, first_runs, first_codes, extremes);
        steps = scan_to_total(first_steps);
        runs = scan_to_total(first_runs);
        code_words = scan_to_total(first_codes);
        const std::vector<std::uint32_t> found = extremes.to_host<std::uint32_t>();
        most_steps = found[0];
        scattered_slices = found[1];
        scan(left_out);
    }

    [[nodiscard]] std::size_t entries_left_out() const { return pattern.nnz() - runs * run; }
    [[nodiscard]] bool is_mostly_diagonals() const {
        return runs != 0 && 4 * code_words * pattern.index().bytes <= runs;
    }
    [[nodiscard]] bool has_long_codes() const {
        return 4 * code_words * pattern.index().bytes > 7 * runs;
    }
    /// The entries of a slice's longest row, more or less, in the mean.
    [[nodiscard]] std::size_t mean_width() const {
        return steps * run / std::max<std::size_t>(count, 1);
    }

    [[nodiscard]] recipe program(type_tag value, const char* file) const {
        recipe result{{kernels::csr, kernels::slices, file}, value, pattern.index()};
        result.group_size = profile_of(pattern.owner()).small_group();
        return result.define("RUN", run).define("CAN_NARROW", can_narrow(value) ? 1 : 0);
    }
    /// A team per slice.
    [[nodiscard]] std::size_t groups() const {
        const device_profile& profile = profile_of(pattern.owner());
        return divide_up(count * profile.lanes, profile.small_group());
    }

    csr_pattern pattern;
    /// The entries that share a column index.
    std::size_t run;
    std::size_t count;
    buffer slices;
    /// The row offsets of the rows that are too long, or not made of runs.
    buffer left_out;
    buffer first_steps;
    buffer first_runs;
    buffer first_codes;
    std::size_t steps = 0;
    std::size_t runs = 0;
    std::size_t code_words = 0;
    std::size_t most_steps = 0;
    /// Those whose columns are too far apart for short codes.
    std::size_t scattered_slices = 0;

private:
    [[nodiscard]] buffer words(std::size_t n) const {
        return buffer::scratch(pattern.owner(), tag_of<std::int32_t>, n);
    }
    [[nodiscard]] buffer indices(std::size_t n) const {
        return buffer::scratch(pattern.owner(), pattern.index(), n);
    }
};

} // namespace sparsecl::detail
