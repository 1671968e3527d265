// The auxiliary space preconditioner for lowest-order edge elements (Hiptmair and Xu, "Nodal
// auxiliary space preconditioning in H(curl) and H(div) spaces", 2007; Kolev and Vassilevski,
// "Parallel auxiliary space AMG for H(curl) problems", 2009).
#pragma once

#include "../formats/storage.hpp"
#include "../solvers/operator_handle.hpp"

namespace sparsecl {
namespace detail {

/// Without a factory, the nodal spaces get multigrid. Waits.
operator_ptr make_ams(const sparse_storage& a, const sparse_storage& gradient,
                      const dense_block& coordinates, const preconditioner_factory& nodal = {});

} // namespace detail

/// For curl curl E + sigma E with sigma >= 0. It smooths on the edges, and corrects by multigrid
/// among the gradients and among the nodal vector fields. It is Hermitian and definite if A is.
template <floating_value Value, index_value Index = std::int32_t>
class ams : public detail::refreshable_handle<Value, Index> {
public:
    using library_type = ams;

    /// `gradient` has a row for each of A's edges, with -1 and 1 at its two nodes. `coordinates`
    /// has a row for each node, those on the boundary too, and two or three columns. Waits.
    template <detail::format_of<Value, Index> A, detail::format_of<Value, Index> Gradient>
    ams(const A& a, const Gradient& gradient, const dense_view<const Value>& coordinates)
        : ams::refreshable_handle(detail::make_ams(
              detail::storage_of(a), detail::storage_of(gradient), detail::block_of(coordinates))) {
    }
};

template <detail::floating_format A, class Gradient, class Coordinates>
ams(const A&, const Gradient&, const Coordinates&) -> ams<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "ams.ipp"
#endif
