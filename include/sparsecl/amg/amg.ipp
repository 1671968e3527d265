// The bodies of amg.hpp.
#pragma once

#include "amg.hpp"

#include "coarsest.hpp"
#include "hierarchy.hpp"
#include "smoothed_aggregation.hpp"
#include "smoothers.hpp"

namespace sparsecl::detail {

SPARSECL_BODY operator_ptr make_amg(const sparse_storage& a, const amg_options& options,
                                    const dense_block* near_null,
                                    const preconditioner_factory& smoother,
                                    const preconditioner_factory& coarsest) {
    using namespace multigrid;
    require_square(a.pattern.rows, a.pattern.cols, "a preconditioner");
    return set_up<hierarchy>(
        a, options,
        parts{by_aggregation(a, checked(options, a.pattern.rows), near_null),
              smoother ? sweeps_of(smoother, options.sweeps) : smoother_for(options),
              coarsest ? coarsest_by(coarsest) : dense_inverse, coarsest != nullptr});
}

SPARSECL_BODY amg_summary summary_of(const linear_operator& m) {
    return static_cast<const multigrid::hierarchy&>(m).summary();
}

} // namespace sparsecl::detail
