// The bodies of null_space.hpp.
#pragma once

#include "null_space.hpp"

#include SPARSECL_KERNELS(solvers/null_space.cl)

namespace sparsecl {
namespace detail {

SPARSECL_BODY null_basis null_basis::constants() {
    null_basis basis;
    basis.units_.emplace_back();
    return basis;
}

SPARSECL_BODY null_basis::null_basis(const dense_block& columns, const collective* ranks)
    : has_vectors_(columns.cols != 0), ranks_(ranks) {
    require_same_count(ranks, columns.cols, "null vectors");
    for (std::size_t j = 0; j < columns.cols; ++j) {
        const strided column = scratch_copy(columns.column(j));
        const double given = euclidean_norm(column, ranks);
        // Gram-Schmidt twice, since once leaves too much of nearly parallel vectors.
        remove_from(column, ranks, column.size);
        remove_from(column, ranks, column.size);
        const double left = euclidean_norm(column, ranks);
        if (!(left > given * (column.type().needs_fp64() ? 1e-12 : 1e-5)))
            fail<invalid_argument>({"vector ", j, " of the null space is zero, not finite, or ",
                                    "a combination of those before it"});
        scale_range(scalar::of(column.type(), 1 / left), column);
        units_.push_back(column.storage);
    }
}

SPARSECL_BODY void null_basis::require_fit(const strided& x, const collective* ranks) const {
    if (!has_vectors_) return;
    if (ranks != ranks_)
        fail<invalid_argument>({"the null space and the matrix are not on the same ranks; "
                                "distributed::null_space makes one on several"});
    require_same_context(units_[0].owner(), x.owner());
    if (units_[0].type() != x.type())
        fail<invalid_argument>({"the null space must have the value type of x"});
    if (units_[0].size() != x.size)
        fail<dimension_error>(
            {"x has ", x.size, " elements, and the null space's vectors ", units_[0].size()});
}

SPARSECL_BODY void null_basis::remove_from(const strided& x, const collective* ranks,
                                           std::size_t total) const {
    const program_key program{{kernels::null_space}, x.type()};
    for (const buffer& unit : units_) {
        const buffer partials = make_partials(x.owner(), x.type());
        map(x.owner(), program, "measure_along", x.size, unit, x, partials);
        if (ranks != nullptr) {
            pending_all_reduce along;
            along.note(0, 1, groups_for(x.owner(), x.size));
            along.share(partials, *ranks);
        }
        map(x.owner(), program, "remove_along", x.size, total, unit, x, partials);
    }
}

} // namespace detail

SPARSECL_BODY null_space null_space::constants() {
    null_space space;
    space.inside_ = detail::null_basis::constants();
    return space;
}

} // namespace sparsecl
