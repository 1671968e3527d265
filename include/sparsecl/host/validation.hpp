// Checks arrays that users hand in before anything indexes with them.
#pragma once

#include "../core/error.hpp"
#include "../core/text.hpp"
#include "../core/types.hpp"

#include <limits>
#include <span>

namespace sparsecl::detail {

template <index_value Index>
inline constexpr auto largest_index = static_cast<std::size_t>(std::numeric_limits<Index>::max());

template <index_value Index>
inline constexpr std::string_view
    index_limit_advice = sizeof(Index) == 4 ? "32-bit indices hold; use 64-bit indices"
                                            : "64-bit indices hold";

template <index_value Index>
void require_index_holds(std::size_t count, std::string_view what) {
    if (count > largest_index<Index>)
        fail<overflow_error>({count, " ", what, " are more than ", index_limit_advice<Index>});
}

inline void require_index_holds(type_tag index, std::size_t count, std::string_view what) {
    if (index.bytes == 4) return require_index_holds<std::int32_t>(count, what);
    require_index_holds<std::int64_t>(count, what);
}

/// a * b, or the largest size if that overflows, which every limit then refuses.
constexpr std::size_t saturating_product(std::size_t a, std::size_t b) {
    constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
    return b != 0 && a > most / b ? most : a * b;
}

inline void validate_dense(std::size_t rows, std::size_t cols, std::size_t values) {
    if (saturating_product(rows, cols) != values)
        fail<dimension_error>(
            {"a dense ", rows, " x ", cols, " matrix cannot hold ", values, " values"});
}

inline void require_block_size(std::size_t side) {
    constexpr std::size_t largest = 256;
    if (side == 0 || side > largest)
        fail<invalid_argument>({"the block size must be 1 to ", largest, ", not ", side});
}

/// Runs a check of CSR arrays on BSR's pattern of cells, so that its errors say what they count.
template <class Check>
void check_cells(Check check) {
    constexpr std::string_view start = "counted in cells, ";
    try {
        check();
    } catch (const dimension_error& failure) {
        fail<dimension_error>({start, failure.what()});
    } catch (const invalid_argument& failure) {
        fail<invalid_argument>({start, failure.what()});
    }
}

[[noreturn]] inline void fail_diagonal_among_others(std::size_t row) {
    fail<invalid_argument>(
        {"row ", row, " has its diagonal entry among the others, but MCSR keeps that apart"});
}

/// Throws unless the arrays are CSR. Returns whether each row's columns also strictly increase.
template <index_value Index>
bool validate_csr(std::size_t rows, std::size_t cols, std::span<const Index> row_offsets,
                  std::span<const Index> columns, std::size_t values) {
    require_index_holds<Index>(rows, "rows");
    require_index_holds<Index>(cols, "columns");
    if (row_offsets.size() != rows + 1)
        fail<dimension_error>(
            {rows, " rows need ", rows + 1, " row offsets, not ", row_offsets.size()});
    if (columns.size() != values)
        fail<dimension_error>({"there are ", columns.size(), " columns but ", values, " values"});
    if (row_offsets[0] != 0)
        fail<invalid_argument>({"row offsets must start at 0, not ", row_offsets[0]});
    for (std::size_t i = 0; i < rows; ++i)
        if (row_offsets[i + 1] < row_offsets[i])
            fail<invalid_argument>({"row offsets decrease at row ", i, ": ", row_offsets[i],
                                    " then ", row_offsets[i + 1]});
    if (static_cast<std::size_t>(row_offsets[rows]) != values)
        fail<invalid_argument>(
            {"row offsets end at ", row_offsets[rows], " but there are ", values, " entries"});

    bool increasing = true;
    for (std::size_t i = 0, k = 0; i < rows; ++i) {
        for (Index previous = -1; k < static_cast<std::size_t>(row_offsets[i + 1]); ++k) {
            if (static_cast<std::size_t>(columns[k]) >= cols)
                fail<invalid_argument>({"row ", i, " has column ", columns[k],
                                        ", outside a matrix of ", cols, " columns"});
            increasing = increasing && columns[k] > previous;
            previous = columns[k];
        }
    }
    return increasing;
}

} // namespace sparsecl::detail
