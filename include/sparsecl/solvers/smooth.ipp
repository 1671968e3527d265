// The bodies of smooth.hpp.
#pragma once

#include "smooth.hpp"

#include "smoother.hpp"

namespace sparsecl::detail {

SPARSECL_BODY void smooth(const operator_ptr& a, const strided& b, const strided& x,
                          const operator_ptr& m, std::size_t sweeps) {
    const operator_shape shape = a->shape();
    require_square(shape.rows, shape.cols, "smoothing");
    require_system_shape(*shape.owner, shape.rows, b, x);
    if (!m) fail<invalid_argument>({"smoothing needs a preconditioner"});
    require_preconditioner_fit(m, x.owner(), x.size);
    stationary_iteration(a, m, sweeps)
        .resume(dense_block::of(apart_from(b, x)), dense_block::of(x), dense_block::of(x));
}

} // namespace sparsecl::detail
