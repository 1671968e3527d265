// The vectors that a singular matrix maps to zero, and the projection that removes them.
#pragma once

#include "../dense/dense_matrix.hpp"
#include "../operations/collective.hpp"

namespace sparsecl {
namespace detail {

class null_basis {
public:
    null_basis() = default;

    static null_basis constants();

    /// From this process's rows of the vectors. Waits.
    null_basis(const dense_block& columns, const collective* ranks);

    [[nodiscard]] bool is_empty() const { return units_.empty(); }

    [[nodiscard]] std::size_t size() const { return units_.size(); }

    /// The same basis with each vector given to `move`.
    template <class Move>
    [[nodiscard]] null_basis rearranged(Move move) const {
        null_basis result = *this;
        for (buffer& unit : result.units_)
            if (unit.size() != 0) unit = move(strided::whole(unit)).storage;
        return result;
    }

    void require_fit(const strided& x, const collective* ranks) const;

    /// x is this process's part of `total` elements.
    void remove_from(const strided& x, const collective* ranks, std::size_t total) const;

private:
    /// Orthonormal. An empty one stands for the constants.
    std::vector<buffer> units_;
    bool has_vectors_ = false;
    /// Whose vectors they are. It is only compared.
    const collective* ranks_ = nullptr;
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
    explicit null_space(const Matrix& columns) : inside_(detail::block_of(columns), nullptr) {}

    /// The multiples of (1, ..., 1), as for a pressure or a graph Laplacian.
    static null_space constants();

private:
    friend detail::access;
    detail::null_basis inside_;
};

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "null_space.ipp"
#endif
