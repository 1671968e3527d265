// A sparse matrix on the device as an ELL part and a COO part.
#pragma once

#include "coo_part.hpp"
#include "ell_part.hpp"
#include "matrix_base.hpp"

namespace sparsecl {
namespace detail {

/// The largest width that more than half of the rows fill. Beyond it, COO moves fewer bytes. Waits.
inline std::size_t common_width(const csr_pattern& pattern) {
    const std::vector<std::uint32_t> counts = histogram(row_lengths(pattern), pattern.rows);
    std::size_t width = 0;
    for (std::size_t shorter = counts[0]; 2 * shorter < pattern.rows && width + 1 < counts.size();)
        shorter += counts[++width];
    return width;
}

/// The COO part's columns and values follow the ELL part's in the same buffers.
class hyb_storage final : public sparse_storage {
public:
    hyb_storage(const csr_pattern& from, type_tag value, std::optional<std::size_t> width = {})
        : sparse_storage(from),
          head(from.rows, width ? std::min(*width, longest_row(from)) : common_width(from)) {
        if (width) require_little_padding("an ELL part this wide", head.slots(), from.nnz());
        const buffer offsets = row_lengths(from, head.width).clone();
        tail_ = coo_part(offsets, scan_to_total(offsets), value, {tail_start(), tail_start()});
        columns_ = buffer::allocate(from.owner(), from.index(), tail_start() + tail_.entries());
        allocate_values(value, columns_.size());
        if (head.width != 0) reader().store_columns();
        tail_.copy_tails(from, from.columns, columns_, tail_start());
    }

    [[nodiscard]] row_reader reader() const override {
        return head.reader(pattern, columns_, values, tail_.row_offsets);
    }
    [[nodiscard]] footprint bytes() const override {
        return {columns_.bytes() + values.bytes() + tail_.bytes(), tail_.row_offsets.bytes()};
    }
    [[nodiscard]] std::shared_ptr<sparse_storage> clone() const override {
        return std::make_shared<hyb_storage>(*this);
    }
    [[nodiscard]] std::shared_ptr<sparse_storage>
    without_entries(const csr_pattern& empty) const override {
        return std::make_shared<hyb_storage>(empty, values.type());
    }

    ell_part head;

private:
    std::size_t enqueue(const product& operands, const product_dots* dots) const override {
        if (tail_.is_empty()) return head.multiply(columns_, values, operands, dots);
        head.multiply(columns_, values, operands, nullptr);
        tail_.add_product(columns_, values, operands);
        return dots_in_own_pass(operands, dots);
    }

    void store(const buffer& by_row) override {
        if (head.width != 0) reader().store_values(by_row);
        tail_.copy_tails(pattern, by_row, values, tail_start());
    }

    [[nodiscard]] std::size_t tail_start() const { return round_up(head.slots(), 4); }

    coo_part tail_;
    buffer columns_;
};

} // namespace detail

/// The first width() entries of each row in ELL, and the rest in COO.
template <numeric_value Value, index_value Index = std::int32_t>
class hyb_matrix
    : public detail::matrix_base<hyb_matrix<Value, Index>, detail::hyb_storage, Value, Index> {
    using base = typename hyb_matrix::matrix_base;

public:
    /// The width comes from the lengths of the rows unless it is given, and is at most the longest
    /// row's. Waits.
    template <detail::source_of<Value, Index> A>
    explicit hyb_matrix(const A& a, std::optional<std::size_t> width = {})
        : base(detail::convert<detail::hyb_storage>(detail::arrays_of<Index>(a), width)) {}

    [[nodiscard]] std::size_t width() const { return detail::storage_of(*this).head.width; }

private:
    friend detail::access;
    explicit hyb_matrix(std::shared_ptr<detail::hyb_storage> inside) : base(std::move(inside)) {}
};

template <detail::any_matrix A>
hyb_matrix(const A&, std::optional<std::size_t> = {})
    -> hyb_matrix<detail::value_of<A>, detail::index_of<A>>;

} // namespace sparsecl
