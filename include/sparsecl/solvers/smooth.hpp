// The stationary iteration that makes a smoother of any preconditioner.
#pragma once

#include "../formats/format.hpp"
#include "operator_of.hpp"

namespace sparsecl {
namespace detail {

void smooth(const operator_ptr& a, const strided& b, const strided& x, const operator_ptr& m,
            std::size_t sweeps);

} // namespace detail

/// x += M^-1 (b - A x), `sweeps` times. Enqueued.
template <detail::floating_format A, detail::preconditioner_for<detail::value_of<A>> M>
void smooth(const A& a, const detail::input_like<A>& b, const detail::output_like<A>& x, M&& m,
            std::size_t sweeps = 1) {
    using namespace detail;
    detail::smooth(as_operator(a), range_of(b), range_of(x),
                   preconditioner_of<value_of<A>>(std::addressof(m)), sweeps);
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "smooth.ipp"
#endif
