// The weights that give an operator's rows a norm of 1: exact for a matrix, and estimated for a
// callable. The device half is kernels/solvers/scales.cl.
#pragma once

#include "../operations/row_statistics.hpp"
#include "linear_system.hpp"

namespace sparsecl::detail {

inline recipe scales_program(type_tag type) {
    return {{kernels::norms, kernels::scales}, type};
}

enum class weight_function : cl_uint { identity, inverse, root };

/// max(least, f(factor weights)), element by element.
SPARSECL_NOINLINE inline buffer derived_weights(const buffer& weights, weight_function f,
                                                double factor = 1, double least = 0) {
    const type_tag real = weights.type().real_part();
    buffer result = buffer::scratch(weights.owner(), weights.type(), weights.size());
    map(weights.owner(), scales_program(weights.type()), "derive_weights", weights.size(),
        static_cast<cl_uint>(f), scalar::of(real, factor), scalar::of(real, least), weights,
        result);
    return result;
}

/// v = diag(weights) v
inline void weigh(const buffer& weights, const strided& v) {
    multiply_elements(strided::whole(weights), v, v);
}

/// diag(left) A diag(right), where either may be missing.
SPARSECL_NOINLINE inline linear_map weighted_map(const std::optional<buffer>& left,
                                                 const linear_map& a,
                                                 const std::optional<buffer>& right) {
    if (!left && !right) return a;
    return {.call = [=](const strided& x, const strided& y) {
        const strided input = right ? scratch_like(x) : x;
        if (right) multiply_elements(strided::whole(*right), x, input);
        a.apply(input, y);
        if (left) weigh(*left, y);
    }};
}

struct row_scales {
    /// Up to this spread, scaling would cost a solve more passes than it saves iterations. Norms
    /// that are strewn evenly over two decades just exceed it.
    static constexpr double alike_spread = 8;

    /// `norms` are this process's part of `rows`. Waits.
    SPARSECL_NOINLINE row_scales(const buffer& norms, type_tag type, const collective* ranks,
                                 std::size_t rows)
        : weights(buffer::recycled(norms.owner(), type, norms.size())) {
        const auto root_mean_square = [&](const buffer& v) {
            return euclidean_norm(strided::whole(v), ranks) /
                   std::sqrt(std::max(static_cast<double>(rows), 1.0));
        };
        usual_norm = root_mean_square(norms);
        map(norms.owner(), scales_program(type), "invert_norms", norms.size(),
            scalar::of(norms.type(), usual_norm > 0 ? 1 / usual_norm : 1), norms, weights);
        spread = usual_norm * root_mean_square(weights);
    }

    [[nodiscard]] bool are_unlike() const { return spread > alike_spread; }

    /// Waits.
    [[nodiscard]] double largest_weight(const collective* ranks) const {
        return largest_magnitude(strided::whole(weights), ranks);
    }

    /// 1 over each row's 2-norm. A row of zeros is taken to have the usual norm.
    buffer weights;
    /// The root mean square of the norms. It is finite only if all entries are.
    double usual_norm = 0;
    /// That times the root mean square of the weights. It is 1 for equal norms.
    double spread = 1;
};

/// The vectors that an operator takes and gives: this process's parts, and their place in the
/// whole.
struct operator_shape {
    strided from;
    strided to;
    std::size_t first_column;
    std::size_t rows;

    static operator_shape of(const linear_system& s) {
        return {s.x, s.b, s.first_unknown, s.equations};
    }
    static operator_shape of_adjoint(const linear_system& s) {
        return {s.b, s.x, s.first_equation, s.unknowns};
    }
};

/// For a random v of independent elements with variance 1, the mean of |(A v)_i|^2 is the square of
/// row i's norm (Bradley and Murray, "Matrix-free approximate equilibration", 2011). Four products
/// tell whether the spread is within `alike`. If not, four more make the weights fit to scale by.
/// Waits.
SPARSECL_NOINLINE inline row_scales estimate_row_scales(const linear_map& a,
                                                        const operator_shape& shape,
                                                        const collective* ranks, double alike) {
    constexpr cl_uint probes_at_once = 4;
    const context& ctx = shape.to.owner();
    const type_tag type = shape.to.type();
    const strided probe = scratch_like(shape.from);
    const strided image = scratch_like(shape.to);
    const buffer norms = buffer::scratch(ctx, type.real_part(), image.size);
    cl_uint count = 0;
    const auto probe_further = [&] {
        for (const cl_uint end = count + probes_at_once; count < end;) {
            map(ctx, scales_program(type), "draw_probe", probe.size, shape.first_column, count,
                probe.storage);
            a.apply(probe, image);
            map(ctx, scales_program(type), "add_probe", image.size, ++count, image.storage, norms);
        }
        return row_scales(norms, type, ranks, shape.rows);
    };
    const row_scales rough = probe_further();
    return rough.spread > alike ? probe_further() : rough;
}

/// A matrix keeps them until its values change. Waits unless it has them.
SPARSECL_NOINLINE inline row_scales row_scales_of(const linear_map& a, const operator_shape& shape,
                                                  const collective* ranks) {
    if (a.matrix == nullptr) return estimate_row_scales(a, shape, ranks, row_scales::alike_spread);
    sparse_storage::known_rows& known = a.matrix->for_solvers;
    if (a.matrix->changes_unseen) known = {};
    if (known.scales) return *known.scales;
    const auto find_norms = [](const row_reader& rows) { return row_norms(rows, norm_kind::two); };
    if (!a.matrix->is_by_row()) known.find_norms = find_norms;
    known.scales =
        std::make_shared<row_scales>(known.norms ? *known.norms : find_norms(a.matrix->reader()),
                                     shape.to.type(), nullptr, shape.rows);
    known.norms.reset();
    return *known.scales;
}

} // namespace sparsecl::detail
