// Chooses among CSR, slices and hot columns: by a model of the bytes they move, or by timing them.
#pragma once

#include "../formats/storage.hpp"
#include "hot_layout.hpp"
#include "slice_plan.hpp"

namespace sparsecl::detail {

/// The cost of a product in bytes. Waits and launches count as the bytes that could have been moved
/// meanwhile. x and y are the same for every layout, and are left out.
class byte_model {
public:
    byte_model(const csr_pattern& pattern, type_tag value)
        : rows_(pattern.rows), entries_(pattern.nnz()), index_(pattern.index().bytes),
          value_(value.bytes), round_trip_(8 * tuning_of(pattern.owner()).resident_items()) {}

    /// A product this small is all launch, whatever its layout.
    [[nodiscard]] bool is_too_small() const;

    [[nodiscard]] std::size_t csr() const { return entries_ * (index_ + value_) + rows_ * index_; }

    [[nodiscard]] std::size_t sliced(const slice_plan& plan) const;

    /// An element of x that no neighbour uses costs a transfer of its own, unless it is hot.
    [[nodiscard]] std::size_t hot(const hot_plan& plan) const;

private:
    /// 32 bytes from the second-level cache, which is about twice as fast as memory.
    static constexpr std::size_t scattered_read = 16;

    [[nodiscard]] std::size_t launch() const { return 4 * round_trip_; }
    [[nodiscard]] std::size_t coo(std::size_t entries) const;

    std::size_t rows_;
    std::size_t entries_;
    std::size_t index_;
    std::size_t value_;
    std::size_t round_trip_;
};

/// Waits.
std::shared_ptr<sparse_storage> fastest_by_model(const csr_arrays& from);

/// A matrix in its fastest layout.
using layout_ptr = std::shared_ptr<const sparse_storage>;

/// Keeps the layout of `earlier`, which is for the same pattern, unless that is null or has another
/// value type. May wait.
layout_ptr fastest_like(const layout_ptr& earlier, const csr_arrays& from);

/// Waits.
std::shared_ptr<sparse_storage> fastest_by_trial(const csr_arrays& from);

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "choice.ipp"
#endif
