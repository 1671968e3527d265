// A matrix times a vector over a semiring, without types: by pulling or by pushing (Beamer,
// Asanovic and Patterson, "Direction-optimizing breadth-first search", 2012).
#pragma once

#include "mask.hpp"
#include "oriented.hpp"

namespace sparsecl {

/// Pulling goes through the row of each element of the result. Pushing goes through the row of each
/// entry of the vector, and sorts the products.
enum class direction { automatic, push, pull };

namespace detail {

/// The rows of `a` belong to the elements of the result.
class vector_product {
public:
    vector_product(const semiring& ring, bool x_goes_first, oriented a, operand x, mask_data mask);

    void pull(const strided& y) const;

    /// For a sparse x. May wait.
    [[nodiscard]] sparse_data result(direction way) const;

private:
    [[nodiscard]] type_tag index() const { return a_.stored->pattern.index(); }
    [[nodiscard]] number identity() const { return identity_of(ring_->add, x_.type()); }

    /// Beyond this many products, sorting them takes longer than pulling.
    [[nodiscard]] std::size_t most_pushed() const;

    void pull_all_rows(const product& operands) const;

    [[nodiscard]] std::size_t lanes_per_row(const pattern_outline& pattern) const;

    void pull_wanted_rows(product operands) const;

    /// Unless there are more than `most` products. Waits.
    [[nodiscard]] std::optional<sparse_data> push(std::size_t most) const;

    const semiring* ring_;
    oriented a_;
    operand x_;
    mask_data mask_;
    bool reads_values_;
    bool reads_x_;
    std::shared_ptr<const operator_writer> writer_;
};

} // namespace detail
} // namespace sparsecl

#ifndef SPARSECL_COMPILED
#include "vector_product.ipp"
#endif
