// The bodies of row_scales.hpp.
#pragma once

#include "row_scales.hpp"

#include "../formats/storage.hpp"
#include "../operations/row_statistics.hpp"

#include SPARSECL_KERNELS(solvers/probes.cl)
#include SPARSECL_KERNELS(solvers/scales.cl)

namespace sparsecl::detail {

SPARSECL_BODY program_key scales_program(type_tag type) {
    return {{kernels::scales}, type};
}

SPARSECL_BODY buffer derived_weights(const buffer& weights, weight_function f, double factor,
                                     double least) {
    const type_tag real = weights.type().real_part();
    buffer result = buffer::scratch(weights.owner(), weights.type(), weights.size());
    map(weights.owner(), scales_program(weights.type()), "derive_weights", weights.size(),
        static_cast<cl_uint>(f), scalar::of(real, factor), scalar::of(real, least), weights,
        result);
    return result;
}

SPARSECL_BODY void weigh(const buffer& weights, const strided& v) {
    multiply_elements(strided::whole(weights), v, v);
}

SPARSECL_BODY operator_ptr weighted(const std::optional<buffer>& left, const operator_ptr& a,
                                    const std::optional<buffer>& right) {
    if (!a || (!left && !right)) return a;
    return make_block_operator(a->shape(), [=](const dense_block& x, const dense_block& y) {
        const dense_block input = right ? scratch_like(x) : x;
        if (right) scale_block_rows(*right, x, input);
        a->apply(input, y);
        if (left) scale_block_rows(*left, y, y);
    });
}

SPARSECL_BODY row_scales::row_scales(const buffer& norms, type_tag type, const collective* ranks,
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

SPARSECL_BODY double row_scales::largest_weight(const collective* ranks) const {
    return largest_magnitude(strided::whole(weights), ranks);
}

SPARSECL_BODY probed_vectors probed_vectors::of(const linear_system& s) {
    return {s.x, s.b, s.first_unknown, s.equations};
}

SPARSECL_BODY probed_vectors probed_vectors::of_adjoint(const linear_system& s) {
    return {s.b, s.x, s.first_equation, s.unknowns};
}

SPARSECL_BODY row_scales estimate_row_scales(const linear_operator& a, const probed_vectors& shape,
                                             const collective* ranks, double alike) {
    constexpr cl_uint probes_at_once = 4;
    const context& ctx = shape.to.owner();
    const type_tag type = shape.to.type();
    const strided probe = scratch_like(shape.from);
    const strided image = scratch_like(shape.to);
    const buffer norms = buffer::scratch(ctx, type.real_part(), image.size);
    const program_key program{{kernels::probes}, type};
    cl_uint count = 0;
    const auto probe_further = [&] {
        for (const cl_uint end = count + probes_at_once; count < end;) {
            map(ctx, program, "draw_probe", probe.size, shape.first_column, count, probe.storage);
            a.apply(probe, image);
            map(ctx, program, "add_probe", image.size, ++count, image.storage, norms);
        }
        return row_scales(norms, type, ranks, shape.rows);
    };
    const row_scales rough = probe_further();
    return rough.spread > alike ? probe_further() : rough;
}

SPARSECL_BODY row_scales row_scales_of(const sparse_storage& a) {
    sparse_storage::known_rows& known = a.for_solvers;
    if (a.changes_unseen) known = {};
    if (known.scales) return *known.scales;
    const auto find_norms = [](const row_reader& rows) { return row_norms(rows, norm_kind::two); };
    if (!a.is_by_row()) known.find_norms = find_norms;
    known.scales = new_shared<row_scales>(known.norms ? *known.norms : find_norms(a.reader()),
                                          a.values.type(), nullptr, a.pattern.rows);
    known.bytes_of_scales = known.scales->weights.bytes();
    known.norms.reset();
    return *known.scales;
}

SPARSECL_BODY row_scales row_scales_of(const linear_operator& a, const probed_vectors& shape,
                                       const collective* ranks) {
    if (const sparse_storage* const matrix = a.as_matrix()) return row_scales_of(*matrix);
    if (const auto kept = a.kept_scales()) return *kept;
    return estimate_row_scales(a, shape, ranks, row_scales::alike_spread);
}

} // namespace sparsecl::detail
