// The bodies of galerkin.hpp.
#pragma once

#include "galerkin.hpp"

namespace sparsecl::detail::spgemm {

SPARSECL_BODY csr_arrays galerkin_plan::multiply(const row_reader& r, const row_reader& a,
                                                 const row_reader& p) const {
    return outer_.multiply(r, inner_product(a, p));
}

SPARSECL_BODY void galerkin_plan::multiply(const row_reader& r, const row_reader& a,
                                           const row_reader& p, sparse_storage& c) const {
    outer_.multiply(r, inner_product(a, p), c);
}

SPARSECL_BODY plan galerkin_plan::inner_plan(const row_reader& r, const row_reader& a,
                                             const row_reader& p) {
    require_factors(r.pattern, a.pattern);
    return {a, p};
}

SPARSECL_BODY row_reader galerkin_plan::inner_product(const row_reader& a,
                                                      const row_reader& p) const {
    return row_reader::of_csr(inner_.pattern(), inner_.multiply(a, p).values);
}

SPARSECL_BODY csr_arrays galerkin(const row_reader& r, const row_reader& a, const row_reader& p) {
    require_factors(r.pattern, a.pattern);
    const csr_arrays inner = product(a, p);
    return product(r, inner.reader());
}

} // namespace sparsecl::detail::spgemm
