// A matrix in each of cuSPARSE's formats, converted on the host.
#pragma once

#include "cusparse_handle.hpp"

#include <algorithm>

namespace bench::cuda {

using indices = std::vector<std::int32_t>;

template <class Value>
struct matrix {
    matrix(const indices& first, const indices& second, const std::vector<Value>& entries)
        : rows(first), columns(second), values(entries) {}

    template <class Setting>
    void set(cusparseSpMatAttribute_t attribute, Setting setting) const {
        check(cusparseSpMatSetAttribute(description.get(), attribute, &setting, sizeof(setting)));
    }

    device_array<std::int32_t> rows;
    device_array<std::int32_t> columns;
    device_array<Value> values;
    std::shared_ptr<cusparseSpMatDescr> description;
};

template <class Value>
matrix<Value> in_csr(const problem<Value>& given) {
    matrix a(given.row_offsets, given.columns, given.values);
    a.description =
        owned(cusparseCreateCsr, cusparseDestroySpMat, given.rows, given.cols, given.values.size(),
              a.rows.get(), a.columns.get(), a.values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
              CUSPARSE_INDEX_BASE_ZERO, type_of<Value>);
    return a;
}

template <class Value>
matrix<Value> in_coo(const problem<Value>& given) {
    indices rows(given.values.size());
    for (std::size_t i = 0; i < given.rows; ++i)
        std::fill(rows.data() + given.begin(i), rows.data() + given.begin(i + 1),
                  static_cast<std::int32_t>(i));
    matrix a(rows, given.columns, given.values);
    a.description = owned(cusparseCreateCoo, cusparseDestroySpMat, given.rows, given.cols,
                          rows.size(), a.rows.get(), a.columns.get(), a.values.get(),
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type_of<Value>);
    return a;
}

template <class Value>
matrix<Value> in_sell(const problem<Value>& given, std::size_t height) {
    indices offsets{0};
    for (std::size_t top = 0; top < given.rows; top += height) {
        std::size_t width = 0;
        for (std::size_t i = top; i < std::min(top + height, given.rows); ++i)
            width = std::max(width, given.length(i));
        if (static_cast<std::size_t>(offsets.back()) + width * height > 8 * given.values.size())
            throw refusal("SELL would be nearly all padding");
        offsets.push_back(offsets.back() + static_cast<std::int32_t>(width * height));
    }
    indices columns(static_cast<std::size_t>(offsets.back()), -1);
    std::vector<Value> values(columns.size());
    for_each_row(given.rows, [&](std::size_t i) {
        std::size_t slot = static_cast<std::size_t>(offsets[i / height]) + i % height;
        for (std::size_t k = given.begin(i); k < given.begin(i + 1); ++k, slot += height) {
            columns[slot] = given.columns[k];
            values[slot] = given.values[k];
        }
    });
    matrix a(offsets, columns, values);
    a.description = owned(cusparseCreateSlicedEll, cusparseDestroySpMat, given.rows, given.cols,
                          given.values.size(), values.size(), height, a.rows.get(), a.columns.get(),
                          a.values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, type_of<Value>);
    return a;
}

/// For a matrix of full cells.
template <class Value>
matrix<Value> in_bsr(const problem<Value>& given, std::size_t side, cusparseOrder_t order) {
    indices offsets{0};
    indices columns;
    std::vector<Value> values(given.values.size());
    for (std::size_t top = 0; top < given.rows; top += side) {
        for (std::size_t k = 0; k < given.begin(top + 1) - given.begin(top); k += side) {
            Value* const cell = values.data() + columns.size() * side * side;
            for (std::size_t i = 0; i < side; ++i)
                for (std::size_t j = 0; j < side; ++j)
                    cell[order == CUSPARSE_ORDER_ROW ? i * side + j : j * side + i] =
                        given.values[given.begin(top + i) + k + j];
            columns.push_back(given.columns[given.begin(top) + k] /
                              static_cast<std::int32_t>(side));
        }
        offsets.push_back(static_cast<std::int32_t>(columns.size()));
    }
    matrix a(offsets, columns, values);
    a.description = owned(cusparseCreateBsr, cusparseDestroySpMat, given.rows / side,
                          given.cols / side, columns.size(), side, side, a.rows.get(),
                          a.columns.get(), a.values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, type_of<Value>, order);
    return a;
}

} // namespace bench::cuda
