// A matrix in slices that each have their own encoding, and in COO the rows that suit none.
#pragma once

#include "../formats/coo_part.hpp"
#include "chosen_storage.hpp"
#include "structured_spmv.hpp"

#include SPARSECL_KERNELS(optimize/cut_parts.cl)
#include SPARSECL_KERNELS(optimize/slice_parts_spmv.cl)
#include SPARSECL_KERNELS(optimize/slice_plan.cl)
#include SPARSECL_KERNELS(optimize/slice_values.cl)

namespace sparsecl::detail {

/// The kernels' slice_t.
template <class Index>
struct alignas(16) slice_header {
    Index first_step, first_run, first_code;
    cl_ushort steps;
    cl_uchar code_bytes, value_form;
};
static_assert(sizeof(slice_header<cl_uint>) == 16 && sizeof(slice_header<cl_ulong>) == 32);

/// `values` holds each slice's room, then the COO part's values, then the table of shared values.
class sliced_storage final : public chosen_storage {
public:
    sliced_storage(const csr_pattern& from, type_tag value, const slice_plan& plan)
        : chosen_storage(from), run_(plan.run), count_(plan.count), groups_(plan.groups()),
          mean_width_(plan.mean_width()), is_diagonals_(run_ == 1 && plan.is_mostly_diagonals()),
          values_program_(plan.program(value, kernels::slice_values)) {
        const context& ctx = from.owner();
        values_program_.define("STEPS", divide_up(mean_width_ <= short_rows ? 4 : 16, run_));
        steps_ = buffer::allocate(ctx, tag_of<std::int32_t>, plan.steps * step_words(from));
        codes_ = buffer::allocate(ctx, from.index(), plan.code_words + 1);
        launch(ctx, plan.program(from.index(), kernels::slice_plan), "fill_slices", groups_, count_,
               from, from.columns, plan.left_out, plan.slices, plan.first_steps, plan.first_runs,
               plan.first_codes, steps_, codes_);
        slices_ = plan.slices.clone();

        rest_start_ = round_up(plan.runs * run_, 4);
        table_start_ = rest_start_ + plan.entries_left_out();
        allocate_values(value, table_start_ + (plan.steps + most_steps_at_once) * run_);
        if (plan.entries_left_out() == 0) return;
        rest_ = coo_part(plan.left_out.clone(), plan.entries_left_out(), value, {0, rest_start_});
        rest_columns_ = buffer::allocate(ctx, from.index(), rest_.entries());
        rest_.copy_tails(from, from.columns, rest_columns_, 0);
    }

    /// With the stencil or symmetric product that these values allow, if any. Waits.
    static std::shared_ptr<sliced_storage> of(const csr_arrays& from, const slice_plan& plan) {
        const auto suits_symmetry = [&](const slice_plan& each) {
            return each.is_mostly_diagonals() && symmetry_would_pay(each, from.values.type());
        };
        const bool wants_symmetry = suits_symmetry(plan) && looks_symmetric(from, plan);
        if (wants_symmetry && plan.run != 1) // only the blocks' own diagonals have images
            if (const slice_plan single(from.pattern, 1); suits_symmetry(single))
                return of(from, single);
        auto made = convert<sliced_storage>(from, plan);
        if (made->is_diagonals_)
            made->structured_ = structured_spmv(plan, made->own_arrays(), wants_symmetry);
        if (made->structured_.is_none()) made->cut_wide_slices(plan);
        return made;
    }

    /// Slices cannot be read entry by entry, so this decodes them into scratch memory.
    [[nodiscard]] buffer values_by_row() const override {
        buffer result = buffer::scratch(pattern.owner(), values.type(), pattern.nnz());
        launch(pattern.owner(), values_program_, "decode_values", groups_, count_, kept_pattern(),
               slices_, steps_, values, table_start_, result);
        rest_.copy_tails(kept_pattern(), result, values, rest_start_, true);
        return result;
    }

    [[nodiscard]] bool can_relax() const override { return rest_.is_empty(); }
    [[nodiscard]] footprint bytes() const override {
        const std::size_t all = slices_.bytes() + steps_.bytes() + codes_.bytes() + values.bytes() +
                                rest_.bytes() + rest_columns_.bytes() + parts_.bytes() +
                                structured_.bytes();
        return {all, rest_.row_offsets.bytes()};
    }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        auto copied = new_shared<sliced_storage>(*this);
        copied->slices_ = slices_.recycled_clone(); // they record the form of their values
        copied->structured_ = structured_.clone();
        return copied;
    }

    [[nodiscard]] std::string description() const override {
        std::array<std::size_t, 9> by_code_bytes{};
        std::array<std::size_t, 3> by_value_form{};
        const auto count_forms = [&]<class Index>(std::vector<slice_header<Index>> slices) {
            slices_.read(0, slices.size() * sizeof(slices[0]), slices.data());
            for (const slice_header<Index>& slice : slices) {
                ++by_code_bytes.at(slice.code_bytes);
                ++by_value_form.at(slice.value_form);
            }
        };
        pattern.index().bytes == 4 ? count_forms(std::vector<slice_header<cl_uint>>(count_))
                                   : count_forms(std::vector<slice_header<cl_ulong>>(count_));
        std::string text = join({count_, " slices"});
        const auto mention = [&](std::size_t slices_with, std::string_view what) {
            if (slices_with != 0) append(text, {", ", slices_with, " ", what});
        };
        if (run_ > 1) append(text, {" of blocks of ", run_});
        mention(by_code_bytes[0], "as diagonals");
        mention(by_code_bytes[1], "with 8-bit columns");
        mention(by_code_bytes[2], "with 16-bit columns");
        mention(by_code_bytes[4], "with 32-bit columns");
        mention(by_code_bytes[8], "with 64-bit columns");
        mention(by_value_form[1], "with values in half the bits");
        mention(by_value_form[2], "with a table of values");
        if (is_cut()) append(text, {"; each in ", parts_.size() / count_, " parts"});
        text += structured_.description();
        if (!rest_.is_empty()) append(text, {"; ", rest_.entries(), " entries in COO"});
        return text;
    }

private:
    static constexpr std::size_t most_steps_at_once = 6;
    static constexpr std::size_t short_rows = 14;
    static constexpr std::size_t width_for_two_parts = 60;
    static constexpr std::size_t width_for_four_parts = 96;

    /// Short rows need many sub-groups at once, so few registers. Others need many loads at once.
    [[nodiscard]] std::size_t steps_at_once() const {
        if (mean_width_ <= short_rows) return divide_up(3, run_);
        if (values.type().bytes != 8) return divide_up(4, run_);
        return std::min(most_steps_at_once, (is_cut() ? 10 : 12) / run_);
    }

    [[nodiscard]] bool is_cut() const { return parts_.size() != 0; }

    /// Shares each slice among several sub-groups of a group, if all would have enough to do.
    void cut_wide_slices(const slice_plan& plan) {
        const context& ctx = pattern.owner();
        const device_tuning& tuning = tuning_of(ctx);
        const std::size_t wanted = mean_width_ >= width_for_four_parts ? 4 : 2;
        const std::size_t parts = std::min(wanted, tuning.small_group() / tuning.lanes);
        if (mean_width_ < width_for_two_parts || parts == 1) return;
        parts_ = buffer::allocate(ctx, tag_of<std::int64_t>, count_ * parts);
        launch(ctx, plan.program(pattern.index(), kernels::cut_parts), "cut_parts", groups_,
               parts_.size(), static_cast<cl_uint>(parts), static_cast<cl_uint>(steps_at_once()),
               slices_, steps_, parts_);
    }

    std::size_t enqueue(const product& operands, const product_dots* dots) const override {
        const product_dots* const fused = rest_.is_empty() ? dots : nullptr;
        program_key program = product_program(operands, fused, pattern.index());
        program.define("RUN", run_);
        program.define("CAN_NARROW", can_narrow(values.type()) ? 1 : 0);
        program.define("STEPS", steps_at_once());
        program.define("STREAMED", is_streamed() ? 1 : 0);
        program.define("STENCILS", is_diagonals_ && structured_.is_none() ? 1 : 0);
        const device_tuning& tuning = tuning_of(pattern.owner());
        const auto run = [&](const char* name, std::size_t sub_groups, const auto& more) {
            return launch_product(
                program, name, program.groups_on(tuning, sub_groups * tuning.lanes), operands,
                fused, size_pair{pattern.rows, pattern.cols},
                size_pair{steps_.size() / step_words(kept_pattern()), table_start_}, slices_,
                steps_, codes_, values, direction_of_next(fused), more);
        };
        std::size_t sums = 0;
        if (is_cut()) {
            program.add(kernels::slice_parts_spmv).define("PARTS", parts_.size() / count_);
            sums = run("multiply_slice_parts", parts_.size(), parts_);
        } else {
            sums = run(structured_.complete(program),
                       divide_up(count_, structured_.slices_a_sub_group()), structured_);
        }
        if (rest_.is_empty()) return sums;
        rest_.add_product(rest_columns_, values, operands);
        return dots_in_own_pass(operands, dots);
    }

    /// Whether the values are loaded with a hint not to keep them. That pays for long rows, and
    /// where x and y can then stay in the second-level cache. Symmetric halves need theirs again.
    [[nodiscard]] bool is_streamed() const {
        constexpr std::size_t cached_bytes_an_item = 64;
        const std::size_t vectors = (pattern.rows + pattern.cols) * values.type().bytes;
        return structured_.is_none() &&
               (mean_width_ > long_rows ||
                vectors <= cached_bytes_an_item * tuning_of(pattern.owner()).resident_items());
    }

    /// A solver's product, which has dots, follows other passes and keeps the order of its sums.
    /// Stencils, and long rows in whole slices, leave nothing of use in the cache.
    [[nodiscard]] std::optional<cl_uint> direction_of_next(const product_dots* dots) const {
        if (structured_.is_stencil()) return {};
        went_backward_ =
            dots == nullptr && !went_backward_ && (is_cut() || mean_width_ <= long_rows);
        return went_backward_ ? 1 : 0;
    }

    void store(const buffer& by_row) override {
        launch(pattern.owner(), values_program_, "encode_values", groups_, count_, kept_pattern(),
               slices_, steps_, values, table_start_, by_row);
        structured_.refresh(own_arrays());
        rest_.copy_tails(kept_pattern(), by_row, values, rest_start_);
    }

    [[nodiscard]] slice_arrays own_arrays() const {
        return {count_, slices_, steps_, values, table_start_};
    }

    std::size_t run_;
    std::size_t count_;
    std::size_t groups_;
    std::size_t mean_width_;
    bool is_diagonals_;
    program_key values_program_;
    std::size_t rest_start_ = 0;
    std::size_t table_start_ = 0;
    buffer slices_;
    buffer steps_;
    /// Empty unless the slices are cut.
    buffer parts_;
    buffer codes_;
    coo_part rest_;
    buffer rest_columns_;
    structured_spmv structured_;
    mutable bool went_backward_ = true;
};

} // namespace sparsecl::detail
