// The positions of a CSR matrix's entries on the device. Immutable, so matrices and whatever was
// derived from them share one.
#pragma once

#include "../host/host_matrix.hpp"
#include "../opencl/buffer.hpp"
#include "../opencl/program_key.hpp"

#include <optional>

namespace sparsecl::detail {

struct csr_pattern;
class given_order;
class pattern_product;
class row_order;
struct row_pieces;
struct transposed_pattern;

/// What all who share a pattern know of it.
struct pattern_cache {
    /// The pattern to which a format added zeros to make this one.
    std::shared_ptr<const csr_pattern> origin;
    /// The same for the pattern of which this one is the transpose.
    std::shared_ptr<const csr_pattern> turned_origin;
    /// Null if the entries were given in their stored order.
    std::shared_ptr<given_order> given;
    /// A flag for each column that apply_dirichlet has ever moved to a right side. Empty for none.
    buffer moved_columns;
    /// These are worked out on first use.
    std::shared_ptr<const row_pieces> pieces;
    std::shared_ptr<const row_pieces> sub_group_pieces;
    std::shared_ptr<const row_order> order;
    std::shared_ptr<const transposed_pattern> transposed;
    /// For vectors of 4, 8 and 16 bytes an element, which a semiring ignores or reads.
    std::array<std::array<std::shared_ptr<const pattern_product>, 2>, 3> products;
    std::optional<bool> is_symmetric;
    /// The length of the longest row, or 0 while it is not known.
    std::size_t longest = 0;
};

struct csr_pattern {
    std::size_t rows = 0;
    std::size_t cols = 0;
    buffer row_offsets;
    buffer columns;
    std::shared_ptr<pattern_cache> cache = new_shared<pattern_cache>();

    [[nodiscard]] std::size_t nnz() const { return columns.size(); }
    [[nodiscard]] const context& owner() const { return row_offsets.owner(); }
    [[nodiscard]] type_tag index() const { return row_offsets.type(); }

    [[nodiscard]] bool is_same_as(const csr_pattern& other) const { return cache == other.cache; }

    /// Fills CSR_PATTERN of kernels/formats/csr.cl.
    void pass_to(kernel_call& call) const;
};

/// For a matrix in stored form.
template <class Value, class Index>
csr_pattern upload_pattern(const context& ctx, const host_csr<Value, Index>& a) {
    return {a.rows, a.cols, buffer::from_host(ctx, tag_of<Index>, a.rows + 1, a.row_offsets.data()),
            buffer::from_host(ctx, tag_of<Index>, a.nnz(), a.columns.data())};
}

/// A program that works on indices alone.
program_key pattern_program(const csr_pattern& pattern, kernel_ref file);

/// The groups of a kernel that uses FOR_EACH_ENTRY.
std::size_t groups_for_entries(const context& ctx, std::size_t entries);

/// The pattern as it was before any format added zeros.
const csr_pattern& first_origin(const csr_pattern& pattern);

/// Waits only if they were built separately.
bool are_equal(const csr_pattern& a, const csr_pattern& b);

void require_equal_pattern(const csr_pattern& own, const csr_pattern& given);

/// The same, but `given` may also be a pattern to which a format added zeros to make `own`.
void require_same_pattern(const csr_pattern& own, const csr_pattern& given);

/// Waits.
std::size_t longest_row(const csr_pattern& pattern);

/// Waits only if it is not known yet.
std::size_t cached_longest_row(const csr_pattern& pattern);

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

#ifndef SPARSECL_COMPILED
#include "csr_pattern.ipp"
#endif
