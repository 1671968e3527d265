// The weights that give an operator's rows a norm of 1: exact for a matrix, and estimated for a
// callable. The device half is kernels/solvers/scales.cl.
#pragma once

#include "linear_system.hpp"

namespace sparsecl::detail {

program_key scales_program(type_tag type);

enum class weight_function : cl_uint { identity, inverse, root };

/// max(least, f(factor weights)), element by element.
buffer derived_weights(const buffer& weights, weight_function f, double factor = 1,
                       double least = 0);

/// v = diag(weights) v
void weigh(const buffer& weights, const strided& v);

/// diag(left) A diag(right), where either may be missing.
operator_ptr weighted(const std::optional<buffer>& left, const operator_ptr& a,
                      const std::optional<buffer>& right);

struct row_scales {
    /// Up to this spread, scaling would cost a solve more passes than it saves iterations. Norms
    /// that are strewn evenly over two decades just exceed it.
    static constexpr double alike_spread = 8;

    /// `norms` are this process's part of `rows`. Waits.
    row_scales(const buffer& norms, type_tag type, const collective* ranks, std::size_t rows);

    [[nodiscard]] bool are_unlike() const { return spread > alike_spread; }

    /// Waits.
    [[nodiscard]] double largest_weight(const collective* ranks) const;

    /// 1 over each row's 2-norm. A row of zeros is taken to have the usual norm.
    buffer weights;
    /// The root mean square of the norms. It is finite only if all entries are.
    double usual_norm = 0;
    /// `usual_norm` times the root mean square of the weights. It is 1 for equal norms.
    double spread = 1;
};

/// The vectors that an operator takes and gives: this process's parts, and their place in the
/// whole.
struct probed_vectors {
    strided from;
    strided to;
    std::size_t first_column;
    std::size_t rows;

    static probed_vectors of(const linear_system& s);
    static probed_vectors of_adjoint(const linear_system& s);
};

/// For a random v of independent elements with variance 1, the mean of |(A v)_i|^2 is the square of
/// row i's norm (Bradley and Murray, "Matrix-free approximate equilibration", 2011). Four products
/// tell whether the spread is within `alike`. If not, four more make the weights fit to scale by.
/// Waits.
row_scales estimate_row_scales(const linear_operator& a, const probed_vectors& shape,
                               const collective* ranks, double alike);

/// A matrix keeps them until its values change. Waits unless it has them.
row_scales row_scales_of(const sparse_storage& a);

/// A matrix's own, or else an estimate.
row_scales row_scales_of(const linear_operator& a, const probed_vectors& shape,
                         const collective* ranks);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "row_scales.ipp"
#endif
