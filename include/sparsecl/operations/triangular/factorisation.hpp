// The numbers of an incomplete LU factorisation on a given pattern.
#pragma once

#include "schedule.hpp"

namespace sparsecl::detail::trsv {

class factorisation {
public:
    /// `lower` orders a pattern with a full diagonal by its levels. Waits.
    explicit factorisation(const ordered_nodes& lower);

    /// Returns the values of L and U, for which it may overwrite the matrix's. A pivot that will
    /// not do is left for the solver to find.
    [[nodiscard]] buffer factorise(const buffer& given) const;

private:
    /// A whole sub-group is quickest, unless the levels have short rows enough to fill the device.
    static std::size_t lanes_for(const csr_pattern& a, std::size_t depth);

    /// About how many times as long as a slice of a solve a row takes.
    static std::size_t cost_of_row(const csr_pattern& a);

    csr_pattern pattern_;
    buffer nodes_;
    buffer uppers_;
    std::size_t row_lanes_;
    schedule tasks_;
};

} // namespace sparsecl::detail::trsv

#ifndef SPARSECL_COMPILED
#include "factorisation.ipp"
#endif
