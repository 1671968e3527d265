// The row indices and the product that COO, HYB and the optimised layouts share.
#pragma once

#include "csr_pattern.hpp"
#include "product.hpp"

namespace sparsecl::detail {

std::size_t hot_capacity(const device_tuning& tuning, type_tag value);

/// Its owner keeps the columns and values, which may follow others in their buffers.
class coo_part {
public:
    coo_part() = default;
    /// `starts` has where the columns and the values start, both multiples of 4.
    coo_part(const buffer& offsets, std::size_t entries, type_tag value, size_pair starts = {});
    /// The same with the row of each entry at hand.
    coo_part(const buffer& offsets, buffer rows, type_tag value, size_pair starts = {});

    /// All of a matrix. It keeps no row offsets, and lists the `rows` unless they are given. Waits.
    static coo_part whole(const pattern_outline& pattern, type_tag value, const buffer& rows = {});

    [[nodiscard]] bool is_empty() const { return rows_.size() == 0; }
    [[nodiscard]] std::size_t entries() const { return rows_.size(); }
    [[nodiscard]] const buffer& rows() const { return rows_; }
    [[nodiscard]] std::size_t bytes() const { return rows_.bytes() + carries_.bytes(); }

    /// `hot`, unless empty, has the elements of x that columns past the last stand for.
    void multiply(const buffer& columns, const buffer& values, const product& operands,
                  const buffer& hot = {}) const;
    /// y += alpha A x
    void add_product(const buffer& columns, const buffer& values, const product& operands) const;

    /// For a part that holds the last entries of the rows of `whole`: copies its columns or values
    /// from those of `whole`, or back.
    void copy_tails(const pattern_outline& whole, const buffer& all, const buffer& own,
                    std::size_t start, bool back = false) const;

    buffer row_offsets;

private:
    static constexpr std::size_t widest_pack = 8;

    [[nodiscard]] std::size_t spans() const { return divide_up(entries(), span_); }

    void store_rows(const buffer& columns, const buffer& values, const product& operands,
                    const buffer& hot) const;

    buffer rows_;
    buffer carries_;
    size_pair starts_{};
    std::size_t span_ = 0;
    std::size_t pack_size_ = 4;
    bool has_long_rows_ = false;
    bool has_every_row_ = false;
};

} // namespace sparsecl::detail

#ifndef SPARSECL_COMPILED
#include "coo_part.ipp"
#endif
