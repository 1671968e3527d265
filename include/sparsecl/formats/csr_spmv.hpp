// Chooses the SpMV kernel for a CSR pattern, and launches it.
#pragma once

#include "csr_pattern.hpp"
#include "format.hpp"

namespace sparsecl::detail {

/// Depends on the pattern, the value type and the device, never on timings or values.
class csr_spmv_plan {
public:
    enum class shape {
        runs,  // kernels/spmv/csr_runs.cl
        rows,  // kernels/spmv/csr_rows.cl
        tiles, // kernels/spmv/csr_tiles.cl
    };

    csr_spmv_plan() = default;

    /// Waits, on a GPU, for the length of the longest row.
    csr_spmv_plan(const csr_pattern& pattern, type_tag value) {
        const device_profile& profile = state_of(pattern.owner()).profile;
        if (pattern.rows == 0) return;
        if (!profile.has_gpu_shapes()) {
            groups_ = profile.groups_for((pattern.rows + pattern.nnz()) / 2);
            return;
        }
        const std::size_t longest = longest_row(pattern);
        lanes_per_row_ = lanes_for(pattern, longest, profile);
        if (longest <= most_rounds * pack_size * lanes_per_row_) {
            shape_ = shape::rows;
            groups_ = divide_up(pattern.rows, profile.group_size / lanes_per_row_);
        } else {
            plan_tiles(pattern, value, profile);
        }
    }

    [[nodiscard]] shape kernel_shape() const { return shape_; }
    [[nodiscard]] std::size_t lanes_per_row() const { return lanes_per_row_; }
    [[nodiscard]] std::size_t groups() const { return groups_; }
    [[nodiscard]] std::size_t bytes() const { return tiles_.bytes(); }

    /// With `dots`, each group also leaves its share of x . A x there.
    void multiply(const csr_pattern& pattern, const buffer& values, const product& operands,
                  const buffer* dots) const {
        if (groups_ == 0) return;
        kernel_call call(pattern.owner(),
                         program(pattern, values.type(), operands.has_unit_strides(), dots != nullptr),
                         shape_ == shape::runs   ? "csr_runs"
                         : shape_ == shape::rows ? "csr_rows"
                                                 : "csr_tiles");
        // On small matrices the launch is the whole cost, and each buffer adds to it.
        call.pass(pattern);
        call.pass(pattern.columns);
        call.pass(values);
        if (shape_ == shape::tiles) {
            call.pass(tile_count_);
            call.pass(tiles_);
        }
        call.pass(operands);
        if (dots != nullptr) call.pass(*dots);
        call.enqueue(groups_);
    }

private:
    static constexpr std::size_t pack_size = 4;
    /// A team waits for its longest row; beyond this many packs a lane, tiles are faster.
    static constexpr std::size_t most_rounds = 8;
    static constexpr std::size_t entries_per_lane = 8;

    static std::size_t lanes_for(const csr_pattern& pattern, std::size_t longest,
                                 const device_profile& profile) {
        // About one pack a lane for the mean row: idle lanes cost more than a second round.
        std::size_t lanes = 1;
        while (lanes < profile.lanes && (pack_size + 1) * lanes * pattern.rows < pattern.nnz())
            lanes *= 2;
        // A matrix that leaves the device room is as slow as its longest row, so shorten that.
        const std::size_t room = 3 * profile.max_groups * profile.group_size;
        while (lanes < profile.lanes && longest > most_rounds / 2 * pack_size * lanes &&
               2 * lanes * pattern.rows <= room)
            lanes *= 2;
        return lanes;
    }

    void plan_tiles(const csr_pattern& pattern, type_tag value, const device_profile& profile) {
        shape_ = shape::tiles;
        // Room is left for a cut that moved back, and for starting at an even entry.
        tile_slack_ = profile.lanes;
        tile_steps_ = entries_per_lane * profile.lanes - tile_slack_ - 2;
        tile_count_ = divide_up(pattern.rows + pattern.nnz(), tile_steps_);
        groups_ = divide_up(tile_count_, profile.group_size / profile.lanes);

        // tile_t: two indices, a counter padded to an index, and two values.
        const std::size_t tile_words = (3U * pattern.index().bytes + 2U * value.bytes) / 4;
        tiles_ = buffer::allocate(pattern.owner(), tag_of<std::int32_t>, (tile_count_ + 1) * tile_words);
        launch(pattern.owner(), program(pattern, value, true, false), "plan_tiles",
               divide_up(tile_count_ + 1, profile.group_size), pattern, tile_count_, tiles_);
    }

    [[nodiscard]] recipe program(const csr_pattern& pattern, type_tag value, bool unit_stride,
                                 bool with_dot) const {
        recipe made{{kernels::csr, kernels::product, kernels::csr_runs},
                    value,
                    pattern.index(),
                    {{{"UNIT_STRIDE", unit_stride}, {"WITH_DOT", with_dot}}}};
        if (shape_ == shape::rows) {
            made.files[2] = kernels::csr_rows;
            made.constants[2] = {"LANES_PER_ROW", lanes_per_row_};
            made.constants[3] = {"PACK_SIZE", pack_size};
        } else if (shape_ == shape::tiles) {
            made.files[2] = kernels::csr_tiling;
            made.files[3] = kernels::csr_tiles;
            made.constants[2] = {"ENTRIES_PER_LANE", entries_per_lane};
            made.constants[3] = {"TILE_STEPS", tile_steps_};
            made.constants[4] = {"TILE_SLACK", tile_slack_};
        }
        return made;
    }

    shape shape_ = shape::runs;
    std::size_t groups_ = 0;
    std::size_t lanes_per_row_ = 1;
    std::size_t tile_steps_ = 0;
    std::size_t tile_slack_ = 0;
    std::size_t tile_count_ = 0;
    buffer tiles_;
};

} // namespace sparsecl::detail
