// Finds unknowns whose common level no residual can tell: the nodes of a circuit that are tied to
// each other and reach the rest only through leakages, or a stiff body in a very soft one.
#pragma once

#include "../formats/row_lanes.hpp"
#include "index_space.hpp"
#include "row_statistics.hpp"

#include SPARSECL_KERNELS(operations/floating_parts.cl)
#include SPARSECL_KERNELS(operations/survey.cl)

namespace sparsecl::detail {

/// An entry of up to this share of its row's largest is a weak link.
inline constexpr double weak_link = 1e-6;

/// A part is a set of rows that stronger entries join both ways. It floats if all its rows or all
/// its columns sum to zero within it, and its weak links to the rest, as shares of their rows, add
/// up to less than `leakage`. An error that is constant on it leaves a scaled residual of at most
/// that share. A square matrix on several processes is overlapped. Waits.
inline bool has_floating_part(const csr_arrays& a, double leakage = HUGE_VAL) {
    const context& ctx = a.pattern.owner();
    const index_space rows = row_space(a.pattern);
    const type_tag real = a.values.type().real_part();
    const scalar share = scalar::of(real, weak_link);
    const buffer largest = row_norms(a.reader(), norm_kind::infinity);
    rows.share(largest);

    const auto words = [&](std::size_t count) {
        return buffer::scratch(ctx, tag_of<std::int32_t>, count);
    };
    const auto is_flagged_by = [&](const auto& kernel) {
        const buffer flag = words(1);
        flag.set_to_zero();
        kernel(flag);
        return holds_anywhere(rows.ranks(), flag.to_host<cl_uint>()[0] != 0);
    };
    const auto on_links = [&](const program_key& program, const char* name, const auto&... others) {
        launch(ctx, program, name, groups_for_entries(ctx, a.pattern.nnz()), a, largest, share,
               others...);
    };
    if (!is_flagged_by([&](const buffer& flag) {
            on_links(a.program(kernels::survey), "find_weak_link", flag);
        }))
        return false;

    const program_key program = a.program(kernels::floating_parts);
    const buffer parents = words(rows.size);
    const buffer parts = words(rows.size);
    const buffer leaks = words(rows.size);
    const buffer holds = words(rows.size);
    map(ctx, program, "start_parts", rows.size, parents, leaks, holds);
    on_links(program, "join_parts", parents);
    map(ctx, program, "name_parts", rows.size, parents, parts);
    const double rounded_zero = 32 * real.unit_roundoff();
    for_each_row(a, program, "find_holds", largest, share,
                 scalar::of(real, std::max(weak_link, rounded_zero)), rows.below(), rows.own(),
                 parts, holds);
    on_links(program, "add_leaks", scalar::of(real, leakage / weak_link), parts, leaks, holds);

    // A part may span processes, so its holds pass on until none learns more.
    const buffer by_row = words(rows.size);
    do {
        map(ctx, program, "holds_by_row", rows.size, parts, holds, by_row);
        rows.share(by_row);
    } while (is_flagged_by([&](const buffer& flag) {
        map(ctx, program, "learn_holds", rows.size, parts, by_row, holds, flag);
    }));
    return is_flagged_by([&](const buffer& flag) { on_links(program, "find_leak", by_row, flag); });
}

} // namespace sparsecl::detail
