// What the public classes of the incomplete factorisations share.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../solvers/operator_handle.hpp"

namespace sparsecl::detail {

/// A copy of L and U, for what an incomplete factorisation made.
csr_arrays factors_of(const linear_operator& m);

template <class Value, class Index>
class factors_handle : public refreshable_handle<Value, Index> {
public:
    /// A copy of L and U in one matrix, without L's diagonal of ones. With `multicolour`, `reorder`
    /// or `match`, they are the factors of the permuted and scaled matrix.
    [[nodiscard]] csr_matrix<Value, Index> factors() const {
        return result_like<csr_matrix<Value, Index>>(factors_of(this->held()));
    }

protected:
    using factors_handle::refreshable_handle::refreshable_handle;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "incomplete_factors.ipp"
#endif
