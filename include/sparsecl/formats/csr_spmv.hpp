// Chooses the SpMV kernel for a CSR pattern, and launches it.
#pragma once

#include "csr_pattern.hpp"
#include "product.hpp"

namespace sparsecl::detail {

/// Depends on the pattern, the value type and the device, never on timings or values.
class csr_spmv_plan {
public:
    enum class shape {
        runs,  // kernels/formats/spmv/csr_runs.cl
        rows,  // kernels/formats/spmv/csr_rows.cl
        tiles, // kernels/formats/spmv/csr_tiles.cl
    };

    /// May wait. `with_diagonal` is for MCSR.
    csr_spmv_plan(const csr_pattern& pattern, type_tag value, bool with_diagonal = false);

    [[nodiscard]] shape kernel_shape() const { return shape_; }
    [[nodiscard]] bool is_reordered() const { return is_reordered_; }
    [[nodiscard]] std::size_t bytes() const { return tiling_.bytes(); }

    /// Returns the number of partial sums of the dots. A semiring that ignores `values` needs none.
    std::size_t multiply(const csr_pattern& pattern, const buffer& values, const product& operands,
                         const product_dots* dots) const;

private:
    static constexpr std::size_t pack_size = 4;
    /// A sub-group waits for its longest row; beyond this, tiles are faster.
    static constexpr std::size_t most_entries_per_lane = 32;
    /// About what a GPU's last cache keeps. OpenCL's own figure is that of the first on NVIDIA.
    static constexpr std::size_t cache_bytes_per_item = 128;

    static std::size_t lanes_for(const csr_pattern& pattern, std::size_t longest,
                                 const device_tuning& tuning);

    /// Each group has some words of its own, so a very small one takes a longer tile.
    [[nodiscard]] std::size_t tile_entries_per_lane() const { return group_size_ < 32 ? 16 : 8; }

    /// Whether the matrix is too small to be worth a program for its own lanes and batches.
    [[nodiscard]] bool takes_shape_as_argument(const csr_pattern& pattern) const;

    /// How many groups' rows one group takes: up to `most`, while there are groups to spare.
    [[nodiscard]] std::size_t batches_for(const csr_pattern& pattern, std::size_t most) const;

    void plan_tiles(const csr_pattern& pattern, type_tag value, std::size_t longest,
                    const device_tuning& tuning);

    /// Groups that read the same stretch of x run together, so that it comes from memory once.
    void order_groups(const csr_pattern& pattern, const program_key& program) const;

    /// Passes every argument up to the dots. On small matrices the launch is the whole cost and
    /// each buffer adds to it, so no kernel takes one that it does not need.
    [[nodiscard]] kernel_call start(const csr_pattern& pattern, const buffer& values,
                                    const product& operands, const product_dots* dots,
                                    std::size_t batches) const;

    [[nodiscard]] program_key completed(program_key program, const csr_pattern& pattern,
                                        std::size_t batches) const;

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

#ifndef SPARSECL_COMPILED
#include "csr_spmv.ipp"
#endif
