// The bodies of cg.hpp.
#pragma once

#include "cg.hpp"

#include "../operations/spmm.hpp"
#include "resident_cg.hpp"

namespace sparsecl::detail {

SPARSECL_BODY std::shared_ptr<method> make_cg(const linear_system& system) {
    if (const std::optional<resident_shape> shape = resident_shape::of(system))
        return new_shared<resident_cg_method>(system, *shape);
    return new_shared<cg_method>(system);
}

} // namespace sparsecl::detail
