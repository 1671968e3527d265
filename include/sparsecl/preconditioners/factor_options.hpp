// What an incomplete factorisation is asked for.
#pragma once

#include <cstddef>

namespace sparsecl {

struct factor_options {
    /// Before the factorisation, each diagonal element grows by this share of itself. One that is
    /// zero becomes this share of its row's largest magnitude.
    double shift = 0;
    /// Factorises in multicolour_order(). The solves then have few levels, but precondition less
    /// well.
    bool multicolour = false;
    /// If not 0, each solve is replaced by so many Jacobi sweeps, which only approximate it.
    std::size_t sweeps = 0;
    /// Factorises in reverse_cuthill_mckee() order, which leaves less fill to drop.
    bool reorder = false;
    /// First permutes the rows so that the diagonal has the greatest product, and scales it to
    /// magnitude 1. That is found on the host, and refresh() keeps it. It is not for ic0.
    bool match = false;
};

} // namespace sparsecl
