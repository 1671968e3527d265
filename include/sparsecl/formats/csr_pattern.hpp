// The positions of a CSR matrix's entries on the device. Immutable, so matrices and whatever was
// derived from them share one.
#pragma once

#include "../dense/strided_operations.hpp"

namespace sparsecl::detail {

struct csr_pattern {
    std::size_t rows = 0;
    std::size_t cols = 0;
    buffer row_offsets;
    buffer columns;

    [[nodiscard]] std::size_t nnz() const { return columns.size(); }
    [[nodiscard]] const context& owner() const { return row_offsets.owner(); }
    [[nodiscard]] type_tag index() const { return row_offsets.type(); }

    /// Fills CSR_PATTERN of kernels/formats/csr.cl.
    void pass_to(kernel_call& call) const {
        call.pass(size_pair{rows, nnz()});
        call.pass(row_offsets);
    }
};

/// Waits only if the patterns were built separately.
inline void require_same_pattern(const csr_pattern& a, const csr_pattern& b) {
    require_same_context(a.owner(), b.owner());
    if (a.row_offsets.memory() == b.row_offsets.memory()) return;
    if (a.rows != b.rows || a.cols != b.cols || a.nnz() != b.nnz() ||
        !equal_integers(a.row_offsets, b.row_offsets) || !equal_integers(a.columns, b.columns))
        fail<invalid_argument>({"refresh needs a matrix with the same pattern as before"});
}

/// For devices with GPU shapes. Waits.
inline std::size_t longest_row(const csr_pattern& pattern) {
    const context& ctx = pattern.owner();
    const std::size_t groups = groups_for(ctx, pattern.rows);
    const buffer partials = make_partials(ctx, tag_of<std::int64_t>);
    launch(ctx, {{kernels::csr, kernels::csr_statistics}, partials.type(), pattern.index()},
           "longest_row", groups, pattern, partials);
    // Reading the few partial results costs less than a launch that would combine them.
    std::array<std::size_t, device_profile::most_gpu_groups> lengths{};
    partials.read(0, groups * sizeof(std::int64_t), lengths.data());
    std::size_t longest = 0;
    for (std::size_t g = 0; g < groups; ++g) longest = std::max(longest, lengths[g]);
    return longest;
}

/// The same from offsets that are still on the host, if they are so few that a launch and a wait
/// would cost more than the look. Else 0.
template <class Index>
std::size_t longest_row_if_few(std::span<const Index> row_offsets) {
    constexpr std::size_t few = 16'384;
    if (row_offsets.size() > few) return 0;
    Index longest = 0;
    for (std::size_t i = 1; i < row_offsets.size(); ++i)
        longest = std::max<Index>(longest, row_offsets[i] - row_offsets[i - 1]);
    return static_cast<std::size_t>(longest);
}

} // namespace sparsecl::detail
