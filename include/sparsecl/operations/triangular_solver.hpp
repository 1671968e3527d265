// Exact solves with a triangle of a sparse matrix.
#pragma once

#include "transposed_pattern.hpp"
#include "triangular/solver.hpp"

namespace sparsecl {

enum class triangle : std::uint8_t { lower, upper };
enum class diagonal : std::uint8_t { stored, unit };

/// Holds the values that it was last given. Copies are cheap, and independent.
template <floating_value Value, index_value Index = std::int32_t>
class triangular_solver {
public:
    /// Takes the triangle `part` of `a`, which may be transposed(...) or adjoint(...), and ignores
    /// the rest. Throws pivot_error unless a stored diagonal can be divided by. Waits.
    template <detail::format_of<Value, Index> A>
    triangular_solver(const A& a, triangle part, diagonal kind = diagonal::stored)
        : pivots_{kind == diagonal::stored ? "a triangular solve" : nullptr},
          inside_(analyse(detail::storage_of(a).csr(), part), {}) {
        inside_.load(detail::reader_of(a), pivots_);
    }

    [[nodiscard]] std::size_t rows() const { return pattern().rows; }
    /// The length of the longest chain of rows that need each other. It bounds the speed.
    [[nodiscard]] std::size_t levels() const { return rows() == 0 ? 0 : inside_.laid_out().depth; }

    /// Takes the values of a matrix with the same pattern. Waits, unless the diagonal is ones.
    template <detail::format_of<Value, Index> A>
    void refresh(const A& a) {
        const detail::csr_pattern given = detail::storage_of(a).csr();
        // A symmetric pattern would pass the comparison, and give the other triangle's values.
        if (pattern().record().transpose_of.lock() == given.cache->record)
            detail::fail<invalid_argument>(
                {"the solver was made from this matrix's transpose, so "
                 "new values need the same pattern: transposed(a) or adjoint(a)"});
        detail::require_equal_pattern(pattern(), given);
        inside_.load(detail::reader_of(a), pivots_);
    }

    /// x may be b.
    void solve(const vector_view<const Value>& b, const vector_view<Value>& x) const {
        inside_.solve(detail::range_of(b), detail::range_of(x));
    }
    /// For each column of b. x may be b.
    void solve(const dense_view<const Value>& b, const dense_view<Value>& x) const {
        inside_.solve(detail::block_of(b), detail::block_of(x));
    }

private:
    friend detail::access;

    static detail::trsv::ordered_nodes analyse(const detail::csr_pattern& a, triangle part) {
        detail::require_square(a.rows, a.cols, "a triangular solve");
        return {a, {.is_upper = part == triangle::upper}};
    }

    [[nodiscard]] const detail::csr_pattern& pattern() const { return inside_.laid_out().pattern; }

    detail::trsv::pivot_rule pivots_;
    detail::trsv::solver inside_;
};

template <detail::floating_format A, class... Choices>
triangular_solver(const A&, triangle, Choices...)
    -> triangular_solver<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
