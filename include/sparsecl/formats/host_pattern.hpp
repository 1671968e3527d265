// The index arrays of a CSR matrix in host memory, without their type, on their way to the device.
#pragma once

#include "storage.hpp"

#include <span>

namespace sparsecl::detail {

/// A view of arrays that are valid and in stored form, and have to outlive it.
class host_pattern {
public:
    template <class Index>
    host_pattern(std::size_t row_count, std::size_t col_count, std::span<const Index> row_offsets,
                 std::span<const Index> columns)
        : rows(row_count), cols(col_count), index_(tag_of<Index>), row_offsets_(row_offsets.data()),
          columns_(columns.data()) {}

    template <class Value, class Index>
    explicit host_pattern(const host_csr<Value, Index>& a)
        : host_pattern(a.rows, a.cols, std::span(a.row_offsets), std::span(a.columns)) {}

    std::size_t rows;
    std::size_t cols;

    [[nodiscard]] std::size_t row_start(std::size_t row) const {
        return static_cast<std::size_t>(index_.bytes == 4
                                            ? static_cast<const std::int32_t*>(row_offsets_)[row]
                                            : static_cast<const std::int64_t*>(row_offsets_)[row]);
    }
    [[nodiscard]] std::size_t nnz() const { return row_start(rows); }

    /// The length of the longest row, if the rows are so few that a launch and a wait would cost
    /// more than this look. Else 0.
    [[nodiscard]] std::size_t longest_row_if_few() const {
        constexpr std::size_t few = 16'384;
        if (rows >= few) return 0;
        std::size_t longest = 0;
        for (std::size_t i = 0; i < rows; ++i)
            longest = std::max(longest, row_start(i + 1) - row_start(i));
        return longest;
    }

    /// Waits.
    [[nodiscard]] csr_pattern uploaded(const context& ctx) const {
        csr_pattern pattern{rows, cols, buffer::from_host(ctx, index_, rows + 1, row_offsets_),
                            buffer::from_host(ctx, index_, nnz(), columns_)};
        pattern.record().longest = longest_row_if_few();
        return pattern;
    }

    /// With a value of that type for each entry. Waits.
    [[nodiscard]] csr_arrays uploaded(const context& ctx, type_tag type, const void* values) const {
        return {uploaded(ctx), buffer::from_host(ctx, type, nnz(), values)};
    }

private:
    type_tag index_;
    const void* row_offsets_;
    const void* columns_;
};

} // namespace sparsecl::detail
