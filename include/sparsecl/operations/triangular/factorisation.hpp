// The numbers of an incomplete LU factorisation on a given pattern.
#pragma once

#include "schedule.hpp"

namespace sparsecl::detail::trsv {

class factorisation {
public:
    /// `lower` orders a pattern with a full diagonal by its levels. Waits.
    explicit factorisation(const ordered_nodes& lower)
        : pattern_(lower.pattern), nodes_(lower.nodes), uppers_(find_triangle(pattern_, true)),
          row_lanes_(lanes_for(pattern_, lower.depth)),
          turns_(lower, static_cast<cl_uint>(profile_of(pattern_.owner()).lanes / row_lanes_)) {}

    /// Replaces the matrix's values by those of L and U. A pivot that will not do is left for the
    /// solver to find.
    void factorise(const buffer& values) const {
        const context& ctx = pattern_.owner();
        const buffer posted =
            buffer::scratch(ctx, values.type(), values.size() + schedule::ticket_words);
        if (turns_.waits()) posted.set_to_padding();
        recipe program{{kernels::reciprocal}, values.type(), pattern_.index()};
        program.define("ROW_LANES", row_lanes_).define("AWAITED", 8);
        turns_.run(program, {kernels::trsv_posts, kernels::trsv_factorise}, "factorise", 1,
                   turns_.starts, nodes_, pattern_, pattern_.columns, uppers_, values, posted);
    }

private:
    /// A whole team is quickest, unless the levels have short rows enough to fill the device.
    static std::size_t lanes_for(const csr_pattern& a, std::size_t depth) {
        const std::size_t lanes = profile_of(a.owner()).lanes;
        if (a.rows < 2048 * depth || known_longest_row(a) > 2 * lanes) return lanes;
        return std::min(std::bit_ceil(std::max<std::size_t>(a.nnz() / a.rows / 2, 4)), lanes);
    }

    csr_pattern pattern_;
    buffer nodes_;
    buffer uppers_;
    std::size_t row_lanes_;
    schedule turns_;
};

} // namespace sparsecl::detail::trsv
