// Reads the host arrays of COO, ELL, HYB, MCSR and BSR, and checks them.
#pragma once

#include "assembly.hpp"

namespace sparsecl::detail {

/// Collects the entries of one or more parts of a matrix, in any order.
template <class Value, class Index>
class format_arrays {
public:
    using indices = std::span<const Index>;
    using numbers = std::span<const Value>;

    format_arrays(std::size_t rows, std::size_t cols) : rows_(rows), cols_(cols) {
        require_index_holds<Index>(rows, "rows");
        require_index_holds<Index>(cols, "columns");
    }

    format_arrays& add_coo(indices rows, indices columns, numbers values) {
        if (rows.size() != values.size() || columns.size() != values.size())
            fail<dimension_error>({values.size(),
                                   " values need as many row and column indices, not ", rows.size(),
                                   " and ", columns.size()});
        for (std::size_t k = 0; k < values.size(); ++k) {
            require_below(rows_, rows, k, "row");
            require_below(cols_, columns, k, "column");
            entries_.push_back({rows[k], columns[k], values[k]});
        }
        return *this;
    }

    /// Column-major, and padded with column -1.
    format_arrays& add_ell(std::size_t width, indices columns, numbers values) {
        const std::size_t slots = saturating_product(rows_, width);
        if (columns.size() != slots || values.size() != slots)
            fail<dimension_error>({rows_, " rows of width ", width, " need ", slots,
                                   " columns and values, not ", columns.size(), " and ",
                                   values.size()});
        for (std::size_t k = 0; k < slots; ++k) {
            if (columns[k] == -1) continue;
            require_below(cols_, columns, k, "column");
            entries_.push_back({static_cast<Index>(k % rows_), columns[k], values[k]});
        }
        return *this;
    }

    format_arrays& add_mcsr(numbers diagonal, indices row_offsets, indices columns,
                            numbers values) {
        if (diagonal.size() != rows_)
            fail<dimension_error>(
                {rows_, " rows need as many diagonal values, not ", diagonal.size()});
        validate_csr(rows_, cols_, row_offsets, columns, values.size());
        for (std::size_t i = 0, k = 0; i < rows_; ++i) {
            const auto row = static_cast<Index>(i);
            entries_.push_back({row, row, diagonal[i]});
            for (; k < static_cast<std::size_t>(row_offsets[i + 1]); ++k) {
                if (columns[k] == row) fail_diagonal_among_others(i);
                entries_.push_back({row, columns[k], values[k]});
            }
        }
        return *this;
    }

    /// The values come cell by cell. Those past the matrix's edge are left out.
    format_arrays& add_bsr(std::size_t side, indices offsets, indices columns, numbers values,
                           layout order) {
        require_block_size(side);
        if (values.size() != saturating_product(columns.size(), side * side))
            fail<dimension_error>({columns.size(), " cells of ", side, " x ", side, " cannot hold ",
                                   values.size(), " values"});
        const std::size_t cell_rows = divide_up(rows_, side);
        check_cells([&] {
            validate_csr(cell_rows, divide_up(cols_, side), offsets, columns, columns.size());
        });
        const bool by_row = order == layout::row_major;
        for (std::size_t cell_row = 0, k = 0; cell_row < cell_rows; ++cell_row)
            for (; k < static_cast<std::size_t>(offsets[cell_row + 1]) * side * side; ++k) {
                const std::size_t line = k / side % side;
                const auto cell_column = static_cast<std::size_t>(columns[k / side / side]);
                const std::size_t i = cell_row * side + (by_row ? line : k % side);
                const std::size_t j = cell_column * side + (by_row ? k % side : line);
                if (i < rows_ && j < cols_)
                    entries_.push_back({static_cast<Index>(i), static_cast<Index>(j), values[k]});
            }
        return *this;
    }

    /// Sorts, and sums duplicates.
    [[nodiscard]] host_csr<Value, Index> assembled() const {
        return assemble(rows_, cols_, entries_);
    }

private:
    static void require_below(std::size_t bound, indices list, std::size_t k,
                              std::string_view what) {
        if (static_cast<std::size_t>(list[k]) >= bound)
            fail<invalid_argument>({"element ", k, " of the ", what, " indices is ", list[k],
                                    ", outside a matrix of ", bound, " ", what, "s"});
    }

    std::size_t rows_;
    std::size_t cols_;
    std::vector<triplet<Value, Index>> entries_;
};

} // namespace sparsecl::detail
