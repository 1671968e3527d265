// The index arrays of COO whose most used columns are read from a small copy of x in local memory.
#pragma once

#include "../formats/coo_part.hpp"
#include "../primitives/lists.hpp"

namespace sparsecl::detail {

/// Counts the uses of each column in a sample of the entries.
struct hot_plan {
    /// Waits.
    hot_plan(const csr_pattern& from, type_tag value);

    buffer uses;
    cl_uint least_uses = histogram_bins;
    /// About how many entries gain from it.
    std::size_t entries = 0;
};

class hot_layout {
public:
    /// Waits.
    hot_layout(const csr_pattern& from, type_tag value, const hot_plan& plan);

    [[nodiscard]] std::size_t hot_count() const { return hot_columns_.size(); }
    [[nodiscard]] std::size_t bytes() const;

    /// `values` are in CSR order.
    void multiply(const buffer& values, const product& operands) const;

private:
    coo_part entries_;
    buffer columns_;
    buffer hot_columns_;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "hot_layout.ipp"
#endif
