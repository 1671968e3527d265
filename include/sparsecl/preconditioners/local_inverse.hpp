// The small dense solves, one for each row, of approximate inverses and of ideal restriction.
#pragma once

#include "../formats/storage.hpp"
#include "../operations/spgemm/shapes.hpp"
#include "../primitives/map_reduce.hpp"

#include <bit>

#include SPARSECL_KERNELS(preconditioners/local_inverse.cl)

namespace sparsecl::detail {

/// A diagonal element or pivot that is this share of its reference is taken for rounding.
inline double rounding_level(type_tag value) {
    return value.needs_fp64() ? 0x1p-43 : 0x1p-20;
}

/// The work-group for systems of `side` equations, a power of two. 0 if the device has no room.
inline std::size_t local_inverse_group(const context& ctx, type_tag value, std::size_t side) {
    const device_tuning& tuning = tuning_of(ctx);
    return spgemm::group_with_room(tuning, tuning.small_group(),
                                   divide_up(tuning.lanes, side) * side * (side + 1) * value.bytes);
}

/// The most entries up to `wanted` that a row can have on this device.
inline std::size_t local_inverse_entries(const csr_arrays& a, std::size_t wanted) {
    std::size_t side = std::bit_ceil(wanted);
    while (side > 1 && local_inverse_group(a.pattern.owner(), a.values.type(), side) == 0)
        side /= 2;
    return std::min(side, wanted);
}

/// See kernels/preconditioners/local_inverse.cl. The rows of `pattern` have up to `most` entries.
inline csr_arrays local_inverse(const csr_arrays& a, const csr_pattern& pattern, std::size_t most,
                                const buffer& owners, const buffer& inverses = {}) {
    const context& ctx = pattern.owner();
    const device_tuning& tuning = tuning_of(ctx);
    const type_tag value = a.values.type();
    const std::size_t side = std::bit_ceil(most);
    program_key program = a.program(kernels::local_inverse).apart().define("MOST", side);
    program.group_size = local_inverse_group(ctx, value, side);
    const std::size_t groups =
        tuning.has_gpu_shapes()
            ? program.groups_on(tuning, pattern.rows * std::min(side, tuning.lanes))
            : groups_for(ctx, pattern.nnz());
    csr_arrays g{pattern, buffer::recycled(ctx, value, pattern.nnz())};
    launch(ctx, program, "invert_locally", groups, a, owners,
           scalar::of(value.real_part(), rounding_level(value)), g, inverses);
    return g;
}

} // namespace sparsecl::detail
