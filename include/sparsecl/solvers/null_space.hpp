// The vectors that a singular matrix maps to zero, and the projection that removes them.
#pragma once

#include "../dense/dense_matrix.hpp"
#include "collective.hpp"

namespace sparsecl {
namespace detail {

class null_basis {
public:
    null_basis() = default;

    static null_basis constants() {
        null_basis basis;
        basis.units_.emplace_back();
        return basis;
    }

    /// Waits.
    explicit null_basis(const dense_block& columns) {
        for (std::size_t j = 0; j < columns.cols; ++j) {
            const strided column = scratch_copy(columns.column(j));
            const double given = euclidean_norm(column);
            remove_from(column, nullptr, column.size);
            remove_from(column, nullptr,
                        column.size); // once leaves too much of nearly parallel vectors
            const double left = euclidean_norm(column);
            if (!(left > given * (column.type().needs_fp64() ? 1e-12 : 1e-5)))
                fail<invalid_argument>({"vector ", j, " of the null space is zero, not finite, or ",
                                        "a combination of those before it"});
            scale_range(scalar::of(column.type(), 1 / left), column);
            units_.push_back(column.storage);
        }
    }

    [[nodiscard]] bool is_empty() const { return units_.empty(); }

    [[nodiscard]] bool has_vectors() const { return !is_empty() && units_[0].size() != 0; }

    void require_fit(const strided& x) const {
        if (!has_vectors()) return;
        require_same_context(units_[0].owner(), x.owner());
        if (units_[0].type() != x.type())
            fail<invalid_argument>({"the null space must have the value type of x"});
        if (units_[0].size() != x.size)
            fail<dimension_error>(
                {"x has ", x.size, " elements, and the null space's vectors ", units_[0].size()});
    }

    /// x is this process's part of `total` elements.
    SPARSECL_NOINLINE void remove_from(const strided& x, const collective* ranks,
                                       std::size_t total) const {
        const recipe program{{kernels::null_space}, x.type()};
        for (const buffer& unit : units_) {
            const buffer partials = make_partials(x.owner(), x.type());
            map(x.owner(), program, "measure_along", x.size, unit, x, partials);
            if (ranks != nullptr) {
                unshared_sums along;
                along.note(0, 1, groups_for(x.owner(), x.size));
                along.share(partials, *ranks);
            }
            map(x.owner(), program, "remove_along", x.size, total, unit, x, partials);
        }
    }

private:
    /// Orthonormal. An empty one stands for the constants.
    std::vector<buffer> units_;
};

} // namespace detail

/// For solve_options. Copies are cheap.
class null_space {
public:
    /// None.
    null_space() = default;
    /// The span of the columns, which must be independent. Waits.
    template <detail::any_dense Matrix>
    requires floating_value<detail::value_of<Matrix>>
    explicit null_space(const Matrix& columns) : inside_(detail::block_of(columns)) {}

    /// The multiples of (1, ..., 1), as for a pressure or a graph Laplacian.
    static null_space constants() {
        null_space space;
        space.inside_ = detail::null_basis::constants();
        return space;
    }

private:
    friend detail::access;
    detail::null_basis inside_;
};

} // namespace sparsecl
