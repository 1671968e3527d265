// The bodies of pivots.hpp.
#pragma once

#include "pivots.hpp"

#include "../../primitives/lists.hpp"
#include "../../primitives/map_reduce.hpp"

#include SPARSECL_NESTED_KERNELS(operations/triangular/load.cl)

namespace sparsecl::detail::trsv {

SPARSECL_BODY void pivot_rule::fail(std::size_t row, const buffer& numbers) const {
    fail_pivot(who, numbers.size() != 0 ? static_cast<std::size_t>(index_at(numbers, row)) : row,
               advice);
}

SPARSECL_BODY buffer pivot_rule::inverses(const row_reader& a, const buffer& nodes, bool is_upper,
                                          const buffer& numbers) const {
    const context& ctx = a.owner();
    constexpr std::size_t indices_in_node = 4;
    buffer found = buffer::recycled(ctx, a.values.type(), nodes.size() / indices_in_node);
    const buffer failure = buffer::scratch(ctx, tag_of<std::int32_t>, 1);
    failure.set_all_bits();
    map(ctx, a.program(kernels::trsv_load), "invert_pivots", found.size(), a, nodes,
        static_cast<cl_uint>(is_upper), scalar::of(a.values.type().real_part(), weight),
        static_cast<cl_uint>(needs_positive), found, failure);
    if (const std::int64_t row = index_at(failure, 0); row >= 0)
        fail(static_cast<std::size_t>(row), numbers);
    return found;
}

} // namespace sparsecl::detail::trsv
