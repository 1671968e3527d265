// The bodies of choice.hpp.
#pragma once

#include "choice.hpp"

#include "hot_storage.hpp"
#include "sliced_storage.hpp"
#include "sorted_storage.hpp"

#include <chrono>

namespace sparsecl::detail {

SPARSECL_BODY bool byte_model::is_too_small() const {
    return csr() < 3 * launch();
}

SPARSECL_BODY std::size_t byte_model::sliced(const slice_plan& plan) const {
    const std::size_t bytes = plan.slices.bytes() + plan.steps * 4 * step_words(plan.pattern) +
                              plan.code_words * index_ + plan.runs * plan.run * value_;
    // The slowest sub-group waits for memory once in every four entries of a row.
    const std::size_t waits = plan.most_steps * plan.run / 4;
    return std::max(bytes, waits * round_trip_) + coo(plan.entries_left_out());
}

SPARSECL_BODY std::size_t byte_model::hot(const hot_plan& plan) const {
    const std::size_t bytes = coo(entries_);
    return bytes - std::min(bytes, plan.entries * scattered_read);
}

SPARSECL_BODY std::size_t byte_model::coo(std::size_t entries) const {
    return entries == 0 ? 0 : entries * (2 * index_ + value_) + 2 * launch();
}

SPARSECL_BODY std::shared_ptr<sparse_storage> fastest_by_model(const csr_arrays& from) {
    const byte_model cost(from.pattern, from.values.type());
    if (!tuning_of(from.pattern.owner()).has_gpu_shapes() || cost.is_too_small())
        return convert<csr_storage>(from);
    const slice_plan slices(from.pattern);
    const std::size_t least = std::min(cost.csr(), cost.sliced(slices));
    const bool is_left_out = 2 * slices.entries_left_out() > from.pattern.nnz();
    if (is_left_out || slices.has_long_codes())
        if (const row_order& order = row_order::of(from.pattern); order.gain != 0)
            return new_shared<sorted_storage>(from, order, fastest_by_model);
    if (is_left_out || 2 * slices.scattered_slices > slices.count) {
        const hot_plan hot(from.pattern, from.values.type());
        if (cost.hot(hot) < least) return convert<hot_storage>(from, hot);
    }
    if (least < cost.csr()) return sliced_storage::of(from, slices);
    return convert<csr_storage>(from);
}

SPARSECL_BODY layout_ptr fastest_like(const layout_ptr& earlier, const csr_arrays& from) {
    const bool fits = earlier && earlier->values.type() == from.values.type();
    return fits ? earlier->with_values(from) : fastest_by_model(from);
}

inline std::chrono::steady_clock::duration time_products(const sparse_storage& a) {
    const context& ctx = a.pattern.owner();
    const type_tag type = a.values.type();
    const product operands{
        scalar::of(type, 1), strided::whole(buffer::scratch(ctx, type, a.pattern.cols)),
        scalar::of(type, 0), strided::whole(buffer::scratch(ctx, type, a.pattern.rows))};
    operands.x.storage.set_to_zero();
    a.multiply(operands); // builds the kernels
    ctx.finish();
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < 8; ++call) a.multiply(operands);
    ctx.finish();
    return std::chrono::steady_clock::now() - start;
}

SPARSECL_BODY std::shared_ptr<sparse_storage> fastest_by_trial(const csr_arrays& from) {
    std::shared_ptr<sparse_storage> best = convert<csr_storage>(from);
    auto least = time_products(*best);
    const auto consider = [&](const std::shared_ptr<sparse_storage>& layout) {
        const auto time = time_products(*layout);
        if (time >= least) return;
        best = layout;
        least = time;
    };
    consider(convert<hot_storage>(from, hot_plan(from.pattern, from.values.type())));
    if (const row_order& order = row_order::of(from.pattern); order.gain != 0)
        consider(new_shared<sorted_storage>(from, order, fastest_by_trial));
    if (tuning_of(from.pattern.owner()).has_gpu_shapes())
        consider(sliced_storage::of(from, slice_plan(from.pattern)));
    return best;
}

} // namespace sparsecl::detail
