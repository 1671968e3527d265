// Which elements of its result an operation may write.
#pragma once

#include "operand.hpp"
#include "operator_writer.hpp"

namespace sparsecl {
namespace detail {

struct mask_data {
    /// None allows everything.
    std::optional<operand> source;
    bool is_complemented = false;

    void require_fit(const context& ctx, std::size_t size) const;

    /// A list of indices of that type, outside which nothing is allowed. Else null.
    [[nodiscard]] const entry_list* bounds(type_tag index) const;

    void declare(operator_writer& writer) const;

    [[nodiscard]] std::optional<bound_operand> along(const domain& walked) const;
};

} // namespace detail

/// Allows the entries of a sparse vector, or the elements of a dense one that are not zero, of any
/// type. Like a view, it keeps the vector's memory alive and shows its current values.
class vector_mask {
public:
    /// Allows everything.
    vector_mask() = default;
    template <detail::either_vector X>
    // NOLINTNEXTLINE(google-explicit-constructor)
    vector_mask(const X& x) : inside_{detail::operand_of(x).without_zeros()} {}

private:
    friend detail::access;
    detail::mask_data inside_;
};

/// Allows what `x` as a mask does not.
template <detail::either_vector X>
[[nodiscard]] vector_mask complement(const X& x) {
    vector_mask mask(x);
    detail::access::inside(mask).is_complemented = true;
    return mask;
}

} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "mask.ipp"
#endif
