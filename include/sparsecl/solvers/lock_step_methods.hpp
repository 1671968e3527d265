// The methods that have a form for several right sides at once.
#pragma once

#include "linear_system.hpp"

namespace sparsecl::detail {

void cg_in_lock_step(lock_step& run);
void cocg_in_lock_step(lock_step& run);
void bicgstab_in_lock_step(lock_step& run);
void fgmres_in_lock_step(lock_step& run);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "lock_step_methods.ipp"
#endif
