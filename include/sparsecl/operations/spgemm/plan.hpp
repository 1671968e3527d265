// What is kept of C = A B for products of new values, without types.
#pragma once

#include "../../formats/storage.hpp"
#include "gather_map.hpp"
#include "scatter_map.hpp"
#include "symbolic.hpp"

namespace sparsecl::detail::spgemm {

class plan {
public:
    /// What a user's plan may take beyond the size of a result, for the gather map of a small
    /// product.
    static std::size_t usual_allowance(const context& ctx) {
        return std::min<std::size_t>(std::size_t{96} << 20U, ctx.device().memory_bytes / 256);
    }

    /// Waits.
    plan(const row_reader& a, const row_reader& b) : plan(a, b, usual_allowance(a.owner())) {}
    /// Without an allowance, it never has a gather map.
    plan(const row_reader& a, const row_reader& b, std::optional<std::size_t> allowance)
        : plan(a, b, {a, b, a.values.type()}, allowance) {}

    [[nodiscard]] const csr_pattern& pattern() const { return c_; }
    [[nodiscard]] std::size_t bytes() const;

    /// `values` is apart from the operands'.
    void multiply(const row_reader& a, const row_reader& b, const buffer& values) const;

    [[nodiscard]] csr_arrays multiply(const row_reader& a, const row_reader& b) const;

    void multiply(const row_reader& a, const row_reader& b, sparse_storage& c) const;

private:
    static row_list snug_copy(const row_list& list);

    plan(const row_reader& a, const row_reader& b, const symbolic_phase& symbolic,
         std::optional<std::size_t> allowance);

    /// The operands' patterns, in their own formats.
    row_reader a_;
    row_reader b_;
    csr_pattern c_;
    /// For operands whose values are in CSR order. For others, all rows are then tasks.
    std::optional<gather_map> gather_map_;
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
