// The SpMV for slices of diagonals that hold a constant stencil, or a symmetric matrix, and so need
// not be read whole. See kernels/optimize/structure.cl.
#pragma once

#include "../formats/storage.hpp"
#include "../primitives/lists.hpp"
#include "../primitives/map_reduce.hpp"
#include "slice_plan.hpp"

#include <bit>

#include SPARSECL_KERNELS(optimize/find_mirrors.cl)
#include SPARSECL_KERNELS(optimize/find_points.cl)
#include SPARSECL_KERNELS(optimize/sample_structure.cl)
#include SPARSECL_KERNELS(optimize/slice_spmv.cl)
#include SPARSECL_KERNELS(optimize/stencil_spmv.cl)
#include SPARSECL_KERNELS(optimize/symmetric_spmv.cl)

namespace sparsecl::detail {

/// The arrays of a sliced matrix in which its structure is found.
struct slice_arrays {
    std::size_t count;
    const buffer& slices;
    const buffer& steps;
    const buffer& values;
    std::size_t table_start;

    void pass_to(kernel_call& call) const {
        call.pass(count);
        for (const buffer* array : {&slices, &steps, &values}) call.pass(*array);
        call.pass(table_start);
    }
};

inline program_key structure_program(const slice_plan& plan, type_tag value, kernel_ref file,
                                     std::size_t points) {
    program_key program = plan.program(value, file);
    program.group_size = 0, program.flow = sub_group_flow::together;
    return program.define("POINTS", points);
}

/// The samples do not read runs, so one program serves them all.
inline program_key sample_program(const slice_plan& plan, type_tag value) {
    return program_key{{kernels::sample_structure}, value, plan.pattern.index()}
        .define("RUN", 1)
        .define("CAN_NARROW", can_narrow(value) ? 1 : 0);
}

/// Whether most of a sample of entries equal their mirror images. Waits.
inline bool looks_symmetric(const csr_arrays& a, const slice_plan& plan) {
    if (a.pattern.rows != a.pattern.cols) return false;
    const buffer sample = buffer::scratch(a.pattern.owner(), tag_of<std::int32_t>, 256);
    map(sample.owner(), sample_program(plan, a.values.type()), "sample_symmetry", sample.size(), a,
        sample);
    return 4 * count_set(sample) > 3 * sample.size();
}

/// Whether half of a step's values outweigh the work of finding their images.
inline bool symmetry_would_pay(const slice_plan& plan, type_tag value) {
    return plan.runs * value.bytes >= 3 * tuning_of(plan.pattern.owner()).lanes * plan.steps;
}

class structured_spmv {
public:
    structured_spmv() = default;
    /// Chooses by a sample of the slices, which have their values. Waits.
    structured_spmv(const slice_plan& plan, const slice_arrays& a, bool wants_symmetry) {
        const context& ctx = a.values.owner();
        const sample usual = usual_slice(plan, a);
        if (usual.kind == irregular || (usual.kind == in_full && !wants_symmetry)) return;
        kind_ = usual.kind == in_full ? kind::symmetric : kind::stencil;
        std::size_t bytes = 2 * a.steps.bytes();
        // A short slice is best taken in the fewest even rounds, of up to seven steps.
        if (const std::size_t width = divide_up(plan.steps, plan.count); width <= 28)
            symmetric_steps_at_once_ = divide_up(width, divide_up(width, 7));
        if (kind_ == kind::stencil) {
            model_ = usual.first_step;
            points_ = usual.steps;
            rows_ = round_up(plan.pattern.rows,
                             stencil_slices_a_sub_group * tuning_of(ctx).small_group());
            bytes = rows_ * std::bit_ceil(points_ / 8 + 1);
        }
        program_ = structure_program(
            plan, a.values.type(),
            kind_ == kind::stencil ? kernels::find_points : kernels::find_mirrors, points_);
        table_ = buffer::allocate(ctx, tag_of<std::int32_t>, bytes / 4);
        refresh(a);
    }

    [[nodiscard]] bool is_none() const { return kind_ == kind::none; }
    [[nodiscard]] bool is_stencil() const { return kind_ == kind::stencil; }
    [[nodiscard]] std::string description() const {
        if (kind_ == kind::stencil) return join({"; a stencil of ", points_, " points"});
        return is_none() ? "" : "; symmetric halves";
    }
    [[nodiscard]] std::size_t bytes() const { return table_.bytes(); }
    [[nodiscard]] structured_spmv clone() const {
        structured_spmv copied = *this;
        if (kind_ != kind::none) copied.table_ = table_.recycled_clone();
        return copied;
    }

    /// Must follow each change of values, before the next product.
    void refresh(const slice_arrays& a) const {
        const context& ctx = a.values.owner();
        const std::size_t lanes = a.count * tuning_of(ctx).lanes;
        if (kind_ == kind::stencil)
            launch(ctx, program_, "find_points", groups_for_each(ctx, rows_ / 8), rows_ / 8, a,
                   model_, table_);
        if (kind_ == kind::symmetric)
            launch(ctx, program_, "find_mirrors", groups_for_each(ctx, lanes), lanes, a.slices,
                   a.steps, a.values, table_);
    }

    /// Adds the product's kernel to `program`, and returns its name.
    const char* complete(program_key& program) const {
        if (is_none()) {
            program.add(kernels::slice_spmv);
            return "multiply_slices";
        }

        if (kind_ == kind::symmetric) {
            program.add(kernels::symmetric_spmv).define("AT_ONCE", symmetric_steps_at_once_);
            return "multiply_symmetric";
        }
        program.add(kernels::stencil_spmv).define("AT_ONCE", slices_a_sub_group());
        program.define("POINTS", points_);
        return "multiply_stencil";
    }
    [[nodiscard]] std::size_t slices_a_sub_group() const {
        return kind_ == kind::stencil ? stencil_slices_a_sub_group : 1;
    }

    /// The arguments that follow SLICED_MATRIX in its product.
    void pass_to(kernel_call& call) const {
        if (kind_ == kind::stencil) call.pass(model_);
        if (kind_ != kind::none) call.pass(table_);
    }

private:
    enum class kind { none, stencil, symmetric };

    static constexpr std::size_t stencil_slices_a_sub_group = 8;

    /// As sample_slices writes it.
    struct sample {
        std::uint64_t kind;
        std::uint64_t first_step;
        std::uint64_t steps;
    };

    /// Other kinds are stencils.
    enum sample_kind : std::uint64_t { irregular, in_full };

    /// Irregular unless enough of the sample are of one kind. A stencil must be nearly everywhere,
    /// because a sub-group takes the slices that lack it one after the other.
    static sample usual_slice(const slice_plan& plan, const slice_arrays& a) {
        std::array<sample, 128> all{};
        const buffer found =
            buffer::scratch(a.values.owner(), tag_of<std::int64_t>, 3 * all.size());
        map(found.owner(), sample_program(plan, a.values.type()), "sample_slices", all.size(), a,
            found);
        found.read(0, sizeof(all), all.data());
        for (const sample& one : all) {
            std::size_t alike = 0;
            for (const sample& other : all) alike += other.kind == one.kind ? 1 : 0;
            if (8 * alike > (one.kind == in_full ? 4 : 7) * all.size()) return one;
        }
        return {};
    }

    kind kind_ = kind::none;
    program_key program_{};
    buffer table_;
    std::size_t model_ = 0;
    std::size_t points_ = 0;
    std::size_t rows_ = 0;
    std::size_t symmetric_steps_at_once_ = 6;
};

} // namespace sparsecl::detail
