// Chooses among CSR, slices and hot columns: by a model of the bytes they move, or by timing them.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "hot_storage.hpp"
#include "sliced_storage.hpp"
#include "sorted_storage.hpp"

#include <chrono>

namespace sparsecl::detail {

/// The cost of a product in bytes. Waits and launches count as the bytes that could have been moved
/// meanwhile. x and y are the same for every layout, and are left out.
class byte_model {
public:
    byte_model(const csr_pattern& pattern, type_tag value)
        : rows_(pattern.rows), entries_(pattern.nnz()), index_(pattern.index().bytes),
          value_(value.bytes), round_trip_(8 * profile_of(pattern.owner()).resident_items()) {}

    /// A product this small is all launch, whatever its layout.
    [[nodiscard]] bool is_too_small() const { return csr() < 3 * launch(); }

    [[nodiscard]] std::size_t csr() const { return entries_ * (index_ + value_) + rows_ * index_; }

    [[nodiscard]] std::size_t sliced(const slice_plan& plan) const {
        const std::size_t bytes = plan.slices.bytes() + plan.steps * 4 * step_words(plan.pattern) +
                                  plan.code_words * index_ + plan.runs * plan.run * value_;
        // The slowest team waits for memory once in every four entries of a row.
        const std::size_t waits = plan.most_steps * plan.run / 4;
        return std::max(bytes, waits * round_trip_) + coo(plan.entries_left_out());
    }

    /// An element of x that no neighbour uses costs a transfer of its own, unless it is hot.
    [[nodiscard]] std::size_t hot(const hot_plan& plan) const {
        const std::size_t bytes = coo(entries_);
        return bytes - std::min(bytes, plan.entries * scattered_read);
    }

private:
    /// 32 bytes from the second-level cache, which is about twice as fast as memory.
    static constexpr std::size_t scattered_read = 16;

    [[nodiscard]] std::size_t launch() const { return 4 * round_trip_; }
    [[nodiscard]] std::size_t coo(std::size_t entries) const {
        return entries == 0 ? 0 : entries * (2 * index_ + value_) + 2 * launch();
    }

    std::size_t rows_;
    std::size_t entries_;
    std::size_t index_;
    std::size_t value_;
    std::size_t round_trip_;
};

/// Waits.
inline std::shared_ptr<sparse_storage> fastest_by_model(const csr_arrays& from) {
    const byte_model cost(from.pattern, from.values.type());
    if (!profile_of(from.pattern.owner()).has_gpu_shapes() || cost.is_too_small())
        return convert<csr_storage>(from);
    const slice_plan slices(from.pattern);
    const std::size_t least = std::min(cost.csr(), cost.sliced(slices));
    const bool is_left_out = 2 * slices.entries_left_out() > from.pattern.nnz();
    if (is_left_out || slices.has_long_codes())
        if (const row_order& order = row_order::of(from.pattern); order.gain != 0)
            return std::make_shared<sorted_storage>(from, order, fastest_by_model);
    if (is_left_out || 2 * slices.scattered_slices > slices.count) {
        const hot_plan hot(from.pattern, from.values.type());
        if (cost.hot(hot) < least) return convert<hot_storage>(from, hot);
    }
    if (least < cost.csr()) return sliced_storage::of(from, slices);
    return convert<csr_storage>(from);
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

/// Waits.
inline std::shared_ptr<sparse_storage> fastest_by_trial(const csr_arrays& from) {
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
        consider(std::make_shared<sorted_storage>(from, order, fastest_by_trial));
    if (profile_of(from.pattern.owner()).has_gpu_shapes())
        consider(sliced_storage::of(from, slice_plan(from.pattern)));
    return best;
}

} // namespace sparsecl::detail
