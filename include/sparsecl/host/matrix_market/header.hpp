// Reads the banner and the size line of a Matrix Market file, and checks what they promise.
#pragma once

#include "../host_matrix.hpp"
#include "lines.hpp"

namespace sparsecl::detail::matrix_market {

enum class field { real, integer, complex, pattern };

struct header {
    bool is_vector = false;
    bool is_array = false;
    field values = field::real;
    symmetry mirror = symmetry::general;
    std::size_t rows = 0;
    std::size_t cols = 1;
    /// The lines of data that follow.
    std::size_t entries = 0;
    std::size_t size_line = 0;
    /// Whether the input is known to be long enough for them.
    bool is_backed = false;
    /// The file has no banner, and is a column of numbers of unknown length.
    bool is_bare = false;
    /// What the entries' indices count from.
    std::int64_t base = 1;
    /// Whether a right side and a solution follow the entries, and have an index on each line.
    bool appends_b = false;
    bool appends_x = false;
    bool appends_indices = false;
};

std::size_t take_count(line_reader& in, std::string_view what);

header read_header(line_reader& in);

} // namespace sparsecl::detail::matrix_market

#ifndef SPARSECL_COMPILED
#include "header.ipp"
#endif
