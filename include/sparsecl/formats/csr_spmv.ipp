// The bodies of csr_spmv.hpp.
#pragma once

#include "csr_spmv.hpp"

#include "../primitives/sort.hpp"

#include <bit>

#include SPARSECL_KERNELS(formats/spmv/csr_rows.cl)
#include SPARSECL_KERNELS(formats/spmv/csr_runs.cl)
#include SPARSECL_KERNELS(formats/spmv/csr_tiles.cl)

namespace sparsecl::detail {

SPARSECL_BODY csr_spmv_plan::csr_spmv_plan(const csr_pattern& pattern, type_tag value,
                                           bool with_diagonal)
    : with_diagonal_(with_diagonal) {
    const device_tuning& tuning = tuning_of(pattern.owner());
    if (pattern.rows == 0) return;
    if (!tuning.has_gpu_shapes()) {
        groups_ = tuning.groups_for((pattern.rows + pattern.nnz()) / 2);
        return;
    }
    group_size_ = tuning.small_group();
    const std::size_t longest = cached_longest_row(pattern);
    lanes_per_row_ = lanes_for(pattern, longest, tuning);
    if (longest <= most_entries_per_lane * lanes_per_row_) {
        shape_ = shape::rows;
        groups_ = divide_up(pattern.rows, group_size_ / lanes_per_row_);
    } else {
        plan_tiles(pattern, value, longest, tuning);
    }
}

SPARSECL_BODY std::size_t csr_spmv_plan::multiply(const csr_pattern& pattern, const buffer& values,
                                                  const product& operands,
                                                  const product_dots* dots) const {
    if (dots == nullptr || shape_ == shape::tiles) {
        // Narrow values keep too few bytes in flight, unless the next offsets are loaded early.
        const std::size_t batches = batches_for(pattern, operands.y.type().bytes == 4 ? 2 : 1);
        start(pattern, values, operands, nullptr, batches).enqueue(divide_up(groups_, batches));
        return dots_in_own_pass(operands, dots); // who completes a cut row depends on timing
    }
    // Fewer, longer groups spend less on their reductions.
    const std::size_t batches = batches_for(pattern, 4);
    return enqueue_with_dots(start(pattern, values, operands, dots, batches),
                             divide_up(groups_, batches), *dots);
}

SPARSECL_BODY std::size_t csr_spmv_plan::lanes_for(const csr_pattern& pattern, std::size_t longest,
                                                   const device_tuning& tuning) {
    // About one pack a lane for the mean row: idle lanes cost more than a second round.
    std::size_t lanes = 1;
    while (lanes < tuning.lanes && (pack_size + 1) * lanes * pattern.rows < pattern.nnz())
        lanes *= 2;
    // A matrix that leaves the device room is as slow as its longest row, so shorten that.
    while (lanes < tuning.lanes && longest > most_entries_per_lane / 2 * lanes &&
           2 * lanes * pattern.rows <= 3 * tuning.resident_items())
        lanes *= 2;
    return lanes;
}

SPARSECL_BODY bool csr_spmv_plan::takes_shape_as_argument(const csr_pattern& pattern) const {
    // Its work-items then have a pack each, and all run at once. Rows that need all lanes take many
    // rounds, which are a tenth slower without a program of their own.
    const device_tuning& tuning = tuning_of(pattern.owner());
    return shape_ == shape::rows && lanes_per_row_ < tuning.lanes &&
           pattern.nnz() <= pack_size * tuning.resident_items();
}

SPARSECL_BODY std::size_t csr_spmv_plan::batches_for(const csr_pattern& pattern,
                                                     std::size_t most) const {
    const std::size_t enough = tuning_of(pattern.owner()).max_groups;
    std::size_t batches = 1;
    while (shape_ == shape::rows && batches < most && groups_ > batches * enough) batches *= 2;
    return batches;
}

SPARSECL_BODY void csr_spmv_plan::plan_tiles(const csr_pattern& pattern, type_tag value,
                                             std::size_t longest, const device_tuning& tuning) {
    shape_ = shape::tiles;
    group_size_ = completed({}, pattern, 1).group_size_on(tuning);
    // Room is left for a cut that moved back, and for starting at an even entry.
    tile_slack_ = tuning.lanes;
    tile_steps_ = tile_entries_per_lane() * tuning.lanes - tile_slack_ - 2;
    const std::size_t sub_groups = group_size_ / tuning.lanes;
    groups_ = divide_up(pattern.rows + pattern.nnz(), sub_groups * tile_steps_);

    // Each very long row sweeps through x, which costs only if the cache cannot hold that.
    is_reordered_ = longest > 16 * sub_groups * tile_steps_ &&
                    pattern.cols * value.bytes > cache_bytes_per_item * tuning.resident_items();

    const std::size_t cuts = groups_ * sub_groups + 1;
    const std::size_t bytes = cuts * 2 * pattern.index().bytes +
                              groups_ * ((is_reordered_ ? 8 : 4) + 2 * (value.bytes + 4U));
    tiling_ = buffer::recycled(pattern.owner(), tag_of<std::int32_t>, bytes / 4);
    const program_key program = completed(product_program(value, true, nullptr), pattern, 1);
    launch(pattern.owner(), program, "plan_tiles", divide_up(cuts, group_size_), pattern, groups_,
           tiling_);
    if (is_reordered_) order_groups(pattern, program);
}

SPARSECL_BODY void csr_spmv_plan::order_groups(const csr_pattern& pattern,
                                               const program_key& program) const {
    const context& ctx = pattern.owner();
    constexpr std::size_t stretches = 64; // one pass of the sort
    const std::size_t groups = divide_up(groups_, group_size_);
    const buffer places = buffer::scratch(ctx, tag_of<std::int32_t>, groups_);
    launch(ctx, program, "place_groups", groups, pattern, size_pair{groups_, stretches},
           pattern.cols, pattern.columns, tiling_, places);
    launch(ctx, program, "keep_order", groups, groups_, sort(places, stretches).order, tiling_);
}

SPARSECL_BODY kernel_call csr_spmv_plan::start(const csr_pattern& pattern, const buffer& values,
                                               const product& operands, const product_dots* dots,
                                               std::size_t batches) const {
    constexpr std::array names{"csr_runs", "csr_rows", "csr_tiles"};
    kernel_call call(pattern.owner(),
                     completed(product_program(operands, dots, pattern.index()), pattern, batches),
                     names[static_cast<std::size_t>(shape_)]);
    call.pass(pattern);
    call.pass(pattern.columns);
    call.pass(values);
    if (shape_ == shape::tiles) call.pass(tiling_);
    if (takes_shape_as_argument(pattern))
        call.pass(size_pair{static_cast<cl_ulong>(std::countr_zero(lanes_per_row_)), batches});
    call.pass(operands);
    return call;
}

SPARSECL_BODY program_key csr_spmv_plan::completed(program_key program, const csr_pattern& pattern,
                                                   std::size_t batches) const {
    program.index = pattern.index();
    program.group_size = tuning_of(pattern.owner()).small_group();
    program.define("WITH_DIAGONAL", with_diagonal_ ? 1 : 0);
    if (shape_ == shape::runs) {
        program.add(kernels::csr_runs);
    } else if (shape_ == shape::rows) {
        const bool is_open = takes_shape_as_argument(pattern);
        program.add(kernels::csr_rows).define("LANES_PER_ROW", is_open ? 0 : lanes_per_row_);
        program.define("PACK_SIZE", pack_size).define("BATCHES", is_open ? 0 : batches);
    } else {
        program.add(kernels::csr_tiles).apart();
        program.define("ENTRIES_PER_LANE", tile_entries_per_lane());
        program.define("REORDERED", is_reordered_ ? 1 : 0);
        program.define("TILE_STEPS", tile_steps_).define("TILE_SLACK", tile_slack_);
    }
    return program;
}

} // namespace sparsecl::detail
