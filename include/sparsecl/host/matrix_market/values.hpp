// Reads the values of a Matrix Market file: single ones, and the lists that are no matrix's
// entries.
#pragma once

#include "../../core/types.hpp"
#include "header.hpp"
#include "numbers.hpp"

#include <vector>

namespace sparsecl::detail::matrix_market {

/// Counted from 0, where the file counts from `base`.
inline std::size_t take_index(line_reader& in, std::size_t count, std::string_view what,
                              std::int64_t base = 1) {
    const std::int64_t index = take_integer(in, what);
    if (index < base || static_cast<std::size_t>(index - base) >= count)
        in.refuse({what, " is ", index, ", outside ", base, " to ",
                   static_cast<std::int64_t>(count) - 1 + base});
    return static_cast<std::size_t>(index - base);
}

template <class Value>
Value take_value(line_reader& in, field kind) {
    if (kind == field::pattern) return 1;
    const auto real = take_number<real_of<Value>>(in, kind == field::integer);
    if constexpr (is_complex<Value>)
        if (kind == field::complex) return {real, take_number<real_of<Value>>(in, false)};
    return real;
}

/// A file of numbers alone, one a line.
template <class Value>
std::vector<Value> read_bare_numbers(line_reader& in) {
    std::vector<Value> values;
    while (in.find_data("%#")) {
        values.push_back(take_value<Value>(in, field::real));
        in.end_line("the number; a file without a banner has one a line");
    }
    return values;
}

/// One of the vectors that follow the entries. AmgX gives its length and then its elements, and Lis
/// an index before each element.
template <class Value>
std::vector<Value> read_appended_vector(line_reader& in, const header& h, std::size_t size,
                                        std::string_view name) {
    const auto find_line = [&](std::size_t done) {
        if (!in.find_data())
            in.refuse({"the input ends after ", done, " of the ", size, " elements of ", name});
    };
    const field kind = h.values == field::complex ? field::complex : field::real;
    std::vector<Value> values(size);
    std::vector<bool> is_given(size);
    if (!h.appends_indices) {
        find_line(0);
        if (const std::size_t length = take_count(in, join({"the length of ", name}));
            length != size)
            in.refuse({name, " has ", length, " elements, but the matrix needs ", size});
        if (in.has_word() && take_count(in, "the number of columns") != 1)
            in.refuse({name, " must have one column"});
        in.end_line("the length");
    }
    for (std::size_t n = 0; n < size; ++n) {
        find_line(n);
        const std::size_t i = h.appends_indices ? take_index(in, size, "the index") : n;
        if (is_given[i]) in.refuse({"element ", i + 1, " of ", name, " is given twice"});
        is_given[i] = true;
        values[i] = take_value<Value>(in, kind);
        in.end_line("the element");
    }
    return values;
}

} // namespace sparsecl::detail::matrix_market
