// Matrices in host memory: plain arrays that files, generators and devices exchange.
#pragma once

#include "../core/types.hpp"

#include <vector>

namespace sparsecl {

/// Compressed sparse rows, numbered from 0. Row i holds the entries from row_offsets[i] up to
/// row_offsets[i + 1].
template <numeric_value Value, index_value Index = std::int32_t>
struct host_csr {
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::vector<Index> row_offsets = std::vector<Index>(1);
    std::vector<Index> columns;
    std::vector<Value> values;
    /// If from_compressed() had to sort or sum the entries: where each one that it was given went.
    /// A csr_matrix keeps that for set_values().
    std::vector<Index> given_places{};

    [[nodiscard]] std::size_t nnz() const { return values.size(); }
    bool operator==(const host_csr& other) const {
        return rows == other.rows && cols == other.cols && row_offsets == other.row_offsets &&
               columns == other.columns && values == other.values;
    }
};

enum class layout { row_major, column_major };

/// What a(j, i) is where only a(i, j) is given: nothing, the same, its negative or its conjugate.
enum class symmetry { general, symmetric, skew, hermitian };

/// A dense matrix without gaps between its rows or columns.
template <numeric_value Value>
struct host_dense {
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::vector<Value> values;
    layout order = layout::row_major;

    Value& operator()(std::size_t i, std::size_t j) { return values[position(i, j)]; }
    const Value& operator()(std::size_t i, std::size_t j) const { return values[position(i, j)]; }

private:
    [[nodiscard]] std::size_t position(std::size_t i, std::size_t j) const {
        return order == layout::row_major ? i * cols + j : j * rows + i;
    }
};

} // namespace sparsecl
