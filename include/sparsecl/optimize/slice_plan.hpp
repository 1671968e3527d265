// Measures how a pattern would lie in slices. See kernels/optimize/slices.cl for the layout.
#pragma once

#include "../formats/cells.hpp"

namespace sparsecl::detail {

bool can_narrow(type_tag value);

/// The size of the kernels' step_t, in words of 4 bytes.
std::size_t step_words(const csr_pattern& pattern);

/// For devices with GPU shapes.
struct slice_plan {
    /// What a step costs in bytes: its description, and the time of lanes that sit it out.
    static constexpr cl_uint step_cost = 32;

    /// Waits.
    explicit slice_plan(const csr_pattern& from) : slice_plan(from, natural_side(from, 8)) {}
    slice_plan(const csr_pattern& from, std::size_t entries_a_run);

    [[nodiscard]] std::size_t entries_left_out() const { return pattern.nnz() - runs * run; }
    [[nodiscard]] bool is_mostly_diagonals() const;
    [[nodiscard]] bool has_long_codes() const;
    /// The entries of a slice's longest row, more or less, in the mean.
    [[nodiscard]] std::size_t mean_width() const;

    [[nodiscard]] program_key program(type_tag value, kernel_ref file) const;
    /// A sub-group per slice.
    [[nodiscard]] std::size_t groups() const;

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
    [[nodiscard]] buffer words(std::size_t n) const;
    [[nodiscard]] buffer indices(std::size_t n) const;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "slice_plan.ipp"
#endif
