// Takes a matrix from the host arrays of another code: 1-based, by columns, as triplets, one
// triangle, or of any integer type.
#pragma once

#include "assembly.hpp"

#include <span>

namespace sparsecl {

struct compressed_options {
    /// What the offsets and the indices count from: 1 for Fortran.
    int base = 0;
    /// column_major for CSC.
    layout order = layout::row_major;
    /// Unless it is general, the arrays hold the lower or the upper triangle of a square matrix.
    symmetry mirror = symmetry::general;
};

struct triplet_options {
    /// These are as for compressed arrays.
    int base = 0;
    symmetry mirror = symmetry::general;
};

namespace detail {

template <class Array>
concept contiguous_array = requires(Array& array) {
    std::span(array);
};

template <contiguous_array Array>
using element_of = typename decltype(std::span(std::declval<Array&>()))::value_type;

template <class Array>
concept integer_array = std::integral<element_of<Array>>;

/// Throws unless the number, less `base`, is below `bound`.
template <std::integral Integer>
std::size_t rebased(Integer number, int base, std::size_t bound, std::string_view what,
                    std::size_t place) {
    const auto first = static_cast<std::size_t>(base);
    if (std::cmp_less(number, base) || static_cast<std::size_t>(number) - first >= bound)
        fail<invalid_argument>({"element ", place, " of the ", what, " is ", number,
                                ", which is not one of the ", bound, " numbers from ", base});
    return static_cast<std::size_t>(number) - first;
}

template <class Value>
Value mirror_image(Value value, symmetry mirror) {
    if constexpr (is_complex<Value>)
        if (mirror == symmetry::hermitian) return std::conj(value);
    if (mirror != symmetry::skew) return value;
    if constexpr (std::integral<Value>)
        if (value == std::numeric_limits<Value>::min())
            fail<overflow_error>(
                {"the mirror image of ", value, " does not fit in the value type"});
    return -value;
}

/// Adds the other triangle to the entries of one.
template <class Value, class Index>
void add_mirror_images(std::vector<triplet<Value, Index>>& entries, symmetry mirror) {
    const std::size_t given = entries.size();
    for (std::size_t k = 0; k < given; ++k) {
        const auto [row, column, value] = entries[k];
        if (row == column) {
            if ((mirror == symmetry::skew && value != Value{}) ||
                (mirror == symmetry::hermitian && std::imag(value) != 0))
                fail<invalid_argument>(
                    {"element ", k, " of the values lies on the diagonal, so it must be ",
                     mirror == symmetry::skew ? "zero in a skew-symmetric" : "real in a Hermitian",
                     " matrix"});
            continue;
        }
        if (entries.size() != given &&
            (row < column) == (entries.back().row < entries.back().column))
            fail<invalid_argument>(
                {"with a symmetry, the arrays must hold one triangle, but element ", k,
                 " of the indices lies in the other"});
        entries.push_back({column, row, mirror_image(value, mirror)});
    }
}

template <class Index>
void require_form(std::size_t rows, std::size_t cols, const triplet_options& options) {
    if (options.base != 0 && options.base != 1)
        fail<invalid_argument>({"the base must be 0 or 1, not ", options.base});
    if (options.mirror != symmetry::general && rows != cols)
        fail<dimension_error>({"one triangle cannot stand for a ", rows, " x ", cols,
                               " matrix, which is not square"});
    require_index_holds<Index>(rows, "rows");
    require_index_holds<Index>(cols, "columns");
}

template <class Value, class Index>
host_csr<Value, Index> assemble_mirrored(std::size_t rows, std::size_t cols,
                                         std::vector<triplet<Value, Index>> entries,
                                         symmetry mirror) {
    if (mirror == symmetry::general) return assemble_given(rows, cols, entries);
    add_mirror_images(entries, mirror);
    return assemble(rows, cols, entries);
}

/// These two check the arrays, and list their entries as they are given.
template <class Index, class Offsets, class Indices, class Values>
auto compressed_entries(std::size_t rows, std::size_t cols, const Offsets& offsets,
                        const Indices& indices, const Values& values,
                        const compressed_options& options) {
    const bool by_row = options.order == layout::row_major;
    const std::size_t lines = by_row ? rows : cols;
    const std::size_t count = std::size(values);
    require_form<Index>(rows, cols, {options.base, options.mirror});
    if (std::size(offsets) != lines + 1 || std::size(indices) != count)
        fail<dimension_error>({lines, by_row ? " rows" : " columns", " with ", count,
                               " values need ", lines + 1, " offsets and ", count, " indices, not ",
                               std::size(offsets), " and ", std::size(indices)});
    if (std::cmp_not_equal(std::data(offsets)[0], options.base) ||
        std::cmp_not_equal(std::data(offsets)[lines],
                           count + static_cast<std::size_t>(options.base)))
        fail<invalid_argument>({"with base ", options.base, ", the offsets of ", count,
                                " entries cannot go from ", std::data(offsets)[0], " to ",
                                std::data(offsets)[lines]});
    const auto offset = [&](std::size_t line) {
        return rebased(std::data(offsets)[line], options.base, count + 1, "offsets", line);
    };

    std::vector<triplet<element_of<Values>, Index>> entries(count);
    for (std::size_t line = 0; line < lines; ++line) {
        const std::size_t end = offset(line + 1);
        if (end < offset(line))
            fail<invalid_argument>({"the offsets decrease after element ", line});
        for (std::size_t k = offset(line); k < end; ++k) {
            const std::size_t other =
                rebased(std::data(indices)[k], options.base, by_row ? cols : rows, "indices", k);
            entries[k] = {static_cast<Index>(by_row ? line : other),
                          static_cast<Index>(by_row ? other : line), std::data(values)[k]};
        }
    }
    return entries;
}

template <class Index, class Rows, class Columns, class Values>
auto listed_entries(std::size_t rows, std::size_t cols, const Rows& row_indices,
                    const Columns& column_indices, const Values& values,
                    const triplet_options& options) {
    const std::size_t count = std::size(values);
    require_form<Index>(rows, cols, options);
    if (std::size(row_indices) != count || std::size(column_indices) != count)
        fail<dimension_error>({count, " values need as many row and column indices, not ",
                               std::size(row_indices), " and ", std::size(column_indices)});
    std::vector<triplet<element_of<Values>, Index>> entries(count);
    for (std::size_t k = 0; k < count; ++k) {
        const auto index = [&](const auto& all, std::size_t bound, std::string_view what) {
            return static_cast<Index>(rebased(std::data(all)[k], options.base, bound, what, k));
        };
        entries[k] = {index(row_indices, rows, "row indices"),
                      index(column_indices, cols, "column indices"), std::data(values)[k]};
    }
    return entries;
}

} // namespace detail

/// `offsets` has an element for each row, or each column, and one more. Sorts, and sums duplicates.
template <index_value Index = std::int32_t, detail::integer_array Offsets,
          detail::integer_array Indices, detail::contiguous_array Values>
auto from_compressed(std::size_t rows, std::size_t cols, const Offsets& offsets,
                     const Indices& indices, const Values& values,
                     const compressed_options& options = {}) {
    return detail::assemble_mirrored(
        rows, cols,
        detail::compressed_entries<Index>(rows, cols, offsets, indices, values, options),
        options.mirror);
}

/// Entry k lies at (row_indices[k], column_indices[k]), in any order. Sums duplicates.
template <index_value Index = std::int32_t, detail::integer_array Rows,
          detail::integer_array Columns, detail::contiguous_array Values>
auto from_triplets(std::size_t rows, std::size_t cols, const Rows& row_indices,
                   const Columns& column_indices, const Values& values,
                   const triplet_options& options = {}) {
    return detail::assemble_mirrored(
        rows, cols,
        detail::listed_entries<Index>(rows, cols, row_indices, column_indices, values, options),
        options.mirror);
}

} // namespace sparsecl
