// The numbers of an incomplete LU factorisation on a given pattern.
#pragma once

#include "schedule.hpp"

namespace sparsecl::detail::trsv {

class factorisation {
public:
    /// `lower` orders a pattern with a full diagonal by its levels. Waits.
    explicit factorisation(const ordered_nodes& lower);

    /// Replaces the matrix's values by those of L and U. A pivot that will not do is left for the
    /// solver to find.
    void factorise(const buffer& values) const;

private:
    /// A whole sub-group is quickest, unless the levels have short rows enough to fill the device.
    static std::size_t lanes_for(const csr_pattern& a, std::size_t depth);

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
