// Chooses the SpMV kernel for a CSR pattern, and launches it.
#pragma once

#include "../primitives/sort.hpp"
#include "csr_pattern.hpp"
#include "product.hpp"

namespace sparsecl::detail {

/// Depends on the pattern, the value type and the device, never on timings or values.
class csr_spmv_plan {
public:
    enum class shape {
        runs,  // kernels/spmv/csr_runs.cl
        rows,  // kernels/spmv/csr_rows.cl
        tiles, // kernels/spmv/csr_tiles.cl
    };

    /// May wait. `with_diagonal` is for MCSR.
    SPARSECL_NOINLINE csr_spmv_plan(const csr_pattern& pattern, type_tag value,
                                    bool with_diagonal = false)
        : with_diagonal_(with_diagonal) {
        const device_profile& profile = profile_of(pattern.owner());
        if (pattern.rows == 0) return;
        if (!profile.has_gpu_shapes()) {
            groups_ = profile.groups_for((pattern.rows + pattern.nnz()) / 2);
            return;
        }
        group_size_ = profile.small_group();
        const std::size_t longest = known_longest_row(pattern);
        lanes_per_row_ = lanes_for(pattern, longest, profile);
        if (longest <= most_entries_per_lane * lanes_per_row_) {
            shape_ = shape::rows;
            groups_ = divide_up(pattern.rows, group_size_ / lanes_per_row_);
        } else {
            plan_tiles(pattern, value, longest, profile);
        }
    }

    [[nodiscard]] shape kernel_shape() const { return shape_; }
    [[nodiscard]] bool is_reordered() const { return is_reordered_; }
    [[nodiscard]] std::size_t bytes() const { return tiling_.bytes(); }

    /// Returns the number of partial sums of the dots. A semiring that ignores `values` needs none.
    std::size_t multiply(const csr_pattern& pattern, const buffer& values, const product& operands,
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

private:
    static constexpr std::size_t pack_size = 4;
    /// A team waits for its longest row; beyond this, tiles are faster.
    static constexpr std::size_t most_entries_per_lane = 32;
    static constexpr std::size_t tile_entries_per_lane = 8;
    /// About what a GPU's last cache keeps. OpenCL's own figure is that of the first on NVIDIA.
    static constexpr std::size_t cache_bytes_per_item = 128;

    static std::size_t lanes_for(const csr_pattern& pattern, std::size_t longest,
                                 const device_profile& profile) {
        // About one pack a lane for the mean row: idle lanes cost more than a second round.
        std::size_t lanes = 1;
        while (lanes < profile.lanes && (pack_size + 1) * lanes * pattern.rows < pattern.nnz())
            lanes *= 2;
        // A matrix that leaves the device room is as slow as its longest row, so shorten that.
        while (lanes < profile.lanes && longest > most_entries_per_lane / 2 * lanes &&
               2 * lanes * pattern.rows <= 3 * profile.resident_items())
            lanes *= 2;
        return lanes;
    }

    /// How many groups' rows one group takes: up to `most`, while there are groups to spare.
    [[nodiscard]] std::size_t batches_for(const csr_pattern& pattern, std::size_t most) const {
        const std::size_t enough = profile_of(pattern.owner()).max_groups;
        std::size_t batches = 1;
        while (shape_ == shape::rows && batches < most && groups_ > batches * enough) batches *= 2;
        return batches;
    }

    void plan_tiles(const csr_pattern& pattern, type_tag value, std::size_t longest,
                    const device_profile& profile) {
        shape_ = shape::tiles;
        // Room is left for a cut that moved back, and for starting at an even entry.
        tile_slack_ = profile.lanes;
        tile_steps_ = tile_entries_per_lane * profile.lanes - tile_slack_ - 2;
        const std::size_t teams = group_size_ / profile.lanes;
        groups_ = divide_up(pattern.rows + pattern.nnz(), teams * tile_steps_);

        // Each very long row sweeps through x, which costs only if the cache cannot hold that.
        is_reordered_ =
            longest > 16 * teams * tile_steps_ &&
            pattern.cols * value.bytes > cache_bytes_per_item * profile.resident_items();

        const std::size_t cuts = groups_ * teams + 1;
        const std::size_t bytes = cuts * 2 * pattern.index().bytes +
                                  groups_ * ((is_reordered_ ? 8 : 4) + 2U * value.bytes);
        tiling_ = buffer::recycled(pattern.owner(), tag_of<std::int32_t>, bytes / 4);
        const recipe program = completed(product_program(value, true, nullptr), pattern, 1);
        launch(pattern.owner(), program, "plan_tiles", divide_up(cuts, group_size_), pattern,
               groups_, tiling_);
        if (is_reordered_) order_groups(pattern, program);
    }

    /// Groups that read the same stretch of x run together, so that it comes from memory once.
    void order_groups(const csr_pattern& pattern, const recipe& program) const {
        const context& ctx = pattern.owner();
        constexpr std::size_t stretches = 64; // one pass of the sort
        const std::size_t groups = divide_up(groups_, group_size_);
        const buffer places = buffer::scratch(ctx, tag_of<std::int32_t>, groups_);
        launch(ctx, program, "place_groups", groups, pattern, size_pair{groups_, stretches},
               pattern.cols, pattern.columns, tiling_, places);
        launch(ctx, program, "keep_order", groups, groups_, sort(places, stretches).order, tiling_);
    }

    /// Passes every argument up to the dots. On small matrices the launch is the whole cost and
    /// each buffer adds to it, so no kernel takes one that it does not need.
    [[nodiscard]] kernel_call start(const csr_pattern& pattern, const buffer& values,
                                    const product& operands, const product_dots* dots,
                                    std::size_t batches) const {
        constexpr std::array names{"csr_runs", "csr_rows", "csr_tiles"};
        kernel_call call(
            pattern.owner(),
            completed(product_program(operands, dots, pattern.index()), pattern, batches),
            names[static_cast<std::size_t>(shape_)]);
        call.pass(pattern);
        call.pass(pattern.columns);
        call.pass(values);
        if (shape_ == shape::tiles) call.pass(tiling_);
        call.pass(operands);
        return call;
    }

    SPARSECL_NOINLINE [[nodiscard]] recipe completed(recipe program, const csr_pattern& pattern,
                                                     std::size_t batches) const {
        program.index = pattern.index();
        program.group_size = group_size_;
        program.add(kernels::csr).define("WITH_DIAGONAL", with_diagonal_ ? 1 : 0);
        if (shape_ == shape::runs) {
            program.add(kernels::csr_runs);
        } else if (shape_ == shape::rows) {
            program.add(kernels::csr_rows).define("LANES_PER_ROW", lanes_per_row_);
            program.define("PACK_SIZE", pack_size).define("BATCHES", batches);
        } else {
            program.add(kernels::mail).add(kernels::csr_tiling).add(kernels::csr_tiles);
            program.define("ENTRIES_PER_LANE", tile_entries_per_lane);
            program.define("REORDERED", is_reordered_ ? 1 : 0);
            program.define("TILE_STEPS", tile_steps_).define("TILE_SLACK", tile_slack_);
        }
        return program;
    }

    bool with_diagonal_;
    bool is_reordered_ = false;
    shape shape_ = shape::runs;
    std::size_t groups_ = 0;
    std::size_t group_size_ = 1;
    std::size_t lanes_per_row_ = 0;
    std::size_t tile_steps_ = 0;
    std::size_t tile_slack_ = 0;
    buffer tiling_;
};

} // namespace sparsecl::detail
