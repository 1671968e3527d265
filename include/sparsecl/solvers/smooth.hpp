// The stationary iteration that makes a smoother of any preconditioner.
#pragma once

#include "../formats/format.hpp"
#include "preconditioner.hpp"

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
    const strided rhs = apart_from(range_of(b), solution);
    const auto r = access::wrap<vector<value>>(scratch_like(rhs).storage);
    auto z = access::wrap<vector<value>>(scratch_like(rhs).storage);
    for (; sweeps != 0; --sweeps) {
        copy_disjoint(rhs, range_of(r));
        storage_of(a).multiply({scalar(value{-1}), solution, scalar(value{1}), range_of(r)});
        m(r, z);
        axpby_range(scalar(value{1}), range_of(z), scalar(value{1}), solution);
    }
}

} // namespace sparsecl
