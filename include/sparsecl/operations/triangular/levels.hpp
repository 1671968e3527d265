// The analysis of a triangle: finds the level of each row, and sorts the nodes by level and length.
// See solver.hpp for the outline.
#pragma once

#include "../../formats/row_reader.hpp"

namespace sparsecl::detail::trsv {

/// The entries that a lane takes in one round.
inline constexpr std::size_t entries_per_round = 4;
/// A phase has a sort key for each number of lanes that a node can get, as in
/// kernels/operations/triangular/order.cl. A level has two phases.
inline constexpr std::size_t keys_per_phase = 8;

struct triangle_shape {
    bool is_upper = false;
    /// If not 0, the rows form independent blocks of this many.
    std::size_t block_rows = 0;
    /// Jacobi sweeps do without.
    bool has_levels = true;
    bool cuts_long_rows = true;
    /// If not empty, where some blocks on the diagonal start, and the number of rows. Entries
    /// outside those blocks are ignored.
    buffer block_offsets{};
};

/// For the kernels that read no matrix, or one in CSR.
program_key analysis_kernels(type_tag index);

/// The rows' runs in the strict triangle of a reader without values. If there is room for them,
/// also their numbers of pieces.
buffer find_triangle(const row_reader& a, const triangle_shape& shape,
                     std::size_t longest = SIZE_MAX, const buffer& pieces = {});

/// Fills `levels`, and returns how many there are. A sub-group polls `patience` times for a level
/// before it leaves its rows to the next launch. Waits.
std::size_t find_levels(const row_reader& a, bool is_upper, const buffer& runs,
                        const buffer& levels, cl_uint patience = 4096);

/// See kernels/operations/triangular/nodes.cl.
struct ordered_nodes {
    /// For a square matrix in any format. Waits.
    ordered_nodes(const row_reader& given, triangle_shape wanted);
    ordered_nodes(const csr_pattern& a, triangle_shape wanted)
        : ordered_nodes(row_reader::of_pattern(a), std::move(wanted)) {}

    [[nodiscard]] std::size_t keys_per_block() const { return 2 * depth * keys_per_phase; }

    /// Without values.
    row_reader matrix;
    triangle_shape shape;
    std::size_t depth = 1;
    buffer nodes;
    buffer keys;
    /// Where each row, and then each piece, lies among the nodes.
    buffer places;
    /// Which of those each node is.
    buffer numbers;

private:
    /// Levels and tickets have 32 bits.
    static void require_countable(std::size_t nodes);
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "levels.ipp"
#endif
