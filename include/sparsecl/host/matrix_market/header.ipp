// The bodies of header.hpp.
#pragma once

#include "header.hpp"

#include "../validation.hpp"
#include "numbers.hpp"

namespace sparsecl::detail::matrix_market {

/// The position of the banner's next word among `names`.
SPARSECL_NOINLINE inline std::size_t take_keyword(line_reader& in, std::string_view what,
                                                  std::initializer_list<std::string_view> names) {
    const std::string word = lower_case(in.word());
    std::string choices;
    std::size_t position = 0;
    for (const std::string_view name : names) {
        if (word == name) return position;
        append(choices, {position++ == 0 ? "" : ", ", name});
    }
    in.refuse({"the banner's ", what, " is ", word.empty() ? "missing" : excerpt(word),
               "; it must be one of: ", choices});
}

inline void read_banner(line_reader& in, header& h) {
    if (const std::string word = lower_case(in.word());
        word != "%%matrixmarket" && word != "%matrixmarket")
        in.refuse_format();
    h.is_vector = take_keyword(in, "object", {"matrix", "vector"}) == 1;
    h.is_array = take_keyword(in, "format", {"coordinate", "array"}) == 1;
    // Some programs leave the field or the symmetry out. Then it is real, or general.
    const auto is_next = [&](std::string_view start) {
        return lower_case(in.ahead().substr(0, start.size())) == start;
    };
    if (in.has_word() && !is_next("general") && !is_next("symmetric") && !is_next("skew-")) {
        // As real numbers, unsigned ones may exceed 2^63.
        constexpr std::array fields{field::real,    field::integer, field::complex,
                                    field::pattern, field::real,    field::real};
        h.values = fields.at(take_keyword(
            in, "field", {"real", "integer", "complex", "pattern", "double", "unsigned-integer"}));
    }
    if (in.has_word())
        h.mirror = static_cast<symmetry>(
            take_keyword(in, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
    in.end_line("the banner");

    if (h.is_vector && h.mirror != symmetry::general)
        in.refuse({"a vector's symmetry must be general"});
    if (h.values == field::pattern && h.is_array) in.refuse({"an array cannot be a pattern"});
    if (h.values == field::pattern &&
        (h.mirror == symmetry::skew || h.mirror == symmetry::hermitian))
        in.refuse({"a pattern can only be general or symmetric"});
}

SPARSECL_BODY std::size_t take_count(line_reader& in, std::string_view what) {
    const std::int64_t count = take_integer(in, what);
    if (count < 0) in.refuse({what, " is negative: ", count});
    return static_cast<std::size_t>(count);
}

/// AmgX says in one of the comments before the sizes what else the file holds.
inline void read_comments(line_reader& in, header& h) {
    for (; in.find_word() && !in.has_word(); in.skip_line()) {
        const std::string first = lower_case(in.word());
        while ((first == "%%amgx" || first == "%%nvamg") && in.has_word()) {
            const std::string word = lower_case(in.word());
            if (word == "rhs") h.appends_b = true;
            if (word == "solution") h.appends_x = true;
            if (word == "base0") h.base = 0;
            if (word == "diagonal")
                in.refuse({"AmgX's separate diagonal is not read; write it among the entries"});
        }
    }
}

/// Lis ends the size line with a flag for b and one for x.
inline bool take_flag(line_reader& in) {
    const std::string_view word = in.word();
    if (word != "0" && word != "1")
        in.refuse({"after the three sizes can only come two flags, 0 or 1, for a b and an x"});
    return word == "1";
}

inline void read_sizes(line_reader& in, header& h) {
    if (!in.find_data()) in.refuse({"the input ends before its size line"});
    h.size_line = in.line();
    h.entries = h.rows = take_count(in, "the number of rows");
    // With one size, an array is a column, and a vector gives all its elements.
    if (h.is_array ? in.has_word() : !h.is_vector) h.cols = take_count(in, "the number of columns");
    if (h.is_vector && h.cols != 1) in.refuse({"a vector has one column, not ", h.cols});
    if (!h.is_array && (!h.is_vector || in.has_word()))
        h.entries = take_count(in, "the number of entries");
    if (!h.is_array && !h.is_vector && in.has_word()) {
        h.appends_b = take_flag(in);
        h.appends_x = take_flag(in);
        h.appends_indices = true;
    }
    in.end_line("the sizes");
    if (h.mirror != symmetry::general && h.rows != h.cols)
        in.refuse({"a matrix with a symmetry must be square, not ", h.rows, " x ", h.cols});

    if (!h.is_array) return;
    h.entries = saturating_product(h.rows, h.cols);
    if (h.mirror != symmetry::general)
        h.entries = (h.entries - h.rows) / 2 + (h.mirror == symmetry::skew ? 0 : h.rows);
}

SPARSECL_BODY header read_header(line_reader& in) {
    header h;
    if (!in.find_data("#")) in.refuse_line(1, {"the input is empty"});
    if (is_at_lone_number(in)) return {.is_bare = true};
    read_banner(in, h);
    read_comments(in, h);
    read_sizes(in, h);
    if (const auto bytes = in.bytes_left()) {
        const std::size_t indices = h.is_array ? 0 : h.is_vector ? 1 : 2;
        const std::size_t numbers = h.values == field::pattern   ? 0
                                    : h.values == field::complex ? 2
                                                                 : 1;
        // Each word takes a character and a separator. Small files are simply read, which finds
        // the very line that is wrong.
        h.is_backed = h.entries <= *bytes / (2 * (indices + numbers));
        if (!h.is_backed && h.entries > 1000)
            in.refuse({"the size line promises ", h.entries, " entries, but only ", *bytes,
                       " bytes follow"});
    }
    return h;
}

} // namespace sparsecl::detail::matrix_market
