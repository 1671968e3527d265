// Exact solves with a triangle of a sparse matrix.
#pragma once

#include "triangular/in_place_solver.hpp"
#include "triangular/solver.hpp"

namespace sparsecl {

enum class triangle : std::uint8_t { lower, upper };
enum class diagonal : std::uint8_t { stored, unit };

struct triangular_options {
    /// Each solve reads the matrix's own arrays, with the values that they then have. That is
    /// slower than with a copy in the order of the levels, and takes no memory for each entry.
    bool in_place = false;
    /// Where each block on the diagonal starts, from 0, and then the number of rows. Entries
    /// outside the blocks are ignored, so those are solved independently. Empty for the whole
    /// triangle.
    std::vector<std::size_t> block_offsets{};
};

namespace detail::trsv {

/// Throws unless the matrix is square and the blocks cover it.
triangle_shape checked_shape(const pattern_handle& a, triangle part,
                             const triangular_options& options);

/// Throws unless a solver that analysed `own` can take the values of `given`.
void require_fitting_values(const row_reader& own, const sparse_storage& given);

} // namespace detail::trsv

/// Holds the values that it was last given, unless it works in place. Copies are cheap, and
/// independent.
template <floating_value Value, index_value Index = std::int32_t>
class triangular_solver {
public:
    /// Takes the triangle `part` of `a`, which may be transposed(...) or adjoint(...), and ignores
    /// the rest. Throws pivot_error unless a stored diagonal can be divided by. Waits.
    template <detail::format_of<Value, Index> A>
    triangular_solver(const A& a, triangle part, diagonal kind = diagonal::stored,
                      const triangular_options& options = {})
        : pivots_{kind == diagonal::stored ? "a triangular solve" : nullptr} {
        using namespace detail::trsv;
        const detail::sparse_storage& given = detail::storage_of(a);
        const triangle_shape shape = checked_shape(given.pattern, part, options);
        if (options.in_place)
            in_place_.emplace(ordered_nodes(given.pattern_reader(), shape));
        else
            inside_ = solver(ordered_nodes(given.csr(), shape), {}, detail::tag_of<Value>);
        take_values(a);
    }

    [[nodiscard]] std::size_t rows() const { return analysed().pattern.rows; }
    /// The length of the longest chain of rows that need each other. It bounds the speed.
    [[nodiscard]] std::size_t levels() const {
        if (rows() == 0) return 0;
        return in_place_ ? in_place_->depth() : inside_.laid_out().depth;
    }

    /// Takes the values of a matrix with the same pattern, or in place reads that matrix from now
    /// on. Waits, unless the diagonal is ones.
    template <detail::format_of<Value, Index> A>
    void refresh(const A& a) {
        detail::trsv::require_fitting_values(analysed(), detail::storage_of(a));
        take_values(a);
    }

    /// x may be b.
    void solve(const vector_view<const Value>& b, const vector_view<Value>& x) const {
        solve_for(
            right_sides::of(analysed().owner(), rows(), detail::range_of(b), detail::range_of(x)));
    }
    /// For each column of b. x may be b.
    void solve(const dense_view<const Value>& b, const dense_view<Value>& x) const {
        for (const right_sides& some :
             right_sides::of(analysed().owner(), rows(), detail::block_of(b), detail::block_of(x)))
            solve_for(some);
    }

private:
    friend detail::access;
    using right_sides = detail::trsv::right_sides;

    [[nodiscard]] detail::row_reader analysed() const {
        return in_place_ ? in_place_->analysed()
                         : detail::row_reader::of_pattern(inside_.laid_out().pattern);
    }

    template <class A>
    void take_values(const A& a) {
        if (in_place_) return in_place_->follow(as_operator(a), pivots_);
        inside_.load(detail::reader_of(a), pivots_);
    }

    void solve_for(const right_sides& sides) const {
        if (in_place_) return in_place_->solve(sides);
        inside_.solve(sides);
    }

    detail::trsv::pivot_rule pivots_;
    /// Only one of these two is in use.
    detail::trsv::solver inside_;
    std::optional<detail::trsv::in_place_solver> in_place_;
};

template <detail::floating_format A>
triangular_solver(const A&, triangle, diagonal = {}, const triangular_options& = {})
    -> triangular_solver<detail::value_of<A>, detail::index_of<A>>;

/// One solve that reads `a` in place, and keeps nothing. x may be b. Waits.
template <detail::floating_format A>
void solve_triangular(const A& a, triangle part, diagonal kind, const detail::input_like<A>& b,
                      const detail::output_like<A>& x) {
    triangular_solver(a, part, kind, {.in_place = true}).solve(b, x);
}

/// The same for each column of b.
template <detail::floating_format A>
void solve_triangular(const A& a, triangle part, diagonal kind,
                      const dense_view<const detail::value_of<A>>& b,
                      const dense_view<detail::value_of<A>>& x) {
    triangular_solver(a, part, kind, {.in_place = true}).solve(b, x);
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "triangular_solver.ipp"
#endif
