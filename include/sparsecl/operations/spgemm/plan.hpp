// What is kept of C = A B for products of new values, without types.
#pragma once

#include "../../formats/storage.hpp"
#include "scatter_map.hpp"
#include "symbolic.hpp"

namespace sparsecl::detail::spgemm {

class plan {
public:
    /// Waits.
    plan(const row_reader& a, const row_reader& b) : plan(a, b, {a, b, a.values.type()}) {}

    [[nodiscard]] const csr_pattern& pattern() const { return c_; }
    [[nodiscard]] std::size_t bytes() const;

    /// `values` is apart from the operands'.
    void multiply(const row_reader& a, const row_reader& b, const buffer& values) const;

    [[nodiscard]] csr_arrays multiply(const row_reader& a, const row_reader& b) const;

    void multiply(const row_reader& a, const row_reader& b, sparse_storage& c) const;

private:
    static row_list snug_copy(const row_list& list);

    plan(const row_reader& a, const row_reader& b, const symbolic_phase& symbolic);

    /// The operands' patterns, in their own formats.
    row_reader a_;
    row_reader b_;
    csr_pattern c_;
    /// For the merged rows.
    buffer codes_;
    /// For the others. A scatter map replaces the local tasks.
    tasks work_;
    std::optional<scatter_map> scatter_map_;
};

} // namespace sparsecl::detail::spgemm

#ifndef SPARSECL_COMPILED
#include "plan.ipp"
#endif
