// Which elements of its result an operation may write.
#pragma once

#include "operand.hpp"

namespace sparsecl {
namespace detail {

struct mask_data {
    /// None allows everything.
    std::optional<operand> source;
    bool is_complemented = false;

    void require_fit(const context& ctx, std::size_t size) const {
        if (!source) return;
        require_same_context(source->ctx, ctx);
        if (source->size != size)
            fail<dimension_error>(
                {"the mask has ", source->size, " elements, and the result ", size});
    }

    /// A list of indices of that type, outside which nothing is allowed. Else null.
    [[nodiscard]] const entry_list* bounds(type_tag index) const {
        const entry_list* list = source && !is_complemented ? source->short_list() : nullptr;
        return list != nullptr && list->indices.type() == index ? list : nullptr;
    }

    void declare(operator_writer& writer) const {
        if (!source) return;
        writer.declare("mask", source->type());
        writer.pass("MASK_FILL", source->fill);
        writer.define("IS_COMPLEMENTED", is_complemented ? 1 : 0);
    }

    [[nodiscard]] std::optional<bound_operand> along(const domain& walked) const {
        if (!source) return {};
        return source->along(walked);
    }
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
