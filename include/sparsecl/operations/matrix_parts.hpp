// Steps on a matrix that may be spread over processes. On a single one, most do nothing. On several
// they are collective, and wait.
#pragma once

#include "../formats/csr_matrix.hpp"
#include "../primitives/lists.hpp"
#include "index_space.hpp"
#include "transposed.hpp"

namespace sparsecl::detail {

/// Of the processes' own rows.
inline std::size_t total_entries(const csr_pattern& a) {
    const index_space rows = row_space(a);
    if (!rows.map) return a.nnz();
    const std::int64_t own =
        index_at(a.row_offsets, rows.below() + rows.own()) - index_at(a.row_offsets, rows.below());
    return static_cast<std::size_t>(sum_over(rows.ranks(), static_cast<double>(own)));
}

inline bool has_rows_longer_than(const csr_pattern& a, std::size_t length) {
    return holds_anywhere(row_space(a).ranks(), cached_longest_row(a) > length);
}

/// A spread matrix under other partitions: its rows go to their owners in `wanted`, and its columns
/// get the owners of `columns`. It stays as it is if it has both already.
inline csr_arrays handed_over(const csr_arrays& a, const map_ptr& wanted, const map_ptr& columns) {
    const pattern_record& now = a.pattern.record();
    const bool stays =
        wanted->has_owners_of(*now.row_map) && columns->has_owners_of(*now.column_map);
    return stays ? a : wanted->rows_of(a.pattern, columns)(a);
}

/// A square matrix on the own rows and so many layers of their neighbours, with one map for its
/// rows and its columns. So it has each entry of an own row, and each entry of an own column.
inline csr_arrays overlapped(const csr_arrays& a, std::size_t layers = 1, std::size_t block = 1) {
    const map_ptr& rows = a.pattern.record().row_map;
    if (!rows || (rows == a.pattern.record().column_map && layers == 1 && block == 1)) return a;
    return rows->neighbourhood(a.pattern, layers, block)->square_of(a.pattern)(a);
}

/// For an A that need not be overlapped.
inline csr_arrays spread_transpose(const csr_arrays& a, bool conjugated) {
    const pattern_record& maps = a.pattern.record();
    const csr_arrays whole_columns =
        maps.row_map
            ? maps.row_map->rows_touching(a.pattern)->rows_of(a.pattern, maps.column_map)(a)
            : a;
    return transpose(whole_columns, transposed_pattern_of(whole_columns.pattern), conjugated);
}

inline csr_arrays spread_adjoint(const csr_arrays& a) {
    return spread_transpose(a, a.values.type().is_complex());
}

/// The values of a process's own rows in the pattern of an earlier part, which may be overlapped,
/// and which has the plans. Throws unless they have the same entries.
inline csr_arrays in_pattern(const csr_pattern& earlier, const csr_arrays& given) {
    if (earlier.is_same_as(given.pattern)) return given;
    const pattern_record& old = earlier.record();
    const pattern_record& next = given.pattern.record();
    if (!old.row_map || !next.row_map || !old.row_map->has_owners_of(*next.row_map) ||
        !old.column_map->has_owners_of(*next.column_map))
        fail<invalid_argument>({"new values need the same partitions as before"});
    const bool is_square = old.row_map == old.column_map;
    const csr_arrays found = is_square ? old.row_map->square_of(given.pattern)(given) : given;
    if (total_entries(earlier) != total_entries(given.pattern) ||
        !old.column_map->has_ghosts_of(*found.pattern.record().column_map) ||
        !are_equal(earlier, found.pattern))
        fail<invalid_argument>({"new values need the same pattern as before"});
    return {earlier, found.values};
}

/// Whether either is a part of a matrix on several processes.
template <class Pattern>
bool is_either_spread(const Pattern& a, const pattern_handle& b) {
    return a.record().row_map || b.record().row_map;
}

inline std::shared_ptr<const sparse_storage> in_csr(const csr_arrays& a) {
    return new_shared<const csr_storage>(a);
}

/// `make` gives the local block its layout.
inline split_matrix split_for_products(const csr_arrays& a, const layout_maker& make = in_csr) {
    if (const map_ptr& rows = a.pattern.record().row_map) return rows->split(a, make);
    const std::shared_ptr<const sparse_storage> all = make(a);
    return {all, all};
}

} // namespace sparsecl::detail
