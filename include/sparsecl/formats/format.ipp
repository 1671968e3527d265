// The bodies of format.hpp.
#pragma once

#include "format.hpp"

namespace sparsecl::detail {

SPARSECL_BODY void require_square(std::size_t rows, std::size_t cols, std::string_view who) {
    if (rows != cols)
        fail<dimension_error>({who, " needs a square matrix, not ", rows, " x ", cols});
}

SPARSECL_BODY void require_system_shape(const context& owner, std::size_t rows, const strided& b,
                                        const strided& x) {
    require_same_context(owner, b.owner());
    require_same_context(owner, x.owner());
    if (b.size != rows || x.size != rows)
        fail<dimension_error>({"a system of ", rows, " equations needs b and x of that size, not ",
                               b.size, " and ", x.size});
}

SPARSECL_BODY void fail_pivot(std::string_view who, std::size_t row, std::string_view advice) {
    throw pivot_error(join({who, " cannot divide by the diagonal entry of row ", row,
                            " (counted from 0): ", advice}),
                      row);
}

} // namespace sparsecl::detail
