// One column of B and of X, on its way through a solve for several.
#pragma once

#include "linear_system.hpp"

namespace sparsecl::detail {

struct right_side {
    strided b;
    strided x;
    solve_options options;
    /// Set once it is solved.
    std::optional<solve_report> report{};
    /// Of the user's B.
    std::size_t column = 0;
};

} // namespace sparsecl::detail
