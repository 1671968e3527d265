// The bodies of products.hpp.
#pragma once

#include "products.hpp"

#include "written_semiring.hpp"

namespace sparsecl::detail {

SPARSECL_BODY std::shared_ptr<const operator_writer> written(const semiring& ring,
                                                             const row_reader& a) {
    return written_semiring::of(a.owner(), a.values.type(), ring, false);
}

} // namespace sparsecl::detail
