// The bodies of indexing.hpp.
#pragma once

#include "indexing.hpp"

#include "../primitives/sort.hpp"

#include SPARSECL_KERNELS(graph/runs.cl)

namespace sparsecl::detail {

SPARSECL_BODY sparse_data sum_by_key(const monoid& sum, const buffer& keys, const buffer& terms,
                                     std::size_t size, std::size_t longest_run,
                                     const mask_data& mask) {
    const context& ctx = keys.owner();
    const sorted_keys sorted = sort(keys, size);
    const buffer sums = buffer::varying(ctx, terms.type(), keys.size());
    operator_writer writer(ctx, terms.type());
    writer.add_monoid(sum);
    mask.declare(writer);
    program_key program{{kernels::equal_keys}, terms.type(), keys.type()};
    program.define("WITH_LISTS", 1).with(writer.code());
    const std::optional<bound_operand> allowed = mask.along({keys.size(), sorted.keys});

    // A work-item adds a round's terms one by one. On a GPU, a launch costs as much as some dozens.
    constexpr std::size_t fan = 64;
    const std::size_t most_alone = tuning_of(ctx).has_gpu_shapes() ? 4 * fan : SIZE_MAX;
    for (std::size_t step = 1; step != 0;) {
        const std::size_t reach = longest_run / step > most_alone ? step * fan : 0;
        map(ctx, program, "sum_equal_keys", keys.size(), step, reach, sorted.keys, sorted.order,
            terms, sums, allowed);
        step = reach;
    }
    return sparse_data::without_repeats(size, identity_of(sum, terms.type()), {sorted.keys, sums});
}

SPARSECL_BODY sparse_data scatter(const monoid& sum, const operand& x, const strided& indices,
                                  std::size_t size) {
    require_alike(x, operand::of(indices));
    require_index_holds(indices.type(), std::max(size, x.size), "elements");
    const buffer keys = checked_copy(indices, size, "element");
    if (!x.sparse) return sum_by_key(sum, keys, scratch_copy(x.plain.values).storage, size, x.size);
    const entry_list& entries = x.sparse->tidy_list();
    return sum_by_key(sum, gathered(entries.indices, indices), entries.values.recycled_clone(),
                      size, entries.size());
}

} // namespace sparsecl::detail
