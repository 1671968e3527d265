// The precision in which a cycle runs. The levels are always computed in the matrix's own.
#pragma once

#include "level_matrix.hpp"

#include SPARSECL_KERNELS(amg/precision.cl)

namespace sparsecl::detail::multigrid {

/// What decides whether single precision is safe.
struct level_range {
    double largest = 0;
    double smallest = HUGE_VAL;
    /// How far below its reference a diagonal element is. It is a lower bound on the condition
    /// number of the finest matrix, scaled to a unit diagonal.
    double cancellation = 1;

    /// Waits.
    void include(const level_matrix& level) {
        const context& ctx = level.a.pattern.owner();
        const std::size_t n = level.a.pattern.rows;
        const buffer partials = make_partials(ctx, level.a.values.type(), 3);
        map(ctx, level.a.program(kernels::amg_scales), "measure_range", n, level.diagonal,
            level.references, partials);
        real_totals found = read_real_totals(partials, groups_for(ctx, n), reduction::maximum);
        if (const collective* const ranks = level.rows().ranks()) ranks->take_largest(found);
        largest = std::max(largest, found[0]);
        smallest = std::min(smallest, 1 / found[1]);
        cancellation = std::max(cancellation, found[2]);
    }
};

/// Scales each vector to a size near 1, so that any can pass through a cycle in single precision.
class single_precision_cycle final : public block_map {
public:
    /// The cycle inverts `scale` A.
    single_precision_cycle(type_tag value, operator_ptr cycle, double scale)
        : value_(value), cycle_(std::move(cycle)), scale_(scale) {}

    [[nodiscard]] operator_shape shape() const override {
        operator_shape own = cycle_->shape();
        own.value = value_;
        return own;
    }

private:
    void compute(const dense_block& r, const dense_block& z) const override {
        const context& ctx = z.owner();
        const buffer partials = make_partials(ctx, value_, z.cols);
        const buffer units = buffer::scratch(ctx, value_.real_part(), z.cols);
        const auto input = dense_block::scratch(ctx, value_.in_single_precision(), z.rows, z.cols);
        const dense_block output = scratch_like(input);
        const program_key program = block_program(kernels::amg_precision, z);
        const std::size_t groups =
            for_each_block_row(kernels::amg_precision, "find_largest", z, elements_of(r), partials);
        launch(ctx, program, "find_units", z.cols, static_cast<cl_uint>(groups), partials, units);
        if (const collective* const ranks = cycle_->shape().ranks) {
            std::vector<double> common = units.to_host<double>();
            ranks->take_largest(common);
            units.write(0, units.bytes(), common.data());
        }
        map(ctx, program, "narrow_block", z.elements(), elements_of(r), units, input.storage);
        cycle_->apply(input, output);
        map(ctx, program, "widen_block", z.elements(), scalar(scale_), units, output.storage,
            elements_of(z));
    }

    type_tag value_;
    operator_ptr cycle_;
    double scale_;
};

class working_precision {
public:
    /// That of the matrix.
    working_precision() = default;

    /// Single precision for a matrix in double, which is scaled so that its diagonal lies about 1.
    explicit working_precision(const level_range& range) : is_lowered_(true) {
        if (range.largest > 0)
            scale_ = std::ldexp(1.0, -(std::ilogb(range.largest) + std::ilogb(range.smallest)) / 2);
    }

    [[nodiscard]] bool is_lowered() const { return is_lowered_; }

    /// These three are for values that scale as A does, as its inverse does, and not at all.
    [[nodiscard]] csr_arrays matrix(const csr_arrays& a) const {
        return {a.pattern, rounded(a.values, scale_)};
    }
    [[nodiscard]] buffer inverse(const buffer& values) const { return rounded(values, 1 / scale_); }
    [[nodiscard]] csr_arrays transfer(const csr_arrays& a) const {
        return {a.pattern, rounded(a.values, 1)};
    }

    /// A cycle in this precision, for vectors of the matrix's.
    [[nodiscard]] operator_ptr around(operator_ptr cycle, type_tag value) const {
        if (!is_lowered_) return cycle;
        return new_shared<single_precision_cycle>(value, std::move(cycle), scale_);
    }

private:
    [[nodiscard]] buffer rounded(const buffer& values, double factor) const {
        if (!is_lowered_) return values;
        buffer result =
            buffer::recycled(values.owner(), values.type().in_single_precision(), values.size());
        map(values.owner(), program_key{{kernels::amg_precision}, values.type()}.define("WIDTH", 1),
            "narrow_values", values.size(), scalar(factor), values, result);
        return result;
    }

    bool is_lowered_ = false;
    double scale_ = 1;
};

} // namespace sparsecl::detail::multigrid
