// The stationary iteration that makes a smoother of any preconditioner.
#pragma once

#include "linear_map.hpp"

namespace sparsecl {

/// x += M^-1 (b - A x), `sweeps` times. Enqueued.
template <detail::floating_format A, detail::preconditioner_for<detail::value_of<A>> M>
void smooth(const A& a, const detail::input_like<A>& b, const detail::output_like<A>& x, M&& m,
            std::size_t sweeps = 1) {
    using namespace detail;
    using value = value_of<A>;
    require_square(a.rows(), a.cols(), "smoothing");
    const strided solution = range_of(x);
    require_system_shape(storage_of(a).pattern, range_of(b), solution);
    require_preconditioner_fit(m, solution);
    const strided rhs = apart_from(range_of(b), solution);
    const strided r = scratch_like(rhs);
    const strided z = scratch_like(rhs);
    for (; sweeps != 0; --sweeps) {
        copy_disjoint(rhs, r);
        storage_of(a).multiply({scalar(value{-1}), solution, scalar(value{1}), r});
        preconditioner_map<value>(m).apply(r, z);
        axpby_range(scalar(value{1}), z, scalar(value{1}), solution);
    }
}

} // namespace sparsecl
